/* The base case of rule tables, whose cells are bytes: 16x16 of them decide their middle 8x8.
 *
 * A lookup is a chain of loads, which vectors do not shorten. So the work goes into making few of
 * them: a cell is looked up only if one in its neighbourhood has just changed, or at the start, is
 * not in a quiet state. Sets of cells are four words, each of four rows of 16 bits.
 */
#ifndef HASHLIFE_TABLE_H
#define HASHLIFE_TABLE_H

#include <stdint.h>
#include <string.h>

#include "processor.h"

enum { HL_VON_NEUMANN, HL_MOORE, HL_SCAN };

typedef struct {
    int form, states;
    int quiet;               /* A neighbourhood of only the states below this never changes. */
    const uint32_t *rows;    /* of a diagram; see Diagram.flat */
    const uint64_t *allowed; /* and for HL_SCAN, see Scan.flat */
    const uint8_t *outputs;
    size_t words;
} hl_table;

/* A leaf of 8x8 bytes. It is as large as a leaf of bits, so the store holds both alike.
   The wall and the log have a byte for each row. */
typedef struct {
    uint8_t cells[64];
    uint64_t wall, log, unused[6];
} hl_bytes;

typedef uint8_t hl_row __attribute__((vector_size(16), may_alias));

#define HL_ALWAYS static inline __attribute__((always_inline))

HL_ALWAYS uint8_t hl_look_up(const hl_table *table, int form, const uint8_t *cell) {
    static const int places[9] = {0, -17, -15, 15, 17, -16, -1, 1, 16};
    if (form != HL_SCAN) {
        uint32_t row = table->rows[*cell];
#pragma GCC unroll 8
        for (int i = form == HL_MOORE ? 1 : 5; i < 9; i++) row = table->rows[row + cell[places[i]]];
        return row;
    }
    for (size_t word = 0; word < table->words; word++) {
        uint64_t left = ~0ull;
        for (int i = 0; i < 9 && left; i++)
            left &= table->allowed[(i * table->states + cell[places[i]]) * table->words + word];
        if (left) return table->outputs[64 * word + hl_lowest_bit(left)];
    }
    return *cell;
}

/* Return the middle 8x8 of a set, as a leaf has it. */
static inline uint64_t hl_middle_of(const uint64_t set[4]) {
    uint64_t middle = 0;
    for (int y = 0; y < 8; y++) middle |= (set[1 + y / 4] >> (y % 4 * 16 + 4) & 255) << 8 * y;
    return middle;
}

/* Spread four rows of a leaf's wall or log 16 bits apart. */
static inline uint64_t hl_spaced(uint32_t rows) {
    uint64_t pairs = (rows | (uint64_t)rows << 16) & 0x0000FFFF0000FFFF;
    return (pairs | pairs << 8) & 0x00FF00FF00FF00FF;
}

/* For each byte, where its set bits are, and how many. */
#define HL_PLACE(n, bit) (((n) >> bit & 1ull) * bit << 8 * __builtin_popcount((n) & ((1 << bit) - 1)))
#define HL_PLACES(n) \
    (HL_PLACE(n, 1) | HL_PLACE(n, 2) | HL_PLACE(n, 3) | HL_PLACE(n, 4) | HL_PLACE(n, 5) | HL_PLACE(n, 6) | HL_PLACE(n, 7))
#define HL_4(f, n) f(n), f(n + 1), f(n + 2), f(n + 3)
#define HL_16(f, n) HL_4(f, n), HL_4(f, n + 4), HL_4(f, n + 8), HL_4(f, n + 12)
#define HL_64(f, n) HL_16(f, n), HL_16(f, n + 16), HL_16(f, n + 32), HL_16(f, n + 48)
#define HL_256(f) {HL_64(f, 0), HL_64(f, 64), HL_64(f, 128), HL_64(f, 192)}
static const uint64_t hl_set_bits[256] = HL_256(HL_PLACES);
static const uint8_t hl_bit_counts[256] = HL_256(__builtin_popcount);

/* List the cells of a set that has some rows clear at either end. No branch depends on them. */
HL_ALWAYS size_t hl_list(const uint64_t set[4], int clear_rows, uint8_t *list) {
    size_t count = 0;
#pragma GCC unroll 28
    for (int i = 2 * clear_rows; i < 32 - 2 * clear_rows; i++) {
        const uint8_t bits = set[i / 8] >> i % 8 * 8;
        const uint64_t places = hl_set_bits[bits] + 8 * i * 0x0101010101010101ull;
        memcpy(list + count, &places, 8);
        count += hl_bit_counts[bits];
    }
    return count;
}

