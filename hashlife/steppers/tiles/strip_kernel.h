/* The tile stepper's kernel; see `hl_strip`.
 *
 * Each run of bands is copied out with its margins, and then a pass for each generation goes down
 * the copy. A pass gives rows one higher than it takes. Doing all four generations in one pass was
 * tried, and takes half as long again, since the processor cannot overlap such long chains.
 */
#ifndef LANES
#include "strip.h"
#define KERNEL "strip_kernel.h"
#include "instances.h"

static inline hl_strip hl_strip_for(int set) { return INSTANCE(strip, set); }
static inline hl_fading_strip hl_fading_strip_for(int set) { return INSTANCE(fading_strip, set); }

#else /* One instance. */
#include "next.h"

/* A bit for each byte that is not zero. Only a row's first and last need be in their own places. */
INLINE uint64_t NAMED(bytes_set)(Rows rows) {
#if LANES == 8
    return _mm512_test_epi8_mask((__m512i)rows, (__m512i)rows);
#elif LANES == 4
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8((__m256i)rows, _mm256_setzero_si256()));
#else
    uint64_t both = rows[0] | rows[1];
    return ((both & 0xFF) != 0) | (both != 0) << 1 | (both >> 56 != 0) << 7;
#endif
}

INLINE Rows NAMED(with_margins)(const uint64_t *const strips[3], int y) {
    Rows west = NAMED(load)(strips[0], y) >> HL_STRIP_WIDTH, east = NAMED(load)(strips[2], y) << HL_STRIP_WIDTH;
    return west | NAMED(load)(strips[1], y) | east;
}

/* Take the vector at row y, after the one that is `kept`, and give the next state from row y - 1. */
INLINE Rows NAMED(feed)(const hl_rule *rule, int kind, const uint64_t *open, int y, Rows *kept, Rows below) {
    Rows above = NAMED(join)(*kept, below, LANES - 2), cells = NAMED(join)(*kept, below, LANES - 1);
    *kept = below;
    cells = NAMED(next)(rule, kind, above, cells, below);
    return open ? cells & NAMED(load)(open, y - 1) : cells;
}

/* Write the vector at row y, without its margins. Return the cells that count as changed. */
INLINE Rows NAMED(put)(Rows new, const uint64_t *strip, int is_whole, int y, uint64_t *out) {
    Rows old = NAMED(load)(strip, y);
    new &= ~0ull >> 2 * HL_STRIDE << HL_STRIDE;
    memcpy(out + y, &new, sizeof new);
    return is_whole ? new ^ old : new | old;
}

INLINE void NAMED(note)(Rows changed, int y, hl_changes *changes) {
    uint64_t bytes = NAMED(bytes_set)(changed);
    for (int i = 0; i < LANES; i += HL_STRIDE, bytes >>= 32) {
        unsigned band = (unsigned)(y + i) / HL_STRIDE;
        changes->any |= (uint32_t)((uint32_t)bytes != 0) << band;
        changes->west |= (uint32_t)((bytes & 0x01010101) != 0) << band;
        changes->east |= (uint32_t)((bytes & 0x80808080) != 0) << band;
    }
}

/* Round some bands up to whole vectors, and fill each gap of one, which costs less than a new run. */
INLINE uint64_t NAMED(padded)(uint64_t bands) {
    if (LANES == 8) bands = ((bands | bands >> 1) & 0x55555555) * 3;
    return bands | (bands << 1 & bands >> 1);
}

INLINE hl_changes NAMED(run_bands)(const hl_rule *rule, int kind, const uint64_t *const given[3],
                                   const uint64_t *open, uint64_t bands, int generations,
                                   uint64_t *restrict out) {
    enum { LEAD = 2 * HL_STRIDE / LANES }; /* the vectors that the margins add */
    const uint64_t *const strips[3] = {given[0], given[1], given[2]};
    Rows copy[HL_STRIP_HEIGHT / LANES + LEAD];
    hl_changes changes = {0, 0, 0};
    for (bands = NAMED(padded)(bands); bands;) {
        uint64_t past = bands + (bands & -bands);
        int top = HL_STRIDE * __builtin_ctzll(bands), y = top - HL_STRIDE;
        int count = (HL_STRIDE * __builtin_ctzll(past) - top) / LANES + LEAD;
        bands &= past;

        /* A pass skips the vectors at the top in which no row is known. */
        Rows kept = NAMED(with_margins)(strips, y);
        copy[0] = kept;
#pragma GCC unroll 1
        for (int i = 2 / LANES; i < count; i++) {
            copy[i] = NAMED(feed)(rule, kind, open, y + i * LANES, &kept, NAMED(with_margins)(strips, y + i * LANES));
        }
#pragma GCC unroll 2
        for (int done = 1; done < HL_STRIDE - 1 && done < generations; done++) {
            int first = (2 * done + 2) / LANES;
            kept = copy[first ? first - 1 : 0];
#pragma GCC unroll 1
            for (int i = first; i < count; i++) {
                copy[i] = NAMED(feed)(done & 1 ? rule->next : rule, kind, open, y - done + i * LANES, &kept, copy[i]);
            }
        }
        kept = copy[LEAD - 1];
#pragma GCC unroll 1
        for (int i = LEAD; i < count; i++, top += LANES) {
            Rows new = generations == HL_STRIDE ? NAMED(feed)(rule->next, kind, open, top + 1, &kept, copy[i])
                                                : NAMED(load)(copy, top - y + generations);
            NAMED(note)(NAMED(put)(new, strips[1], generations == HL_STRIDE, top, out), top, &changes);
        }
    }
    return changes;
}

/* Each kind of rule has a function of its own, which is all that a whole stride needs. */
#define STRIP(name, kind, open, generations)                                                     \
    static __attribute__((noinline)) TARGET hl_changes NAMED(name)(                              \
        const hl_rule *rule, const uint64_t *const strips[3], const uint64_t *mask, uint32_t bands, \
        int count, uint64_t *out) {                                                              \
        return NAMED(run_bands)(rule, kind, strips, open, bands, generations, out);              \
    }
STRIP(strip_in_life, HL_LIFE, NULL, HL_STRIDE)
STRIP(strip_by_counts, HL_TOTALISTIC, NULL, HL_STRIDE)
STRIP(strip_by_lookup, HL_LOOKUP, NULL, HL_STRIDE)
STRIP(any_strip, KIND(rule), mask, count)

static hl_changes NAMED(strip)(const hl_rule *rule, const uint64_t *const strips[3], const uint64_t *open,
                               uint32_t bands, int generations, uint64_t *out) {
    hl_strip run = open || generations < HL_STRIDE ? NAMED(any_strip)
                   : KIND(rule) == HL_LIFE         ? NAMED(strip_in_life)
                   : KIND(rule) == HL_LOOKUP       ? NAMED(strip_by_lookup)
                                                   : NAMED(strip_by_counts);
    return run(rule, strips, open, bands, generations, out);
}

#include "fading_kernel.h"

#endif
