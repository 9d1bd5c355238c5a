/* Larger than Life: one generation of a rectangle of bytes, by running sums.
 *
 * Each row is summed from the left, so a run of neighbours is the difference of its ends. Those sums
 * are summed again down the columns and the diagonals, so a straight edge of the neighbourhood is a
 * difference too. A cell's count is then a few taps, at any range. Only differences are used, so
 * the sums may wrap around, and may start from anything.
 *
 * This is included once for each type of `Sum`, which must tell all the possible counts apart.
 */
#define Sums SUMS(sums)
#define Bytes SUMS(bytes)
#define WIDE (8 * LANES / (int)sizeof(Sum))
#define BLOCK (LANES > 2 ? HL_BLOCK : HL_BLOCK / 2) /* cells that are judged side by side */
#define EACH_PART _Pragma("GCC unroll 4") for (int part = 0; part < BLOCK / WIDE; part++)
typedef Sum Sums __attribute__((vector_size(8 * LANES), aligned(2), may_alias));
typedef uint8_t Bytes __attribute__((vector_size(BLOCK), aligned(1), may_alias));

INLINE int SUMS(has_any)(Bytes bytes) {
    uint64_t words[BLOCK / 8], any = 0;
    memcpy(words, &bytes, BLOCK);
    for (int i = 0; i < BLOCK / 8; i++) any |= words[i];
    return any != 0;
}

INLINE void SUMS(sum_row)(const hl_ranged *rule, const uint8_t *cells, int width, Sum *restrict out,
                          uint8_t *restrict spare) {
    int start = 0, end = width; /* The empty blocks at either end add nothing. */
    if (!rule->weights[0]) {
        while (start < end && !SUMS(has_any)(*(const Bytes *)(cells + start))) start += BLOCK;
        while (start < end && !SUMS(has_any)(*(const Bytes *)(cells + end - BLOCK))) end -= BLOCK;
    }
    if (rule->states > 2 && rule->counts_ones) {
        for (int x = start; x < end; x += BLOCK) *(Bytes *)(spare + x) = (Bytes)(*(const Bytes *)(cells + x) == 1) & 1;
    } else if (!rule->counts_ones) {
        for (int x = start; x < end; x++) spare[x] = rule->weights[cells[x]];
    }
    const uint8_t *weights = rule->states == 2 && rule->counts_ones ? cells : spare;
    NAMED(total) total = {0};
    for (int x = 0; x < start; x += WIDE) *(Sums *)(out + x) = (Sums){0};
    for (int x = start; x < end; x += 16) NAMED(sum_16)(weights + x, sizeof(Sum), &total, out + x);
    for (int x = end; x < width; x += WIDE) *(Sums *)(out + x) = (Sums){0} + out[end - 1];
}

INLINE void SUMS(count)(const hl_tap *tap, const hl_tap *end, int x, Sums *counts) {
    EACH_PART counts[part] = (Sums){0};
    for (; tap < end; tap++) EACH_PART counts[part] += ((const Sums *)((const Sum *)tap->row + x))[part] * (Sum)tap->factor;
}

INLINE Bytes SUMS(are_among)(const Sums *counts, const hl_span *span, const hl_span *end) {
    Sums found[BLOCK / WIDE] = {0};
    for (; span < end; span++) EACH_PART found[part] |= (Sums)(counts[part] - (Sum)span->least <= (Sum)span->more);
    Bytes bytes;
    NAMED(narrow)((const Rows *)found, sizeof(Sum), &bytes);
    return bytes;
}

