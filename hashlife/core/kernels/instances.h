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
#elif defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>
#define FOR(features) __attribute__((target(features)))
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

/* Whether this processor has an instruction set, and the operating system saves its registers. */
static inline int hl_can_run(int set) {
#if defined(HL_EMULATE)
    return 1;
#elif defined(__x86_64__)
    unsigned a, b, c, d, saved;
    if (set == HL_BASELINE) return 1;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE)) return 0;
    __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || (saved & 0x06) != 0x06) return 0;
    if (set == HL_AVX2) return (b & bit_AVX2) != 0;
    if ((saved & 0xE0) != 0xE0 || !(b & bit_AVX512F) || !(b & bit_AVX512BW)) return 0;
    return set == HL_AVX512 || (c & bit_AVX512VBMI) != 0;
#else
    return set == HL_BASELINE;
#endif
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
