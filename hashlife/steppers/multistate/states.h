/* The interface of the kernel of rules with more states. */
#ifndef HASHLIFE_STATES_H
#define HASHLIFE_STATES_H

#include "kernel.h"

enum { HL_GENERATIONS, HL_HISTORY, HL_SUPER, HL_INVESTIGATOR };

/* A rule with more states. They are held in `depth` bit planes, the lowest first. */
typedef struct {
    const hl_rule *base;
    int family, number, depth;
    uint64_t felt[9]; /* in reading order: all ones for each neighbour whose extra state matters */
} hl_state_rule;

/* As `hl_square`, with four quadrants for each plane. It always writes 32 rows of each plane's
   middle, one after another, and then 32 rows of the cells that change on the way. */
typedef void (*hl_states)(const hl_state_rule *rule, const uint32_t *const quadrants[],
                          const uint32_t *const walls[4], int generations, uint32_t *middles);

#endif
