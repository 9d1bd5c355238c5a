/* What a kernel takes and gives. A kernel is a few pure functions: they allocate nothing, and
 * know nothing of nodes. In every row of cells, bit x holds column x.
 *
 * The kernel itself is written once, for vectors of LANES words. instances.h lists its files, and
 * includes them once for each instruction set.
 */
#ifndef HASHLIFE_KERNEL_H
#define HASHLIFE_KERNEL_H

#include <stddef.h>
#include <stdint.h>

enum { HL_LIFE, HL_TOTALISTIC, HL_LOOKUP };

typedef struct hl_rule {
    int kind;
    const struct hl_rule *next; /* the rule of the following generation, of the same kind */
    /* For HL_TOTALISTIC: by the count of neighbours, all ones or all zeros. */
    uint64_t born[9];    /* a dead cell comes to life */
    uint64_t differs[9]; /* a live cell's fate is the opposite of a dead cell's */
    /* For HL_LOOKUP. Take each row of a neighbourhood as three bits, with the west cell lowest.
       The next state is bit `below` of fates[above + 8 * middle]. */
    uint8_t fates[64];
} hl_rule;

/* Hashlife's base case: the middle 32x32 cells of a 64x64 square, 0 to 16 generations on. The
   square is four quadrants of 32 rows. If any cell of the middle is alive, it writes the middle and
   returns 1. `walls` is NULL, or four more quadrants, of cells that must stay dead. `changes` is
   NULL, or 32 rows in which to set the cells of the middle that change on the way. */
typedef int (*hl_square)(const hl_rule *rule, const uint32_t *const quadrants[4],
                         const uint32_t *const walls[4], int generations, uint32_t *middle,
                         uint32_t *changes);

/* One generation of 64 rows, in place, with nothing outside them. */
typedef void (*hl_generation)(const hl_rule *rule, uint64_t *rows);

/* A strip is 32 bands of 4 rows, with one more band readable above and below. Its 56 cells a row
   are bits 4 to 59, and the other bits are clear. */
enum { HL_STRIDE = 4, HL_STRIP_WIDTH = 56, HL_STRIP_HEIGHT = 128 };

/* A bit for each band: whether it changed at all, and in its four columns at either edge. */
typedef struct { uint32_t any, west, east; } hl_changes;

/* Take some `bands` of a strip 1 to 4 generations on, into `out`. It may do other bands too.
   `strips` are the one to the west, itself and the one to the east. `open` is NULL, or the cells
   that may live, in rows -8 to 131. Short of 4 generations, every live cell counts as a change. */
typedef hl_changes (*hl_strip)(const hl_rule *rule, const uint64_t *const strips[3],
                               const uint64_t *open, uint32_t bands, int generations, uint64_t *out);

enum { HL_GENERATIONS, HL_HISTORY, HL_SUPER, HL_INVESTIGATOR };

/* A rule with more states. They are held in `depth` bit planes, the lowest first. */
typedef struct {
    const hl_rule *base;
    int family, number, depth;
    uint64_t felt[9]; /* in reading order: all ones for a neighbour whose marks are felt */
} hl_state_rule;

/* As `hl_square`, with four quadrants for each plane. It always writes 32 rows of each plane's
   middle, one after another, and then 32 rows of the cells that change on the way. */
typedef void (*hl_states)(const hl_state_rule *rule, const uint32_t *const quadrants[],
                          const uint32_t *const walls[4], int generations, uint32_t *middles);

/* A rule with a range. engine/laws.py explains the taps. */
typedef struct {
    int kind, x, y, factor;
    const char *start, *row; /* the kernel's own */
} hl_tap;

typedef struct { uint32_t least, more; } hl_span; /* of counts, from `least` to so many more */

typedef struct {
    int reach, states;
    int strobes;     /* The next generation has another rule, so any live cell stirs. */
    int counts_ones; /* The weights are 1 for state 1, and otherwise 0. */
    const uint8_t *weights; /* of each of 256 states */
    int is_long;            /* The counts need more than 16 bits. */
    int kinds; /* a bit for each kind of tap that there is */
    int even_taps, tap_count, births, span_count;
    hl_tap *taps;   /* those for even cells, and then any for odd ones */
    hl_span *spans; /* those for birth, and then those for survival */
} hl_ranged;

/* Cells of a byte each. Each pointer is to the top-left one. The `window` has their states now, with
   a margin of `reach`, and one more on the left. Up to 2 * HL_BLOCK bytes past a row are touched. */
typedef struct {
    const uint8_t *window;
    uint8_t *next, *log; /* `log` is NULL, or gets bits set wherever a cell changes */
    ptrdiff_t window_stride, stride;
    int width, height, parity;
} hl_patch;

typedef struct { int left, top, right, bottom; } hl_rectangle; /* The last two are just outside. */

enum { HL_BLOCK = 32 };

static inline int hl_sums_stride(int reach, int width) {
    return (width + 2 * reach + 2 * HL_BLOCK) / HL_BLOCK * HL_BLOCK;
}

static inline size_t hl_scratch_bytes(const hl_ranged *rule, int width) {
    const size_t rows = 4 + (2 * rule->reach + 2) * __builtin_popcount(rule->kinds);
    return rows * hl_sums_stride(rule->reach, width) * (rule->is_long ? 4 : 2);
}

/* One generation of a patch. It returns the rectangle of the cells that stirred, with a `bottom` of 0
   if none did. The scratch space is aligned to 64 bytes. There is one for each value of `is_long`. */
typedef hl_rectangle (*hl_step_ranged)(const hl_ranged *rule, const hl_patch *patch, void *scratch);

typedef struct {
    hl_square square;
    hl_generation generation;
    hl_strip strip;
    hl_states states;
    hl_step_ranged ranged[2];
} hl_kernel;

#endif
