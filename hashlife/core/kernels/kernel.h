/* The base case: the middle 32x32 cells of a 64x64 square, 0 to 16 generations on.
 *
 * A kernel is a pure function. It takes the square as four quadrants of 32 rows, top row first,
 * with bit x of a row holding column x, and returns whether any cell of the middle is alive. If so,
 * it writes the middle as 32 such rows. It allocates nothing and knows nothing of nodes.
 *
 * Each row of the square is one 64-bit lane of a vector, and neighbours are counted by adders made
 * of bitwise operations, so every instruction works on all the cells of several rows. The new row i
 * is computed from the old rows i, i+1 and i+2. The part that is still known therefore stays at the
 * top and loses two rows a generation, and later generations need fewer vectors.
 *
 * The second half of this file is the kernel, written once over LANES. The first half includes it
 * once for each instruction set, because vectors wider than the registers compile very badly.
 */
#ifndef LANES
#ifndef HASHLIFE_KERNEL_H
#define HASHLIFE_KERNEL_H

#include <stdint.h>
#include <string.h>

enum { HL_LIFE, HL_TOTALISTIC, HL_GATES };

/* Signals are numbered as in rules/gates.py. No rule of nine cells needs more than 141 gates. */
enum { HL_FIRST_INPUT = 2, HL_FIRST_GATE = 11, HL_MOST_GATES = 141 };
typedef struct { uint8_t no, yes, which; } hl_gate;

typedef struct hl_rule {
    int kind;
    const struct hl_rule *next; /* the rule of the following generation, of the same kind */
    /* For HL_TOTALISTIC: by the count of neighbours, all ones or all zeros. */
    uint64_t born[9];    /* a dead cell comes to life */
    uint64_t differs[9]; /* a live cell's fate is the opposite of a dead cell's */
    /* For HL_GATES. */
    int gate_count, output;
    hl_gate gates[HL_MOST_GATES];
} hl_rule;

/* `walls` is NULL, or four more quadrants, of cells that must stay dead. `changes` is NULL, or 32
   rows in which to set the cells of the middle that change on the way. */
typedef int (*hl_kernel)(const hl_rule *rule, const uint32_t *const quadrants[4],
                         const uint32_t *const walls[4], int generations, uint32_t *middle,
                         uint32_t *changes);

#define INLINE static inline __attribute__((always_inline)) TARGET

#define LANES 2
#define NAMED(name) hl_##name##_baseline
#define TARGET
#include "kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 4
#define NAMED(name) hl_##name##_avx2
#define TARGET __attribute__((target("avx2")))
#include "kernel.h"

#define LANES 8
#define NAMED(name) hl_##name##_avx512
#define TARGET __attribute__((target("avx512f")))
#include "kernel.h"
#endif

#undef INLINE

/* The kernel of that name, or NULL if this processor cannot run it. */
static inline hl_kernel hl_find_kernel(const char *name) {
#ifdef __x86_64__
    if (!strcmp(name, "avx512") && __builtin_cpu_supports("avx512f")) return hl_advance_avx512;
    if (!strcmp(name, "avx2") && __builtin_cpu_supports("avx2")) return hl_advance_avx2;
#endif
    return strcmp(name, "baseline") ? NULL : hl_advance_baseline;
}

#endif
#else /* The kernel, for vectors of LANES rows. */

#define Rows NAMED(rows)
typedef uint64_t Rows __attribute__((vector_size(8 * LANES)));

INLINE Rows NAMED(load)(const void *rows, int first) {
    Rows loaded;
    memcpy(&loaded, (const uint64_t *)rows + first, sizeof loaded);
    return loaded;
}

/* ROWS_ON is vector i of an array, moved on by n rows. Only AVX-512 has registers for the whole
   square; the others keep it in memory, where an unaligned load moves it for free.
   LOGIC applies a function of three vectors. AVX-512 has one instruction for any such function,
   named by its truth table. It overwrites its first operand, so that is one not needed again. */
