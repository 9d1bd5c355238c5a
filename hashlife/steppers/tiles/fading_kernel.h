/* The tile stepper's kernel for Generations; see `hl_fading_strip`. strip_kernel.h includes it.
 *
 * Each run of bands is copied out with its margins, as there, and a pass for each generation goes
 * down the copy. The bits of the state are a counter. A cell that does not live counts up, and wraps
 * after the last state.
 */
#undef Cells
#define Cells NAMED(cells)
typedef struct { Rows alive, bits[8]; } Cells;

INLINE void NAMED(fade_as)(const hl_rule *rule, int kind, int last_state, int depth, const uint64_t *open,
                           Cells *restrict cells, int count) {
    Rows before = {0}, alive = cells[0].alive;
#pragma GCC unroll 1
    for (Cells *each = cells; each < cells + count; each++) {
        const Rows after = each[1].alive;
        Rows *const bits = each->bits, fading = bits[1];
        Rows lives = NAMED(next)(rule, kind, NAMED(join)(before, alive, LANES - 1), alive, NAMED(join)(alive, after, 1));
        if (open) lives &= NAMED(load)(open, (each - cells) * LANES);
        if (depth == 2) { /* This is what follows, simplified. */
            const Rows in_state_3 = fading & ~bits[0] & -(uint64_t)(last_state & 1);
            lives &= ~fading;
            bits[0] = lives | in_state_3, bits[1] = (alive & ~lives) | in_state_3;
        } else {
            for (int bit = 2; bit < depth; bit++) fading |= bits[bit];
            lives &= ~fading;
            Rows carry = (alive | fading) & ~lives, ends = carry;
            for (int bit = 0; bit < depth; bit++) if (last_state >> bit & 1) ends &= bits[bit];
            for (int bit = 0; bit < depth; bit++) {
                const Rows was = bits[bit];
                bits[bit] = (was ^ carry) & ~ends, carry &= was;
            }
            bits[0] |= lives;
        }
        each->alive = lives, before = alive, alive = after;
    }
}

/* One generation. The commonest rules have a loop of their own. */
static __attribute__((noinline)) TARGET void NAMED(fade)(const hl_rule *rule, int last_state, int depth,
                                                         const uint64_t *open, Cells *cells, int count) {
    if (KIND(rule) == HL_TOTALISTIC && depth == 2 && !open) NAMED(fade_as)(rule, HL_TOTALISTIC, last_state, 2, NULL, cells, count);
    else NAMED(fade_as)(rule, KIND(rule), last_state, depth, open, cells, count);
}

INLINE hl_changes NAMED(fade_bands)(const hl_rule *rule, int last_state, int depth, const uint64_t *const strips[3],
                                    const uint64_t *open, uint64_t bands, int generations, uint64_t *restrict out) {
    Cells cells[(HL_STRIP_HEIGHT + 2 * HL_STRIDE) / LANES + 1];
    hl_changes changes = {0, 0, 0};
    for (bands = NAMED(padded)(bands); bands;) {
        const uint64_t past = bands + (bands & -bands);
        const int top = HL_STRIDE * __builtin_ctzll(bands), bottom = HL_STRIDE * __builtin_ctzll(past);
        const int first = top - HL_STRIDE, count = (bottom + HL_STRIDE - first) / LANES;
        bands &= past;
        for (int i = 0; i < count; i++) {
            Rows fading = {0};
            for (int bit = 0; bit < depth; bit++) {
                cells[i].bits[bit] = NAMED(with_margins)(strips, (bit + 1) * HL_PLANE_WORDS + first + i * LANES);
                if (bit) fading |= cells[i].bits[bit];
            }
            cells[i].alive = cells[i].bits[0] & ~fading;
        }
        cells[count].alive = (Rows){0};
        for (int done = 0; done < generations; done++) {
            NAMED(fade)(rule, last_state, depth, open ? open + first : NULL, cells, count);
        }
        for (int y = top; y < bottom; y += LANES) {
            const Cells *each = cells + (y - first) / LANES;
            Rows occupied = {0}, changed = {0};
            for (int bit = 0; bit < depth; bit++) {
                Rows new = LANES == 8 ? NAMED(join)(each[0].bits[bit], each[1].bits[bit], 4) : each->bits[bit];
                changed |= NAMED(put)(new, strips[1], generations == HL_STRIDE, (bit + 1) * HL_PLANE_WORDS + y, out);
                occupied |= new;
            }
            NAMED(put)(occupied, strips[1], 0, y, out);
            NAMED(note)(changed, y, &changes);
        }
    }
    return changes;
}

static TARGET hl_changes NAMED(fading_strip)(const hl_rule *rule, int states, const uint64_t *const strips[3],
                                             const uint64_t *open, uint32_t bands, int generations, uint64_t *out) {
    const int depth = 32 - __builtin_clz(states - 1);
    if (depth == 2) return NAMED(fade_bands)(rule, states - 1, 2, strips, open, bands, generations, out);
    return NAMED(fade_bands)(rule, states - 1, depth, strips, open, bands, generations, out);
}
