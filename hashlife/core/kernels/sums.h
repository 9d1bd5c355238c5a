/* Larger than Life: one generation of a rectangle of bytes, by running sums.
 *
 * Each row is summed from the left, so a run of neighbours is the difference of its ends. Those sums
 * are summed again down the columns and the diagonals, so a straight edge of the neighbourhood is a
 * difference too. A cell's count is then a few taps, at any range. Only differences are used, so
 * the sums may wrap around, and may start from anything.
 */
#define Sums NAMED(sums)
typedef uint32_t Sums __attribute__((vector_size(8 * LANES), aligned(4), may_alias));
#define WIDE (2 * LANES)

/* Eight weights at a time, which add up within a byte. */
INLINE void NAMED(sum_row)(const hl_ranged *rule, const uint8_t *cells, int width, uint32_t *restrict out,
                           uint8_t *restrict spare) {
    if (rule->states > 2 && rule->counts_ones) {
        for (int x = 0; x < width; x += HL_BLOCK)
            for (int i = 0; i < HL_BLOCK; i++) spare[x + i] = cells[x + i] == 1;
    } else if (!rule->counts_ones) {
        for (int x = 0; x < width; x++) spare[x] = rule->weights[cells[x]];
    }
    const uint8_t *weights = rule->states == 2 && rule->counts_ones ? cells : spare;
    uint32_t total = 0;
    for (int x = 0; x < width; x += 8) {
        uint64_t eight;
        memcpy(&eight, weights + x, 8);
        eight *= 0x0101010101010101;
#if LANES > 2
        _mm256_storeu_si256((__m256i *)(out + x),
                            _mm256_add_epi32(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(eight)), _mm256_set1_epi32(total)));
#else
        const Sums shifts = {0, 8, 16, 24};
        *(Sums *)(out + x) = (((Sums){0} + (uint32_t)eight) >> shifts & 255) + total;
        *(Sums *)(out + x + 4) = (((Sums){0} + (uint32_t)(eight >> 32)) >> shifts & 255) + total;
#endif
        total += eight >> 56;
    }
}

INLINE Sums NAMED(count)(const hl_tap *taps, const hl_tap *end, int x) {
    Sums count = {0};
    for (; taps < end; taps++) count += *(const Sums *)(taps->row + x) * (uint32_t)taps->factor;
    return count;
}

INLINE Sums NAMED(is_among)(Sums count, const hl_span *spans, const hl_span *end) {
    Sums found = {0};
    for (; spans < end; spans++) found |= (Sums)(count - spans->least <= spans->more);
    return found;
}

/* For each cell of a row, bit 0 says that it would be born, and bit 1 that it would survive. */
INLINE void NAMED(judge_row)(const hl_ranged *rule, int width, int parity, uint32_t *restrict verdicts) {
    const hl_tap *taps = rule->taps, *odd_taps = taps + rule->even_taps, *end = taps + rule->tap_count;
    const hl_span *births = rule->spans, *survivals = births + rule->births, *last = births + rule->span_count;
    Sums are_odd;
    for (int i = 0; i < WIDE; i++) are_odd[i] = -((i + parity) & 1);
    for (int x = 0; x < width; x += WIDE) {
        Sums count = NAMED(count)(taps, odd_taps, x);
        if (odd_taps < end) count ^= (count ^ NAMED(count)(odd_taps, end, x)) & are_odd;
        *(Sums *)(verdicts + x) =
            (NAMED(is_among)(count, births, survivals) & 1) | (NAMED(is_among)(count, survivals, last) & 2);
    }
}

