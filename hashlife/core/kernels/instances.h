/* The kernel for each instruction set, since vectors wider than the registers compile very badly.
 *
 * With HL_EMULATE, the SIMDe library stands in for the processor, so any machine can test them all.
 */
#ifndef LANES

#include <string.h>

#include "kernel.h"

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
#endif

/* The kernel of that name, or NULL if this processor cannot run it. */
static inline const hl_kernel *hl_find_kernel(const char *name) {
#ifdef FOR
    if (!strcmp(name, "avx512vbmi") && HAS("avx512vbmi")) return &hl_kernel_avx512vbmi;
    if (!strcmp(name, "avx512") && HAS("avx512bw")) return &hl_kernel_avx512;
    if (!strcmp(name, "avx2") && HAS("avx2")) return &hl_kernel_avx2;
#endif
    return strcmp(name, "baseline") ? NULL : &hl_kernel_baseline;
}

#else /* One instance. */

#define Rows NAMED(rows)
typedef uint64_t Rows __attribute__((vector_size(8 * LANES)));

#include "next.h"
#include "square.h"
#include "strip.h"
#include "states.h"
#include "widths.h"
#define Sum uint16_t
#define SUMS(name) NAMED(short_##name)
#include "sums.h"
#define Sum uint32_t
#define SUMS(name) NAMED(long_##name)
#include "sums.h"

static const hl_kernel NAMED(kernel) = {
    NAMED(square), NAMED(generation), NAMED(strip), NAMED(states), {NAMED(short_ranged), NAMED(long_ranged)}};

#undef LANES
#undef NAMED
#undef TARGET
#undef Rows
#endif
