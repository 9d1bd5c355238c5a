/* Compiles the file that KERNEL names once for each instruction set, since vectors wider than the
 * registers compile very badly. There `Rows` is a vector of LANES words, and NAMED(f) gives each
 * function a name of its own. Afterwards, INSTANCE(f, set) is the function for one set.
 *
 * With HL_EMULATE, the SIMDe library stands in for the processor, so any machine can test them all.
 */
#ifndef LANES

#include <string.h>

enum { HL_BASELINE, HL_AVX2, HL_AVX512, HL_AVX512VBMI };

#ifdef HL_EMULATE
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#define _mm512_cvtepi32_epi8 _mm512_cvtsepi32_epi8 /* SIMDe lacks it. On masks they agree. */
#define FOR(features)
#define HAS(feature) 1
#elif defined(__x86_64__)
#include <immintrin.h>
#define FOR(features) __attribute__((target(features)))
#define HAS(feature) __builtin_cpu_supports(feature)
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define INLINE static inline __attribute__((always_inline)) TARGET

#define LANES 2
#define NAMED(name) hl_##name##_baseline
#define TARGET
#include "instances.h"

#ifdef FOR
#define LANES 4
#define NAMED(name) hl_##name##_avx2
#define TARGET FOR("avx2")
#include "instances.h"

#define LANES 8
#define NAMED(name) hl_##name##_avx512
#define TARGET FOR("avx512f,avx512bw")
#include "instances.h"

#define VBMI
#define LANES 8
#define NAMED(name) hl_##name##_avx512vbmi
#define TARGET FOR("avx512f,avx512bw,avx512vbmi")
#include "instances.h"

#define INSTANCE(f, set) \
    ((set) == HL_AVX512VBMI ? hl_##f##_avx512vbmi : (set) == HL_AVX512 ? hl_##f##_avx512 \
     : (set) == HL_AVX2 ? hl_##f##_avx2 : hl_##f##_baseline)
#else
#define INSTANCE(f, set) hl_##f##_baseline
#endif

/* Whether this processor has an instruction set. */
static inline int hl_can_run(int set) {
#ifdef FOR
    if (set == HL_AVX512VBMI) return HAS("avx512vbmi") != 0;
    if (set == HL_AVX512) return HAS("avx512bw") != 0;
    if (set == HL_AVX2) return HAS("avx2") != 0;
#endif
    return set == HL_BASELINE;
}

#else /* One instance. */

#define Rows NAMED(rows)
typedef uint64_t Rows __attribute__((vector_size(8 * LANES)));

#include KERNEL

#undef LANES
#undef NAMED
#undef TARGET
#undef Rows
#endif
