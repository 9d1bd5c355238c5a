/* The base case: the middle 32x32 cells of a 64x64 square, 0 to 16 generations on.
 *
 * A kernel is a pure function. It takes the square as four quadrants of 32 rows, top row first,
 * with bit x of a row holding column x, and writes 32 such rows. It allocates nothing and knows
 * nothing of nodes.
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

enum { HL_LIFE, HL_TOTALISTIC };

typedef struct {
    int kind;
    /* HL_TOTALISTIC: for each count of neighbours, all ones or all zeros. */
    uint64_t born[9];    /* a dead cell comes to life */
    uint64_t differs[9]; /* a live cell's fate is the opposite of a dead cell's */
} hl_rule;

typedef void (*hl_kernel)(const hl_rule *rule, const uint32_t *const quadrants[4], int generations,
                          uint32_t *middle);

#define INLINE static inline __attribute__((always_inline)) TARGET

#define LANES 2
#define NAMED(name) hl_##name##_baseline
#define TARGET
#define LANES_FROM(n) n, n + 1
#include "kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define LANES 4
#define NAMED(name) hl_##name##_avx2
#define TARGET __attribute__((target("avx2")))
#define LANES_FROM(n) n, n + 1, n + 2, n + 3
#include "kernel.h"

#define LANES 8
#define NAMED(name) hl_##name##_avx512
#define TARGET __attribute__((target("avx512f")))
#define LANES_FROM(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7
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

/* The rows that start n lanes into `a` and run on into `b`. */
#ifdef __clang__
#define ROWS_FROM(a, b, n) __builtin_shufflevector(a, b, LANES_FROM(n))
#else
#define ROWS_FROM(a, b, n) __builtin_shuffle(a, b, (Rows){LANES_FROM(n)})
#endif

/* A function of three vectors. AVX-512 has one instruction for any such function, named by its
   truth table, and compilers seldom find it by themselves. */
#if LANES == 8
#define LOGIC(f, a, b, c) \
    (Rows) _mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), f(0xF0, 0xCC, 0xAA) & 0xFF)
#else
#define LOGIC(f, a, b, c) f((a), (b), (c))
#endif
#define SUM(a, b, c) ((a ^ b) ^ c)
#define CARRY(a, b, c) ((a & b) | ((a ^ b) & c))
#define CHOOSE(which, no, yes) (no ^ (which & (no ^ yes)))
#define FLIP_IF_BOTH(a, b, c) (a ^ (b & c))
#define ONE_AND_NOT(a, b, c) ((a ^ b) & ~c)
#define EITHER_AND(a, b, c) ((a | b) & c)

/* The next state of the rows `cells`. */
INLINE Rows NAMED(next)(const hl_rule *rule, int kind, Rows above, Rows cells, Rows below) {
    /* Add up each column of three, then the columns on either side and the two cells between:
       neighbours = ones + 2 * (twos + more_twos) + 4 * fours. */
    Rows low = LOGIC(SUM, above, below, cells), high = LOGIC(CARRY, above, below, cells);
    Rows ones = LOGIC(SUM, low << 1, low >> 1, above ^ below);
    Rows twos = LOGIC(CARRY, low << 1, low >> 1, above ^ below);
    Rows more_twos = LOGIC(SUM, high << 1, high >> 1, above & below);
    Rows fours = LOGIC(CARRY, high << 1, high >> 1, above & below);
    if (kind == HL_LIFE) return LOGIC(EITHER_AND, ones, cells, LOGIC(ONE_AND_NOT, twos, more_twos, fours));

#define FATE(n) LOGIC(FLIP_IF_BOTH, (Rows){0} + rule->born[n], cells, (Rows){0} + rule->differs[n])
#define FATE_OF_2(n) LOGIC(CHOOSE, ones, FATE(n), FATE(n + 1))
#define FATE_OF_4(n) LOGIC(CHOOSE, twos ^ more_twos, FATE_OF_2(n), FATE_OF_2(n + 2))
    Rows more_fours = twos & more_twos;
    Rows under_8 = LOGIC(CHOOSE, fours ^ more_fours, FATE_OF_4(0), FATE_OF_4(4));
    return LOGIC(CHOOSE, fours & more_fours, under_8, FATE(8));
}

/* Run the last `generations` of a schedule of 16. It has four stages, each with a fixed number of
   vectors, so that the loops unroll and the rows stay in registers. */
INLINE void NAMED(run)(const hl_rule *rule, int kind, const uint64_t *square, int generations,
                       uint32_t *middle) {
    Rows rows[64 / LANES + 1];
#pragma GCC unroll 33
    for (int i = 0; i <= 64 / LANES; i++) memcpy(&rows[i], square + i * LANES, sizeof(Rows));
#pragma GCC unroll 4
    for (int stage = 0; stage < 4; stage++) {
#pragma GCC unroll 1
        for (; generations > 12 - 4 * stage; generations--) {
#pragma GCC unroll 32
            for (int i = 0; i * LANES < 62 - 8 * stage; i++) {
                rows[i] = NAMED(next)(rule, kind, rows[i], ROWS_FROM(rows[i], rows[i + 1], 1),
                                      ROWS_FROM(rows[i], rows[i + 1], 2));
            }
        }
    }
    typedef uint32_t Halves __attribute__((vector_size(4 * LANES)));
#pragma GCC unroll 16
    for (int i = 0; i < 32 / LANES; i++) {
        Halves halves = __builtin_convertvector(rows[i] >> 16, Halves);
        memcpy(middle + i * LANES, &halves, sizeof halves);
    }
}

static TARGET void NAMED(advance)(const hl_rule *rule, const uint32_t *const quadrants[4],
                                  int generations, uint32_t *middle) {
    /* The spare rows are read into lanes that never reach the middle. */
    uint64_t square[64 + 16 + LANES] __attribute__((aligned(64)));
    for (int y = 0; y < 32; y++) {
        square[y] = quadrants[0][y] | (uint64_t)quadrants[1][y] << 32;
        square[32 + y] = quadrants[2][y] | (uint64_t)quadrants[3][y] << 32;
    }
    for (int y = 64; y < 64 + 16 + LANES; y++) square[y] = 0;
    const uint64_t *top = square + 16 - generations;
    if (rule->kind == HL_LIFE) NAMED(run)(rule, HL_LIFE, top, generations, middle);
    else NAMED(run)(rule, HL_TOTALISTIC, top, generations, middle);
}

#undef LANES
#undef NAMED
#undef TARGET
#undef LANES_FROM
#undef Rows
#undef LOGIC
#endif
