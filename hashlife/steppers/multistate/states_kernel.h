/* The base case of rules with more states; see `hl_states`.
 *
 * A *sheet* is one bit for each cell of the 64x64 square. Only `evolve` and `dilate` look at a cell's
 * neighbours, so each family is bitwise logic on sheets. Sheets are right only where they can still
 * reach the middle, which is within `left` cells of it when so many generations are left.
 */
#ifndef LANES
#include "states.h"
#define KERNEL "states_kernel.h"
#include "instances.h"

static inline hl_states hl_states_for(int set) { return INSTANCE(states, set); }

#else /* One instance. */
#include "next.h"

#undef Sheet
#undef EACH
#undef CALLED
#define Sheet NAMED(sheet)
typedef Rows Sheet[64 / LANES + 2]; /* The first and the last are only read into what is not right. */
#define EACH(i, left) for (int i = (16 - (left)) / LANES + 1; (i - 1) * LANES < 48 + (left); i++)
#define CALLED static __attribute__((noinline)) TARGET

INLINE Rows NAMED(above)(const Sheet cells, int i) { return NAMED(join)(cells[i - 1], cells[i], LANES - 1); }
INLINE Rows NAMED(below)(const Sheet cells, int i) { return NAMED(join)(cells[i], cells[i + 1], 1); }

INLINE void NAMED(evolve_as)(const hl_rule *rule, int kind, const Sheet alive, int left, Rows *restrict next) {
#pragma GCC unroll 1
    EACH(i, left) next[i] = NAMED(next)(rule, kind, NAMED(above)(alive, i), alive[i], NAMED(below)(alive, i));
}

/* Step these cells one generation by the two-state rule. */
CALLED void NAMED(evolve)(const hl_rule *rule, const Sheet alive, int left, Sheet next) {
    if (KIND(rule) == HL_LIFE) NAMED(evolve_as)(rule, HL_LIFE, alive, left, next);
    else if (KIND(rule) == HL_LOOKUP) NAMED(evolve_as)(rule, HL_LOOKUP, alive, left, next);
    else NAMED(evolve_as)(rule, HL_TOTALISTIC, alive, left, next);
}

/* Find the cells that have one of these as a neighbour. */
CALLED void NAMED(dilate)(const uint64_t felt[9], const Sheet cells, int left, Rows *restrict near) {
#pragma GCC unroll 1
    EACH(i, left) {
        Rows above = NAMED(above)(cells, i), below = NAMED(below)(cells, i);
#define COLUMN(x) ((above & felt[x]) | (cells[i] & felt[3 + x]) | (below & felt[6 + x]))
        near[i] = COLUMN(0) << 1 | COLUMN(1) | COLUMN(2) >> 1;
    }
}

/* Find the cells whose state is a set bit of `states`, in five planes. */
CALLED void NAMED(among)(Sheet planes[], uint32_t states, Sheet found) {
    memset(found, 0, sizeof(Sheet));
    for (; states; states &= states - 1) {
#pragma GCC unroll 1
        EACH(i, 16) {
            Rows others = {0};
            for (int bit = 0; bit < 5; bit++) others |= planes[bit][i] ^ -(uint64_t)(__builtin_ctz(states) >> bit & 1);
            found[i] |= ~others;
        }
    }
}

/* Each family advances its planes, with births only where it is `open`, and notes what `changed`. */
#undef FAMILY
#define FAMILY(name) \
    CALLED void NAMED(name)(const hl_state_rule *rule, Sheet planes[], const Sheet open, int left, Sheet changed)

/* The planes are a counter. A cell that does not stay alive counts up, and wraps at `number`. */
FAMILY(generations) {
    Sheet alive = {{0}}, older = {{0}}, next;
    const int depth = rule->depth, last = rule->number - 1;
    EACH(i, 16) {
        for (int bit = 1; bit < depth; bit++) older[i] |= planes[bit][i];
        alive[i] = planes[0][i] & ~older[i];
    }
    while (left--) {
        NAMED(evolve)(rule->base, alive, left, next);
#pragma GCC unroll 1
        EACH(i, left) {
            Rows lives = next[i] & ~older[i] & open[i], ages = (alive[i] | older[i]) & ~lives, ends = ages;
            for (unsigned bits = last; bits; bits &= bits - 1) ends &= planes[__builtin_ctz(bits)][i];
            changed[i] |= ages | (lives ^ alive[i]);
            Rows carry = planes[0][i] & ages;
            planes[0][i] = lives | (ages & ~planes[0][i] & ~ends);
#pragma GCC unroll 1
            for (int bit = 1; bit < depth; bit++) {
                Rows was = planes[bit][i];
                planes[bit][i] = (was ^ carry) & ~ends, carry &= was;
            }
            alive[i] = lives, older[i] = ages & ~ends;
        }
    }
}

