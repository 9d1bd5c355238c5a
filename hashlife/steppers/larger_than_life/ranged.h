/* The interface of the kernel of Larger than Life. */
#ifndef HASHLIFE_RANGED_H
#define HASHLIFE_RANGED_H

#include "kernel.h"

/* A rule with a range. taps.py explains the taps. */
typedef struct {
    int kind, x, y, factor;
    const char *start, *row; /* the kernel's own */
} hl_tap;

typedef struct { uint32_t least, more; } hl_span; /* of counts, from `least` to so many more */

typedef struct {
    int range, states;
    int strobes;     /* The next generation has another rule, so every live cell is active. */
    int counts_ones; /* The weights are 1 for state 1, and otherwise 0. */
    const uint8_t *weights; /* of each of 256 states */
    int is_long;            /* The counts need more than 16 bits. */
    int kinds; /* a bit for each kind of tap that there is */
    int even_taps, tap_count, births, span_count;
    hl_tap *taps;   /* those for even cells, and then any for odd ones */
    hl_span *spans; /* those for birth, and then those for survival */
} hl_ranged;

/* Cells of a byte each. Each pointer is to the top-left one. The `window` has their states now, with
   a margin of `range`, and one more on the left. Up to 2 * HL_BLOCK bytes past a row are touched. */
typedef struct {
    const uint8_t *window;
    uint8_t *next, *log; /* `log` is NULL, or gets bits set wherever a cell changes */
    ptrdiff_t window_stride, stride;
    int width, height, parity;
} hl_patch;

typedef struct { int left, top, right, bottom; } hl_rectangle; /* The last two are just outside. */

enum { HL_BLOCK = 32 };

static inline int hl_sums_stride(int range, int width) {
    return (width + 2 * range + 2 * HL_BLOCK) / HL_BLOCK * HL_BLOCK;
}

static inline size_t hl_scratch_bytes(const hl_ranged *rule, int width) {
    const size_t rows = 4 + (2 * rule->range + 2) * __builtin_popcount(rule->kinds);
    return rows * hl_sums_stride(rule->range, width) * (rule->is_long ? 4 : 2);
}

/* Step a patch one generation. Return the box of its active (changed) cells, with a `bottom` of 0
   if there are none. The scratch space is aligned to 64 bytes. Each `is_long` has its own kernel. */
typedef hl_rectangle (*hl_step_ranged)(const hl_ranged *rule, const hl_patch *patch, void *scratch);

#endif