#if LANES == 8
#define ROWS_ON(rows, i, n) (Rows) _mm512_alignr_epi64((__m512i)rows[i + 1], (__m512i)rows[i], n)
#define LOGIC(f, a, b, c) \
    (Rows) _mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), f(0xF0, 0xCC, 0xAA) & 0xFF)
#define IS_EMPTY(a) !_mm512_test_epi64_mask((__m512i)(a), (__m512i)(a))
#else
#define ROWS_ON(rows, i, n) NAMED(load)(rows, i * LANES + n)
#define LOGIC(f, a, b, c) f((a), (b), (c))
#define IS_EMPTY(a) !((a)[0] | (a)[1] | (a)[LANES - 2] | (a)[LANES - 1])
#endif
#define SUM(a, b, c) ((a ^ b) ^ c)
#define CARRY(a, b, c) ((a & b) | ((a ^ b) & c))
#define CARRY_GIVEN_SUM(b, c, sum) ((b & c) | ((b ^ c) & ~sum))
#define CHOOSE(no, yes, which) (no ^ (which & (no ^ yes)))
#define FLIP_IF_BOTH(a, b, c) (a ^ (b & c))
#define EITHER_AND(a, b, c) ((a | b) & c)

/* Add three one-bit numbers. */
INLINE Rows NAMED(add)(Rows a, Rows b, Rows c, Rows *carry) {
    Rows sum = LOGIC(SUM, a, b, c);
    *carry = LANES == 8 ? LOGIC(CARRY_GIVEN_SUM, b, c, sum) : CARRY(a, b, c);
    return sum;
}

/* Life has circuits of its own: 8 gates of three inputs, or 18 of two. Both begin by adding up each
   column of three into `low` and `high`. Their last gates came from a search, and have no meaning
   of their own. The tests try all 512 neighbourhoods. */
#if LANES == 8
#define NOT_ALL_EQUAL(a, b, sum) ((a ^ b) | (a ^ sum))
#define NOT_JUST_ONE(a, b, c) (~(a ^ b ^ c) | (a & b & c))
#define NEARLY_ALIVE(a, b, c) ((a ^ c) & ~(a & b))
INLINE Rows NAMED(next_in_life)(Rows above, Rows cells, Rows below) {
    Rows high, low = NAMED(add)(above, below, cells, &high);
    Rows low_west = low << 1, high_west = high << 1, high_east = high >> 1;
    Rows ones = LOGIC(SUM, low >> 1, low_west, low);
    Rows mixed = LOGIC(NOT_ALL_EQUAL, low, low_west, ones);
    Rows many = LOGIC(CARRY, low_west, high_west, high_east);
    Rows not_one = LOGIC(NOT_JUST_ONE, high, high_west, high_east);
    return LOGIC(EITHER_AND, ones, cells, LOGIC(NEARLY_ALIVE, not_one, many, mixed));
}
#else
INLINE Rows NAMED(next_in_life)(Rows above, Rows cells, Rows below) {
    Rows one = above ^ below, some = above | below;
    Rows low = one ^ cells, high = some & ~(one & ~cells);
    Rows partial = one ^ low >> 1, ones = partial ^ low << 1, odd_out = partial & (ones ^ low >> 1);
    Rows parity = (odd_out ^ high >> 1) ^ (some ^ high << 1), crowded = high << 1 & high >> 1;
    return ((cells & ~(some & odd_out)) | ones) & ~crowded & parity;
}
#endif

