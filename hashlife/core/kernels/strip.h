/* The tile stepper's kernel; see `hl_strip`.
 *
 * One pass down a run of bands takes it through all four generations. Each generation is a stage
 * that keeps its last vector, and gives rows one higher than it takes.
 */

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

/* Feed in the vector at row y, and get the one at row y - 4. */
INLINE Rows NAMED(feed)(const hl_rule *const rules[2], int kind, const uint64_t *const strips[3],
                        const uint64_t *open, int generations, Rows kept[HL_STRIDE], int y) {
    Rows rows = NAMED(load)(strips[1], y);
    rows |= NAMED(load)(strips[0], y) >> HL_STRIP_WIDTH | NAMED(load)(strips[2], y) << HL_STRIP_WIDTH;
#pragma GCC unroll 4
    for (int stage = 0; stage < HL_STRIDE; stage++) {
        Rows above = NAMED(join)(kept[stage], rows, LANES - 2), below = rows;
        rows = NAMED(join)(kept[stage], below, LANES - 1);
        kept[stage] = below;
        if (stage < generations) rows = NAMED(next)(rules[stage & 1], kind, above, rows, below);
        if (open) rows &= NAMED(load)(open, y - 1 - stage);
    }
    return rows & ~0ull >> 2 * HL_STRIDE << HL_STRIDE;
}

INLINE hl_changes NAMED(run_bands)(const hl_rule *rule, int kind, const uint64_t *const given[3],
                                   const uint64_t *open, uint64_t bands, int generations,
                                   uint64_t *restrict out) {
    const hl_rule *const rules[2] = {rule, rule->next};
    const uint64_t *const strips[3] = {given[0], given[1], given[2]};
    hl_changes changes = {0, 0, 0};
    if (LANES == 8) bands = ((bands | bands >> 1) & 0x55555555) * 3;
    bands |= bands << 1 & bands >> 1; /* A gap of one costs less than a new start. */
    while (bands) {
        uint64_t past = bands + (bands & -bands);
        int y = HL_STRIDE * __builtin_ctzll(bands), end = HL_STRIDE * __builtin_ctzll(past);
        bands &= past;
        Rows kept[HL_STRIDE] = {{0}};
        /* The first 8 rows only fill the stages. Unrolled, half of that work is seen to be unused. */
#pragma GCC unroll 4
        for (int i = -HL_STRIDE; i < HL_STRIDE; i += LANES) {
            NAMED(feed)(rules, kind, strips, open, generations, kept, y + i);
        }
#pragma GCC unroll 1
        for (; y < end; y += LANES) {
            Rows new = NAMED(feed)(rules, kind, strips, open, generations, kept, y + HL_STRIDE);
            Rows old = NAMED(load)(strips[1], y);
            uint64_t bytes = NAMED(bytes_set)(generations < HL_STRIDE ? new | old : new ^ old);
            memcpy(out + y, &new, sizeof new);
            for (int i = 0; i < LANES; i += HL_STRIDE, bytes >>= 32) {
                unsigned band = (unsigned)(y + i) / HL_STRIDE;
                changes.any |= (uint32_t)((uint32_t)bytes != 0) << band;
                changes.west |= (uint32_t)((bytes & 0x01010101) != 0) << band;
                changes.east |= (uint32_t)((bytes & 0x80808080) != 0) << band;
            }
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
STRIP(any_strip, rule->kind, mask, count)

static hl_changes NAMED(strip)(const hl_rule *rule, const uint64_t *const strips[3], const uint64_t *open,
                               uint32_t bands, int generations, uint64_t *out) {
    static const hl_strip by_kind[] = {NAMED(strip_in_life), NAMED(strip_by_counts), NAMED(strip_by_lookup)};
    hl_strip run = open || generations < HL_STRIDE ? NAMED(any_strip) : by_kind[rule->kind];
    return run(rule, strips, open, bands, generations, out);
}