/* A cell's last state follows from its first, whether it is alive, and whether it ever changed. */
FAMILY(history) {
    Sheet wall = {{0}}, deadly = {{0}}, marked, before, next;
    Rows *alive = planes[0], any_wall = {0};
    EACH(i, 16) {
        any_wall |= wall[i] = planes[2][i] & planes[1][i];
        marked[i] = planes[2][i] | (planes[1][i] & alive[i]), before[i] = alive[i];
    }
    if (!IS_EMPTY(any_wall)) NAMED(dilate)(rule->felt, wall, 16, deadly);
    while (left--) {
        NAMED(evolve)(rule->base, alive, left, next);
        Rows differences = {0};
#pragma GCC unroll 1
        EACH(i, left) {
            Rows lives = next[i] & open[i] & ~wall[i] & ~(alive[i] & deadly[i]);
            changed[i] |= lives ^ alive[i], differences |= lives ^ before[i];
            before[i] = alive[i], alive[i] = lives;
        }
        /* If it is as it was two generations ago, or at the start, it goes on repeating. */
        differences &= ~(uint64_t)0 >> (32 - 2 * left) << (16 - left);
        if (IS_EMPTY(differences)) left %= 2;
    }
    EACH(i, 0) {
        planes[1][i] = (planes[1][i] & ~changed[i]) | (changed[i] & ~(marked[i] ^ alive[i]));
        planes[2][i] = (planes[2][i] & ~changed[i]) | (changed[i] & marked[i] & ~alive[i]);
    }
}

/* One generation of Super. For each state, the cells in it are `is`, and their neighbours `near`. */
INLINE void NAMED(next_in_super)(const Rows is[26], const Rows near[26], Rows lives, Rows becomes[26]) {
    Rows alive = {0}, some = {0}, several = {0}, many = {0}, faint = is[7] | is[8], coloured = {0};
    for (int s = 1; s < 26; s += 2) alive |= is[s], many |= several & near[s], several |= some & near[s], some |= near[s];
    for (int s = 13; s < 26; s++) faint |= is[s];
    Rows erased = near[6] & faint;
    lives &= ~is[6] & ~erased & ~(near[6] & alive);
    Rows born = lives & ~alive & ~is[4] & ~is[8], idle = ~lives & ~erased;

    for (int s = 9; s < 26; s += 2) {
        Rows inherits = born & near[s] & (~several | (~many & near[s < 13 ? 7 : 3]));
        becomes[s] = (is[s] & lives) | inherits, coloured |= inherits;
    }
    Rows trailless = some & ~(near[1] | near[3] | near[5] | near[9] | near[11]);
    becomes[13] |= born & ~coloured & trailless;
    becomes[1] = (is[1] & lives) | (born & ~coloured & ~trailless);
    becomes[3] = (is[3] | is[4]) & lives, becomes[5] = is[5] & lives, becomes[7] = (is[7] | is[8]) & lives;

    for (int s = 2; s <= 12; s += 2) becomes[s] = (is[s - 1] | is[s]) & idle;
    becomes[4] |= is[5] & idle, becomes[6] = is[6];
    Rows removed = some | near[14], shown = removed | near[18];
    becomes[14] = is[16] & idle & removed, becomes[16] = is[16] & idle & ~removed;
    becomes[18] = idle & ((is[24] & shown) | (is[20] & near[18]) | (is[18] & ~near[22]));
    becomes[20] = idle & ((is[22] & near[20]) | (is[20] & ~near[18]));
    becomes[22] = idle & ((is[18] & near[22]) | (is[22] & ~near[20]));
    becomes[24] = is[24] & idle & ~shown;
}

FAMILY(super) {
    enum { AFFECT_NEIGHBOURS = 0x2AAAAAA | 1 << 6 | 1 << 14 | 1 << 18 | 1 << 20 | 1 << 22 };
    Sheet is[26], near[26], next;
    for (int s = 1; s < 26; s++) NAMED(among)(planes, 1u << s, is[s]);
    memset(near, 0, sizeof near);
    while (left--) {
        NAMED(evolve)(rule->base, planes[0], left, next);
#pragma GCC unroll 1
        for (int s = 1; s < 26; s++) if (AFFECT_NEIGHBOURS >> s & 1) NAMED(dilate)(rule->felt, is[s], left, near[s]);
#pragma GCC unroll 1
        EACH(i, left) {
            Rows here[26], around[26], becomes[26], bits[5] = {{0}};
            for (int s = 1; s < 26; s++) here[s] = is[s][i], around[s] = near[s][i];
            NAMED(next_in_super)(here, around, next[i] & open[i], becomes);
#pragma GCC unroll 26
            for (int s = 1; s < 26; s++) {
                is[s][i] = becomes[s];
                for (int bit = 0; bit < 5; bit++) if (s >> bit & 1) bits[bit] |= becomes[s];
            }
            for (int bit = 0; bit < 5; bit++) changed[i] |= planes[bit][i] ^ bits[bit], planes[bit][i] = bits[bit];
        }
    }
}