/* Write a row's next states. Note the columns with active cells, and return whether any has. */
INLINE int SUMS(update_row)(const hl_ranged *rule, int parity, const uint8_t *now, int width, uint8_t *next,
                            uint8_t *log, uint8_t *active) {
    const hl_tap *taps = rule->taps, *odd_taps = taps + rule->even_taps, *end = taps + rule->tap_count;
    const hl_span *births = rule->spans, *survivals = births + rule->births, *last = births + rule->span_count;
    const uint8_t last_state = rule->states - 1, strobes = -rule->strobes;
    Bytes any = {0}, lanes;
    for (int i = 0; i < BLOCK; i++) lanes[i] = i;
    for (int x = 0; x < width; x += BLOCK) {
        Sums counts[BLOCK / WIDE], odd_counts[BLOCK / WIDE], are_odd;
        SUMS(count)(taps, odd_taps, x, counts);
        if (odd_taps < end) {
            for (int i = 0; i < WIDE; i++) are_odd[i] = -((i + parity) & 1);
            SUMS(count)(odd_taps, end, x, odd_counts);
            EACH_PART counts[part] ^= (counts[part] ^ odd_counts[part]) & are_odd;
        }
        const Bytes state = *(const Bytes *)(now + x), is_empty = (Bytes)(state == 0);
        const Bytes inside = (Bytes)(lanes < (uint8_t)(width - x < BLOCK ? width - x : BLOCK));
        const Bytes is_born = is_empty & SUMS(are_among)(counts, births, survivals);
        const Bytes survives = (Bytes)(state == 1) & SUMS(are_among)(counts, survivals, last);
        const Bytes faded = (state + 1) & ~(is_empty | survives | (Bytes)(state == last_state));
        const Bytes later = faded | ((is_born | survives) & 1), changes = (later ^ state) & inside;
        *(Bytes *)(next + x) ^= (*(Bytes *)(next + x) ^ later) & inside;
        if (log) *(Bytes *)(log + x) |= changes;
        const Bytes is_active = changes | (later & strobes & inside);
        *(Bytes *)(active + x) |= is_active;
        any |= is_active;
    }
    return SUMS(has_any)(any);
}

static TARGET hl_rectangle SUMS(ranged)(const hl_ranged *given, const hl_patch *patch, void *scratch) {
    const hl_ranged own = *given, *const rule = &own; /* which no store of a byte can be thought to change */
    const int range = rule->range, width = patch->width, height = patch->height;
    const int stride = hl_sums_stride(range, width), rows = 2 * range + 2, summed = stride - HL_BLOCK;
    Sum *const line = scratch, *rings[4] = {0}, *end = line + 2 * stride + HL_BLOCK; /* of each kind's last rows */
    uint8_t *const spare = (uint8_t *)(line + stride), *const active = spare + stride;
    for (int kind = 0; kind < 4; kind++)
        if (rule->kinds >> kind & 1) rings[kind] = end, end += (size_t)rows * stride;
    for (hl_tap *tap = rule->taps; tap < rule->taps + rule->tap_count; tap++) {
        tap->start = (const char *)(rings[tap->kind] + tap->x + range + 1);
        tap->row = tap->start + (size_t)(tap->y + range + 1) * stride * sizeof(Sum);
    }
    memset(active, 0, stride);

    hl_rectangle bounds = {0, height, width, 0};
    for (int y = -range, above = 0, here = 1; y < height + range; y++, above = here, here = here + 1 < rows ? here + 1 : 0) {
        Sum *const sums = rings[0] ? rings[0] + (size_t)here * stride : line;
        SUMS(sum_row)(rule, patch->window + y * patch->window_stride - range - 1, summed, sums, spare);
        for (int kind = 1; kind < 4; kind++) {
            if (!rings[kind]) continue;
            const Sum *before = rings[kind] + (size_t)above * stride - (kind - 2);
            Sum *after = rings[kind] + (size_t)here * stride;
            for (int x = 0; x < summed; x += WIDE) *(Sums *)(after + x) = *(const Sums *)(before + x) + *(Sums *)(sums + x);
        }
        const int row = y - range;
        if (row < 0) continue;
        const ptrdiff_t at = row * patch->stride;
        if (SUMS(update_row)(rule, patch->parity + row, patch->window + row * patch->window_stride, width,
                             patch->next + at, patch->log ? patch->log + at : NULL, active)) {
            bounds.top = row < bounds.top ? row : bounds.top;
            bounds.bottom = row + 1;
        }
        for (hl_tap *tap = rule->taps; tap < rule->taps + rule->tap_count; tap++)
            if ((tap->row += stride * sizeof(Sum)) == tap->start + (size_t)rows * stride * sizeof(Sum)) tap->row = tap->start;
    }
    if (bounds.bottom) {
        while (!active[bounds.left]) bounds.left++;
        while (!active[bounds.right - 1]) bounds.right--;
    }
    return bounds;
}

#undef Sum
#undef SUMS
#undef Sums
#undef Bytes
#undef WIDE
#undef BLOCK
#undef EACH_PART
