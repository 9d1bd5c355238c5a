/* Stepping 64 worlds at once. Each cell is a word, which has a bit for each world. */
#ifndef LANES
#include "kernel.h"

/* One generation of a totalistic rule, for a box of cells in rows that are `pitch` words apart. Both
   pointers are to its corner. The width is rounded up to a whole vector. */
typedef void (*hl_slices_step)(const hl_rule *rule, const uint64_t *from, uint64_t *to, int pitch,
                               int width, int height);

#define KERNEL "slices.h"
#include "instances.h"
static inline hl_slices_step hl_slices_step_for(int set) { return INSTANCE(slices_step, set); }

#else /* One instance. */
#include "next.h"

/* Go down each column of vectors. Each row of three is added up once, and serves three cells. */
INLINE void NAMED(step_slices)(const hl_rule *rule, int kind, const uint64_t *from, uint64_t *to,
                               int pitch, int width, int height) {
    for (int x = 0; x < width; x += LANES) {
        Rows high_above, high, low_above, low, one_beside, two_beside, cells;
#define LOAD_ROW(at) \
    Rows west = NAMED(load)(from, (at) - 1), east = NAMED(load)(from, (at) + 1), middle = NAMED(load)(from, at)
        {
            LOAD_ROW(x - pitch);
            low_above = NAMED(add)(west, east, middle, &high_above);
        }
        {
            LOAD_ROW(x);
            low = NAMED(add)(west, east, middle, &high);
            one_beside = west ^ east, two_beside = west & east, cells = middle;
        }
#pragma GCC unroll 2
        for (int at = x; at < x + height * pitch; at += pitch) {
            LOAD_ROW(at + pitch);
            Rows high_below, low_below = NAMED(add)(west, east, middle, &high_below), twos, fours;
            Rows ones = NAMED(add)(low_above, low_below, one_beside, &twos);
            Rows more_twos = NAMED(add)(high_above, high_below, two_beside, &fours);
            Rows next = kind == HL_LIFE ? (ones | cells) & (twos ^ more_twos) & ~fours
                                        : NAMED(next_by_count)(rule, cells, ones, twos, more_twos, fours);
            memcpy(to + at, &next, sizeof next);
            low_above = low, high_above = high, low = low_below, high = high_below;
            one_beside = west ^ east, two_beside = west & east, cells = middle;
        }
    }
}

static TARGET void NAMED(slices_step)(const hl_rule *rule, const uint64_t *from, uint64_t *to, int pitch,
                                      int width, int height) {
    if (rule->kind == HL_LIFE) NAMED(step_slices)(rule, HL_LIFE, from, to, pitch, width, height);
    else NAMED(step_slices)(rule, HL_TOTALISTIC, from, to, pitch, width, height);
}

#endif