/* Take the cells some generations on, in one buffer after the other, and gather the changes. */
HL_ALWAYS const uint8_t *hl_run(const hl_table *given, int form, uint8_t *now, uint8_t *next,
                                uint64_t changed[4], const uint64_t wall[4], int generations,
                                uint64_t changes[4]) {
    const hl_table table = *given;
#pragma GCC unroll 4
    for (int margin = 3; margin >= 0; margin--) {
        if (margin >= generations) continue;
        /* Only so many cells around the middle can still affect it. */
        const uint64_t columns = (((1ull << (8 + 2 * margin)) - 1) << (4 - margin)) * 0x0001000100010001;
        const uint64_t window[4] = {margin ? columns << 16 * (4 - margin) : 0, columns, columns,
                                    margin ? columns >> 16 * (4 - margin) : 0};
        uint64_t due[4], tall[6] = {0}, any = 0;
        for (int i = 0; i < 4; i++) {
            due[i] = changed[i] | changed[i] << 1 | changed[i] >> 1;
            tall[i + 1] = form == HL_VON_NEUMANN ? changed[i] : due[i];
        }
        for (int i = 0; i < 4; i++) {
            due[i] |= tall[i + 1] << 16 | tall[i + 1] >> 16 | tall[i] >> 48 | tall[i + 2] << 48;
            any |= due[i] &= window[i] & ~wall[i];
            changed[i] = 0;
        }
        if (!any) break;
        uint8_t list[256];
        const size_t count = hl_list(due, 4 - margin, list);
        for (size_t i = 0; i < count; i++) next[list[i]] = hl_look_up(&table, form, now + list[i]);
#pragma GCC unroll 16
        for (int y = 4 - margin; y < 12 + margin; y++) {
            const hl_row same = *(hl_row *)(now + 16 * y) == *(hl_row *)(next + 16 * y);
            changed[y / 4] |= (uint64_t)hl_match_bytes((const uint8_t *)&same, 0) << y % 4 * 16;
        }
        for (int i = 0; i < 4; i++) changes[i] |= changed[i] &= window[i];
        uint8_t *spare = now;
        now = next, next = spare;
    }
    return now;
}

/* As `hl_square`, for 0 to 4 generations. It returns the cells of the middle that changed. */
static inline uint64_t hl_table_square(const hl_table *table, const hl_bytes *const quadrants[4],
                                       int generations, int is_layered, hl_bytes *middle) {
    uint8_t first[256] __attribute__((aligned(64))), second[256] __attribute__((aligned(64)));
    uint64_t active[4] = {0}, wall[4] = {0}, log[4] = {0}, changes[4] = {0};
#pragma GCC unroll 16
    for (int y = 0; y < 16; y++) {
        typedef uint64_t pair __attribute__((vector_size(16)));
        uint64_t west, east;
        memcpy(&west, quadrants[y / 8 * 2]->cells + y % 8 * 8, 8);
        memcpy(&east, quadrants[y / 8 * 2 + 1]->cells + y % 8 * 8, 8);
        const hl_row cells = (hl_row)(pair){west, east}, are_active = cells > (uint8_t)(table->quiet - 1);
        memcpy(first + 16 * y, &cells, 16);
        memcpy(second + 16 * y, &cells, 16);
        active[y / 4] |= (uint64_t)hl_match_bytes((const uint8_t *)&are_active, 255) << y % 4 * 16;
    }
    for (int i = 0; is_layered && i < 4; i++) {
        const hl_bytes *west = quadrants[i / 2 * 2], *east = quadrants[i / 2 * 2 + 1];
        wall[i] = hl_spaced(west->wall >> i % 2 * 32) | hl_spaced(east->wall >> i % 2 * 32) << 8;
        log[i] = hl_spaced(west->log >> i % 2 * 32) | hl_spaced(east->log >> i % 2 * 32) << 8;
    }
#define HL_RUN(form) hl_run(table, form, first, second, active, wall, generations, changes)
    const uint8_t *later = table->form == HL_VON_NEUMANN ? HL_RUN(HL_VON_NEUMANN)
                           : table->form == HL_MOORE     ? HL_RUN(HL_MOORE)
                                                         : HL_RUN(HL_SCAN);
#undef HL_RUN
    memset(middle, 0, sizeof *middle);
    for (int y = 0; y < 8; y++) memcpy(middle->cells + 8 * y, later + 16 * (y + 4) + 4, 8);
    if (!is_layered) return 0;
    middle->wall = hl_middle_of(wall), middle->log = hl_middle_of(log);
    return hl_middle_of(changes);
}

#endif
