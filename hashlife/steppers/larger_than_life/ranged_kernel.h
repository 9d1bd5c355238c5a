/* The kernel of Larger than Life, for counts of 16 bits and of 32; see `hl_step_ranged`. */
#ifndef LANES
#include "ranged.h"
#define KERNEL "ranged_kernel.h"
#include "instances.h"

static inline hl_step_ranged hl_step_ranged_for(int set, int is_long) {
    if (set == HL_AVX512VBMI) set = HL_AVX512; /* It has no use for VBMI. */
    return is_long ? INSTANCE(long_ranged, set) : INSTANCE(short_ranged, set);
}

#else /* One instance. */
#include "next.h"
#include "widths.h"
#define Sum uint16_t
#define SUMS(name) NAMED(short_##name)
#include "sums.h"
#define Sum uint32_t
#define SUMS(name) NAMED(long_##name)
#include "sums.h"
#endif
