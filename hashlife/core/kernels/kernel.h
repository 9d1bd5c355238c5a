/* The interface of the vector kernel. A kernel is a few pure functions: they allocate nothing, and
 * know nothing of nodes. In every row of cells, bit x holds column x.
 *
 * The kernel itself is written once, for vectors of LANES words. instances.h compiles it once
 * for each instruction set.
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
    uint64_t differs[9]; /* a live cell's next state is the opposite of a dead cell's */
    int terms[9];        /* the same for narrower vectors; see next.h */
    /* For HL_LOOKUP. Take each row of a neighbourhood as three bits, with the west cell lowest.
       The next state is bit `below` of next_states[above + 8 * middle]. */
    uint8_t next_states[64];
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

#endif
