/* Hashlife's base case; see `hl_square`.
 *
 * The new row i is computed from the old rows i, i+1 and i+2. The part that is still known therefore
 * stays at the top and loses two rows a generation, and later generations need fewer vectors.
 */
#ifndef LANES
#include "kernel.h"
#define KERNEL "square.h"
#include "instances.h"

static inline hl_square hl_square_for(int set) { return INSTANCE(square, set); }
static inline hl_generation hl_generation_for(int set) { return INSTANCE(generation, set); }

#else /* One instance. */
#include "next.h"

/* ROWS_ON is vector i of an array, moved on by n rows. Only AVX-512 has registers for the whole
   square; the others keep it in memory, where an unaligned load moves it for free. */
#undef ROWS_ON
#if LANES == 8
#define ROWS_ON(rows, i, n) NAMED(join)(rows[i], rows[i + 1], n)
#else
#define ROWS_ON(rows, i, n) NAMED(load)(rows, i * LANES + n)
#endif

/* Run the last `generations` of a schedule of 16. It has four stages, each with a fixed number of
   vectors, so that the loops unroll and the rows stay in registers. `later` generations come after
   a stage. Most squares lie at the edge of something, or hold only ash. So it stops early if the
   cells that can still affect the middle are all dead, or are the same as before the stage. */
INLINE int NAMED(run)(const hl_rule *rule, int kind, const uint64_t *square, int generations,
                      uint32_t *middle) {
    Rows rows[64 / LANES + 1];
#pragma GCC unroll 33
    for (int i = 0; i <= 64 / LANES; i++) memcpy(&rows[i], square + i * LANES, sizeof(Rows));
#pragma GCC unroll 4
    for (int later = 12; later >= 0; later -= 4) {
        int is_whole = generations == later + 4;
        Rows before[64 / LANES + 1];
#pragma GCC unroll 32
        for (int i = 0; i * LANES < 32 + 2 * later; i++) before[i] = ROWS_ON(rows, i, 4);
#pragma GCC unroll 1
        for (; generations > later; generations--, rule = rule->next) {
            if (kind == HL_LOOKUP || (LANES == 2 && kind != HL_LIFE)) { /* Unrolled, these overflow the instruction cache. */
#pragma GCC unroll 1
                for (int i = 0; i * LANES < 30 + 2 * generations; i++) {
                    rows[i] = NAMED(next)(rule, kind, rows[i], ROWS_ON(rows, i, 1), ROWS_ON(rows, i, 2));
                }
                continue;
            }
#pragma GCC unroll 32
            for (int i = 0; i * LANES < 38 + 2 * later; i++) {
                rows[i] = NAMED(next)(rule, kind, rows[i], ROWS_ON(rows, i, 1), ROWS_ON(rows, i, 2));
            }
        }
        Rows alive = {0}, changed = {0};
#pragma GCC unroll 32
        for (int i = 0; i * LANES < 32 + 2 * later; i++) alive |= rows[i], changed |= rows[i] ^ before[i];
        uint64_t columns = ~0ull >> (32 - 2 * later) << (16 - later);
        if (IS_EMPTY(alive & columns)) return 0;
        if (later && is_whole && IS_EMPTY(changed & columns)) {
            uint64_t settled[64], any = 0;
#pragma GCC unroll 32
            for (int i = 0; i * LANES < 32 + later; i++) memcpy(settled + i * LANES, &rows[i], sizeof(Rows));
            for (int y = 0; y < 32; y++) any |= middle[y] = settled[later + y] >> 16;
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

/* Run any count of generations, with walls or a log of changes. The square stays in memory. */
static __attribute__((noinline)) TARGET int NAMED(run_general)(
    const hl_rule *rule, uint64_t *square, const uint64_t *walls, int generations, uint32_t *middle,
    uint32_t *changes) {
    uint32_t alive = 0;
    for (int y = 0; y < 32; y++) middle[y] = square[generations + y] >> 16;
    for (int left = generations - 1; left >= 0; left--, rule = rule->next) {
        for (int y = 0; y < 32 + 2 * left; y += LANES) {
            Rows above = NAMED(load)(square, y), below = NAMED(load)(square, y + 2);
            Rows next = NAMED(next)(rule, KIND(rule), above, NAMED(load)(square, y + 1), below);
            if (walls) next &= ~NAMED(load)(walls, y + generations - left);
            memcpy(square + y, &next, sizeof next);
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

static TARGET int NAMED(square)(const hl_rule *rule, const uint32_t *const quadrants[4],
                                const uint32_t *const walls[4], int generations, uint32_t *middle,
                                uint32_t *changes) {
    uint64_t square[64 + 16 + LANES] __attribute__((aligned(64))), wall[64 + 16 + LANES];
    uint64_t *top = NAMED(gather)(quadrants, generations, square);
    if (walls || changes) {
        uint64_t *barrier = walls ? NAMED(gather)(walls, generations, wall) : NULL;
        return NAMED(run_general)(rule, top, barrier, generations, middle, changes);
    }
    if (KIND(rule) == HL_LIFE) return NAMED(run)(rule, HL_LIFE, top, generations, middle);
    if (KIND(rule) == HL_LOOKUP) return NAMED(run)(rule, HL_LOOKUP, top, generations, middle);
    return NAMED(run)(rule, HL_TOTALISTIC, top, generations, middle);
}

static TARGET void NAMED(generation)(const hl_rule *rule, uint64_t *rows) {
    uint64_t old[66] = {0};
    memcpy(old + 1, rows, 64 * sizeof *rows);
    for (int y = 0; y < 64; y += LANES) {
        Rows next = NAMED(next)(rule, KIND(rule), NAMED(load)(old, y), NAMED(load)(old, y + 1), NAMED(load)(old, y + 2));
        memcpy(rows + y, &next, sizeof next);
    }
}

#endif