/* The next state of the rows `cells`. */
INLINE Rows NAMED(next)(const hl_rule *rule, int kind, Rows above, Rows cells, Rows below) {
    if (kind == HL_LIFE) return NAMED(next_in_life)(above, cells, below);

    /* Add up each column of three, then the columns on either side and the two cells between:
       neighbours = ones + 2 * (twos + more_twos) + 4 * fours. */
    Rows one_between = above ^ below, two_between = above & below, twos, fours;
    Rows low = one_between ^ cells, high = LOGIC(CARRY, below, above, cells);
    Rows ones = NAMED(add)(low << 1, low >> 1, one_between, &twos);
    Rows more_twos = NAMED(add)(high << 1, high >> 1, two_between, &fours);

#define FATE(n) LOGIC(FLIP_IF_BOTH, (Rows){0} + rule->born[n], cells, (Rows){0} + rule->differs[n])
#define FATE_OF_2(n) LOGIC(CHOOSE, FATE(n), FATE(n + 1), ones)
#define FATE_OF_4(n) LOGIC(CHOOSE, FATE_OF_2(n), FATE_OF_2(n + 2), twos ^ more_twos)
    Rows more_fours = twos & more_twos;
    Rows under_8 = LOGIC(CHOOSE, FATE_OF_4(0), FATE_OF_4(4), fours ^ more_fours);
    return LOGIC(CHOOSE, under_8, FATE(8), fours & more_fours);
}

/* Run the last `generations` of a schedule of 16. It has four stages, each with a fixed number of
   vectors, so that the loops unroll and the rows stay in registers. Most squares lie at the edge
   of something, or hold only ash. So it stops after a stage if no live cell can still reach the
   middle, or if the stage has brought all that can back to how it was. */
INLINE int NAMED(run)(const hl_rule *rule, int kind, const uint64_t *square, int generations,
                      uint32_t *middle) {
    Rows rows[64 / LANES + 1];
#pragma GCC unroll 33
    for (int i = 0; i <= 64 / LANES; i++) memcpy(&rows[i], square + i * LANES, sizeof(Rows));
#pragma GCC unroll 4
    for (int reach = 12; reach >= 0; reach -= 4) {
        int is_whole = generations == reach + 4;
        Rows before[64 / LANES + 1];
#pragma GCC unroll 32
        for (int i = 0; i * LANES < 32 + 2 * reach; i++) before[i] = ROWS_ON(rows, i, 4);
#pragma GCC unroll 1
        for (; generations > reach; generations--, rule = rule->next) {
#pragma GCC unroll 32
            for (int i = 0; i * LANES < 38 + 2 * reach; i++) {
                rows[i] = NAMED(next)(rule, kind, rows[i], ROWS_ON(rows, i, 1), ROWS_ON(rows, i, 2));
            }
        }
        Rows alive = {0}, changed = {0};
#pragma GCC unroll 32
        for (int i = 0; i * LANES < 32 + 2 * reach; i++) alive |= rows[i], changed |= rows[i] ^ before[i];
        uint64_t columns = ~0ull >> (32 - 2 * reach) << (16 - reach);
        if (IS_EMPTY(alive & columns)) return 0;
        if (reach && is_whole && IS_EMPTY(changed & columns)) {
            uint64_t settled[64], any = 0;
#pragma GCC unroll 32
            for (int i = 0; i * LANES < 32 + reach; i++) memcpy(settled + i * LANES, &rows[i], sizeof(Rows));
            for (int y = 0; y < 32; y++) any |= middle[y] = settled[reach + y] >> 16;
            return any != 0;
        }
    }
    typedef uint32_t Halves __attribute__((vector_size(4 * LANES)));
#pragma GCC unroll 16
    for (int i = 0; i < 32 / LANES; i++) {
        Halves halves = __builtin_convertvector(rows[i] >> 16, Halves);
        memcpy(middle + i * LANES, &halves, sizeof halves);
    }
    return 1;
}

/* The next state of a strip of four vectors under any rule at all, by interpreting its gates. A
   strip pays for decoding each gate, and keeps all the signals in the first-level cache. */