/* The states from 2 up ignore the rest, and repeat every two generations. */
FAMILY(investigator) {
    enum {
        KILLERS = 1 << 2 | 1 << 3 | 1 << 6 | 1 << 7 | 1 << 14 | 1 << 16,
        EGGS = 1 << 8 | 1 << 9 | 1 << 12 | 1 << 13 | 1 << 14,
        CATALYSTS = 1 << 15 | 1 << 16,
        ALIVE = 1 << 2 | 1 << 4 | 1 << 8 | 1 << 15 | 1 << 16,
        EVEN = 1 << 6 | 1 << 10 | 1 << 12, /* These are alive, and swap with the next. */
    };
    static const uint32_t counted[2][2] = { /* by generation, and by the state that they are alive for */
        {ALIVE | EVEN | 1 << 17 | 1 << 19, ALIVE | EVEN | 1 << 18 | 1 << 20},
        {ALIVE | EVEN << 1 | 1 << 17 | 1 << 20, ALIVE | EVEN << 1 | 1 << 18 | 1 << 19},
    };
    static const uint32_t roles[3] = {KILLERS, EGGS, CATALYSTS};
    Sheet alive, fixed, near[3], helps[2][2], seen, next[2], near_alive, swaps, swaps_19;
    for (int role = 0; role < 3; role++) {
        NAMED(among)(planes, roles[role], seen), NAMED(dilate)(rule->felt, seen, 16, near[role]);
    }
    for (int i = 0; i < 4; i++) NAMED(among)(planes, counted[i / 2][i % 2], helps[i / 2][i % 2]);
    NAMED(among)(planes, 1 << 1, alive), NAMED(among)(planes, (1 << 21) - 4, fixed);
    NAMED(among)(planes, EVEN | EVEN << 1, swaps), NAMED(among)(planes, 1 << 19 | 1 << 20, swaps_19);
    int turn = 0;
    for (; left--; turn ^= 1) {
        for (int state = 0; state < 2; state++) {
            EACH(i, left + 1) seen[i] = alive[i] | helps[turn][state][i];
            NAMED(evolve)(rule->base, seen, left, next[state]);
        }
        NAMED(dilate)(rule->felt, alive, left, near_alive);
#pragma GCC unroll 1
        EACH(i, left) {
            Rows born = near[1][i] | (next[0][i] & (~near[2][i] | near_alive[i]));
            Rows lives = (alive[i] & next[1][i] & ~near[0][i]) | (born & ~alive[i] & ~fixed[i] & open[i]);
            changed[i] |= (lives ^ alive[i]) | swaps[i] | swaps_19[i], alive[i] = lives;
        }
    }
    EACH(i, 0) {
        planes[0][i] = (planes[0][i] & fixed[i]) | alive[i];
        if (turn) planes[0][i] ^= swaps[i] | swaps_19[i], planes[1][i] ^= swaps_19[i], planes[2][i] ^= swaps_19[i];
    }
}

CALLED void NAMED(lay_out)(const uint32_t *const quadrants[4], Sheet sheet) {
    typedef uint32_t Halves __attribute__((vector_size(4 * LANES)));
    sheet[0] = sheet[64 / LANES + 1] = (Rows){0};
#pragma GCC unroll 1
    for (int y = 0; y < 64; y += LANES) {
        Halves west, east;
        memcpy(&west, quadrants[y / 32 * 2] + y % 32, sizeof west);
        memcpy(&east, quadrants[y / 32 * 2 + 1] + y % 32, sizeof east);
        sheet[y / LANES + 1] = __builtin_convertvector(west, Rows) | __builtin_convertvector(east, Rows) << 32;
    }
}

static TARGET void NAMED(states)(const hl_state_rule *rule, const uint32_t *const quadrants[],
                                 const uint32_t *const walls[4], int generations, uint32_t *middles) {
    Sheet planes[8], open, changed = {{0}};
    for (int bit = 0; bit < rule->depth; bit++) NAMED(lay_out)(quadrants + 4 * bit, planes[bit]);
    if (walls) NAMED(lay_out)(walls, open);
    EACH(i, 16) open[i] = walls ? ~open[i] : ~(Rows){0};

    int family = rule->family;
    if (family == HL_SUPER) { /* Without its own states, it is History. */
        Rows own = {0};
        EACH(i, 16) own |= planes[4][i] | planes[3][i] | (planes[2][i] & planes[1][i] & planes[0][i]);
        if (IS_EMPTY(own)) family = HL_HISTORY;
    }
    if (family == HL_GENERATIONS) NAMED(generations)(rule, planes, open, generations, changed);
    if (family == HL_HISTORY) NAMED(history)(rule, planes, open, generations, changed);
    if (family == HL_SUPER) NAMED(super)(rule, planes, open, generations, changed);
    if (family == HL_INVESTIGATOR) NAMED(investigator)(rule, planes, open, generations, changed);

    typedef uint32_t Halves __attribute__((vector_size(4 * LANES)));
    for (int bit = 0; bit <= rule->depth; bit++) {
        EACH(i, 0) {
            Halves halves = __builtin_convertvector((bit < rule->depth ? planes[bit] : changed)[i] >> 16, Halves);
            memcpy(middles, &halves, sizeof halves), middles += LANES;
        }
    }
}

#endif
