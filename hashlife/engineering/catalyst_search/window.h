/* A window of 64 x 128 cells, in which only the rows that are still wanted are stepped. */
#ifndef LANES
#include "kernel.h"

typedef struct {
    uint64_t rows[2][128];
    int front;      /* which of the two is the present */
    int first, end; /* Rows outside these count as empty. At the start they are multiples of 8. */
} hl_window;

/* One generation of the rows from `top` to `bottom`, with nothing beside the window. */
typedef void (*hl_window_step)(const hl_rule *rule, hl_window *window, int top, int bottom);

#define KERNEL "window.h"
#include "instances.h"
static inline hl_window_step hl_window_step_for(int set) { return INSTANCE(window_step, set); }

#else /* One instance. */
#include "next.h"

INLINE void NAMED(step_rows)(const hl_rule *rule, int kind, hl_window *window, int top, int bottom) {
    const uint64_t *from = window->rows[window->front];
    uint64_t *to = window->rows[window->front ^= 1];
    int known = window->first, known_end = window->end;
    int first = known - (from[known] ? LANES : 0), end = known_end + (from[known_end - 1] ? LANES : 0);
    if (first < (top & -LANES)) first = top & -LANES;
    if (end > (bottom | (LANES - 1))) end = (bottom | (LANES - 1)) + 1;
    Rows above = first > known ? NAMED(load)(from, first - LANES) : (Rows){0};
    Rows cells = first >= known ? NAMED(load)(from, first) : (Rows){0};
#pragma GCC unroll 1
    for (int y = first; y < end; y += LANES) {
        Rows below = y + LANES < known_end ? NAMED(load)(from, y + LANES) : (Rows){0};
        Rows next = NAMED(next)(rule, kind, NAMED(join)(above, cells, LANES - 1), cells, NAMED(join)(cells, below, 1));
        memcpy(to + y, &next, sizeof next);
        above = cells, cells = below;
    }
    window->first = first, window->end = end;
}

static TARGET void NAMED(window_step)(const hl_rule *rule, hl_window *window, int top, int bottom) {
    if (KIND(rule) == HL_LIFE) NAMED(step_rows)(rule, HL_LIFE, window, top, bottom);
    else NAMED(step_rows)(rule, KIND(rule), window, top, bottom);
}

#endif