INLINE void NAMED(next_by_gates)(const hl_rule *rule, const uint64_t *strip, Rows next[4]) {
    Rows signals[HL_FIRST_GATE + HL_MOST_GATES][4];
    for (int i = 0; i < 4; i++) signals[0][i] = (Rows){0}, signals[1][i] = ~(Rows){0};
    for (int y = 0; y < 3; y++) {
        Rows(*east)[4] = signals + HL_FIRST_INPUT + 3 * (2 - y);
        for (int i = 0; i < 4; i++) {
            Rows rows = NAMED(load)(strip, i * LANES + y);
            east[0][i] = rows >> 1, east[1][i] = rows, east[2][i] = rows << 1;
        }
    }
    for (int number = 0, count = rule->gate_count; number < count; number++) {
        hl_gate gate = rule->gates[number];
        for (int i = 0; i < 4; i++) {
            signals[HL_FIRST_GATE + number][i] =
                LOGIC(CHOOSE, signals[gate.no][i], signals[gate.yes][i], signals[gate.which][i]);
        }
    }
    for (int i = 0; i < 4; i++) next[i] = signals[rule->output][i];
}

/* The general case, with the square in memory. */
static __attribute__((noinline)) TARGET int NAMED(run_in_strips)(
    const hl_rule *rule, uint64_t *square, const uint64_t *walls, int generations, uint32_t *middle,
    uint32_t *changes) {
    uint32_t alive = 0;
    for (int y = 0; y < 32; y++) middle[y] = square[generations + y] >> 16;
    for (int left = generations - 1; left >= 0; left--, rule = rule->next) {
        for (int top = 0; top < 32 + 2 * left; top += 4 * LANES) {
            Rows next[4];
            if (rule->kind == HL_GATES) NAMED(next_by_gates)(rule, square + top, next);
            for (int i = 0, y = top; i < 4; i++, y += LANES) {
                if (rule->kind != HL_GATES) {
                    Rows above = NAMED(load)(square, y), below = NAMED(load)(square, y + 2);
                    next[i] = NAMED(next)(rule, rule->kind, above, NAMED(load)(square, y + 1), below);
                }
                if (walls) next[i] &= ~NAMED(load)(walls, y + generations - left);
                memcpy(square + y, &next[i], sizeof(Rows));
            }
        }
        for (int y = 0; changes && y < 32; y++) changes[y] |= middle[y] ^ square[left + y] >> 16;
    }
    for (int y = 0; y < 32; y++) alive |= middle[y] = square[y] >> 16;
    return alive != 0;
}

/* Make rows of 64 cells, and return the first that matters. The spare rows after them are read into
   lanes that never reach the middle. */
INLINE uint64_t *NAMED(gather)(const uint32_t *const quadrants[4], int generations, uint64_t *square) {
    for (int y = 0; y < 32; y++) {
        square[y] = quadrants[0][y] | (uint64_t)quadrants[1][y] << 32;
        square[32 + y] = quadrants[2][y] | (uint64_t)quadrants[3][y] << 32;
    }
#pragma GCC unroll 16
    for (int y = 64; y < 64 + 16 + LANES; y += LANES) memcpy(square + y, &(Rows){0}, sizeof(Rows));
    return square + 16 - generations;
}

static TARGET int NAMED(advance)(const hl_rule *rule, const uint32_t *const quadrants[4],
                                 const uint32_t *const walls[4], int generations, uint32_t *middle,
                                 uint32_t *changes) {
    uint64_t square[64 + 16 + LANES] __attribute__((aligned(64))), wall[64 + 16 + LANES];
    uint64_t *top = NAMED(gather)(quadrants, generations, square);
    if (walls || changes || rule->kind == HL_GATES) {
        uint64_t *barrier = walls ? NAMED(gather)(walls, generations, wall) : NULL;
        return NAMED(run_in_strips)(rule, top, barrier, generations, middle, changes);
    }
    if (rule->kind == HL_LIFE) return NAMED(run)(rule, HL_LIFE, top, generations, middle);
    return NAMED(run)(rule, HL_TOTALISTIC, top, generations, middle);
}

#undef LANES
#undef NAMED
#undef TARGET
#undef ROWS_ON
#undef IS_EMPTY
#undef Rows
#undef LOGIC
#endif