/* Write a row's next states. Note the columns that stir, and say whether any does. */
INLINE int NAMED(update_row)(const hl_ranged *rule, const uint32_t *restrict verdicts, const uint8_t *now, int width,
                             uint8_t *next, uint8_t *log, uint8_t *stirred) {
    typedef uint8_t Bytes __attribute__((vector_size(HL_BLOCK), aligned(1), may_alias));
    typedef uint64_t Words __attribute__((vector_size(HL_BLOCK)));
    const Bytes lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const uint8_t last_state = rule->states - 1, strobes = -rule->strobes;
    Bytes any = {0};
    for (int x = 0; x < width; x += HL_BLOCK) {
        Bytes verdict;
#if LANES == 8
        verdict = (Bytes)_mm512_cvtepi32_epi8(_mm512_loadu_si512(verdicts + x));
#elif defined(__SSE2__)
        const __m128i *four = (const __m128i *)(verdicts + x);
        verdict = (Bytes)_mm_packus_epi16(_mm_packs_epi32(four[0], four[1]), _mm_packs_epi32(four[2], four[3]));
#else
        for (int i = 0; i < HL_BLOCK; i++) verdict[i] = verdicts[x + i];
#endif
        const Bytes state = *(const Bytes *)(now + x);
        const Bytes inside = (Bytes)(lanes < (uint8_t)(width - x < HL_BLOCK ? width - x : HL_BLOCK));
        const Bytes is_empty = (Bytes)(state == 0), survives = (Bytes)((state == 1) & (verdict > 1));
        const Bytes faded = (state + 1) & ~(is_empty | survives | (Bytes)(state == last_state));
        const Bytes later = faded | (((is_empty & verdict) | survives) & 1), changes = (later ^ state) & inside;
        *(Bytes *)(next + x) ^= (*(Bytes *)(next + x) ^ later) & inside;
        if (log) *(Bytes *)(log + x) |= changes;
        const Bytes stirs = changes | (later & strobes & inside);
        *(Bytes *)(stirred + x) |= stirs;
        any |= stirs;
    }
    return (((Words)any)[0] | ((Words)any)[1]) != 0;
}

static TARGET hl_rectangle NAMED(ranged)(const hl_ranged *rule, const hl_patch *patch, uint32_t *scratch) {
    const int reach = rule->reach, width = patch->width, height = patch->height;
    const int stride = hl_sums_stride(reach, width), rows = 2 * reach + 2, summed = stride - HL_BLOCK;
    uint32_t *const verdicts = scratch, *const line = scratch + stride;
    uint8_t *const spare = (uint8_t *)(scratch + 2 * stride), *const stirred = spare + stride;
    uint32_t *rings[4] = {0}, *end = scratch + 3 * stride + HL_BLOCK; /* of the last rows of each kind of sum */
    for (int kind = 0; kind < 4; kind++)
        if (rule->kinds >> kind & 1) rings[kind] = end, end += (size_t)rows * stride;
    for (int i = 0; i < rule->tap_count; i++) {
        hl_tap *tap = rule->taps + i;
        tap->start = rings[tap->kind] + tap->x + reach + 1;
        tap->row = tap->start + (size_t)(tap->y + reach + 1) * stride;
    }
    memset(stirred, 0, stride);

    hl_rectangle stirs = {0, height, width, 0};
    for (int y = -reach, above = 0, here = 1; y < height + reach; y++, above = here, here = here + 1 < rows ? here + 1 : 0) {
        uint32_t *const sums = rings[0] ? rings[0] + (size_t)here * stride : line;
        NAMED(sum_row)(rule, patch->window + y * patch->window_stride - reach - 1, summed, sums, spare);
        for (int kind = 1; kind < 4; kind++) {
            if (!rings[kind]) continue;
            const uint32_t *before = rings[kind] + (size_t)above * stride - (kind - 2);
            uint32_t *after = rings[kind] + (size_t)here * stride;
            for (int x = 0; x < summed; x += WIDE) *(Sums *)(after + x) = *(const Sums *)(before + x) + *(Sums *)(sums + x);
        }
        const int row = y - reach;
        if (row < 0) continue;
        NAMED(judge_row)(rule, width, patch->parity + row, verdicts);
        for (hl_tap *tap = rule->taps; tap < rule->taps + rule->tap_count; tap++)
            if ((tap->row += stride) == tap->start + (size_t)rows * stride) tap->row = tap->start;
        const ptrdiff_t at = row * patch->stride;
        if (NAMED(update_row)(rule, verdicts, patch->window + row * patch->window_stride, width, patch->next + at,
                              patch->log ? patch->log + at : NULL, stirred)) {
            stirs.top = row < stirs.top ? row : stirs.top;
            stirs.bottom = row + 1;
        }
    }
    if (stirs.bottom) {
        while (!stirred[stirs.left]) stirs.left++;
        while (!stirred[stirs.right - 1]) stirs.right--;
    }
    return stirs;
}

#undef Sums
#undef WIDE
