/* The interface of the tile stepper's kernel. */
#ifndef HASHLIFE_STRIP_H
#define HASHLIFE_STRIP_H

#include "kernel.h"

/* A strip is 32 bands of 4 rows, with one more band readable above and below. Its 56 cells a row
   are bits 4 to 59, and the other bits are clear. */
enum { HL_STRIDE = 4, HL_STRIP_WIDTH = 56, HL_STRIP_HEIGHT = 128 };

/* Under Generations a strip has the cells that are not in state 0, and one more strip for each bit
   of the state follows it. They are so many words apart. */
enum { HL_PLANE_WORDS = 2 * (HL_STRIP_HEIGHT + 2 * HL_STRIDE) };

/* A bit for each band: whether it changed at all, and in its four columns at either edge. */
typedef struct { uint32_t any, west, east; } hl_changes;

/* Take some `bands` of a strip 1 to 4 generations on, into `out`. It may do other bands too.
   `strips` are the one to the west, itself and the one to the east. `open` is NULL, or the cells
   that may live, in rows -8 to 131. Short of 4 generations, every live cell counts as a change. */
typedef hl_changes (*hl_strip)(const hl_rule *rule, const uint64_t *const strips[3],
                               const uint64_t *open, uint32_t bands, int generations, uint64_t *out);

/* The same under Generations, with so many `states`. */
typedef hl_changes (*hl_fading_strip)(const hl_rule *rule, int states, const uint64_t *const strips[3],
                                      const uint64_t *open, uint32_t bands, int generations, uint64_t *out);

#endif
