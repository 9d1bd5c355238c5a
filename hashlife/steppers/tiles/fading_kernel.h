/* The tile stepper's kernel for Generations; see `hl_fading_strip`. strip_kernel.h includes it.
 *
 * Each run of bands is copied out with its margins, as there. In each generation, one pass finds
 * where the rule of the live cells wants life, and another counts the fading cells up.
 */
#undef MOST_VECTORS
#define MOST_VECTORS ((HL_STRIP_HEIGHT + 2 * HL_STRIDE) / LANES)

INLINE void NAMED(evolve_as)(const hl_rule *rule, int kind, const Rows *alive, int count, Rows *restrict next) {
    Rows before = {0}, cells = alive[0];
#pragma GCC unroll 1
    for (int i = 0; i < count; i++) {
        Rows after = alive[i + 1];
        next[i] = NAMED(next)(rule, kind, NAMED(join)(before, cells, LANES - 1), cells, NAMED(join)(cells, after, 1));
        before = cells, cells = after;
    }
}

static __attribute__((noinline)) TARGET void NAMED(evolve)(const hl_rule *rule, const Rows *alive, int count, Rows *next) {
    if (KIND(rule) == HL_LIFE) NAMED(evolve_as)(rule, HL_LIFE, alive, count, next);
    else if (KIND(rule) == HL_LOOKUP) NAMED(evolve_as)(rule, HL_LOOKUP, alive, count, next);
    else NAMED(evolve_as)(rule, HL_TOTALISTIC, alive, count, next);
}

INLINE hl_changes NAMED(fade_bands)(const hl_rule *rule, int last_state, int depth, const uint64_t *const strips[3],
                                    const uint64_t *open, uint64_t bands, int generations, uint64_t *restrict out) {
    Rows bits[8][MOST_VECTORS], alive[MOST_VECTORS + 1], fading[MOST_VECTORS], next[MOST_VECTORS];
    hl_changes changes = {0, 0, 0};
    for (bands = NAMED(padded)(bands); bands;) {
        const uint64_t past = bands + (bands & -bands);
        const int top = HL_STRIDE * __builtin_ctzll(bands), bottom = HL_STRIDE * __builtin_ctzll(past);
        const int first = top - HL_STRIDE, count = (bottom + HL_STRIDE - first) / LANES;
        bands &= past;
        for (int i = 0; i < count; i++) {
            Rows higher = {0};
            for (int bit = 0; bit < depth; bit++) {
                bits[bit][i] = NAMED(with_margins)(strips, (bit + 1) * HL_PLANE_WORDS + first + i * LANES);
                if (bit) higher |= bits[bit][i];
            }
            fading[i] = higher, alive[i] = bits[0][i] & ~higher;
        }
        alive[count] = (Rows){0};

        /* The bits are a counter. A cell that does not live counts up, and wraps after the last state. */
        for (int done = 0; done < generations; done++) {
            NAMED(evolve)(rule, alive, count, next);
            for (int i = 0; i < count; i++) {
                Rows lives = next[i] & ~fading[i];
                if (open) lives &= NAMED(load)(open, first + i * LANES);
                Rows ages = (alive[i] | fading[i]) & ~lives, ends = ages, carry = ages;
                for (int bit = 0; bit < depth; bit++) ends &= bits[bit][i] | (uint64_t)((last_state >> bit & 1) - 1ll);
                for (int bit = 0; bit < depth; bit++) {
                    Rows was = bits[bit][i];
                    bits[bit][i] = (was ^ carry) & ~ends, carry &= was;
                }
                bits[0][i] |= alive[i] = lives, fading[i] = ages & ~ends;
            }
        }

        for (int y = top; y < bottom; y += LANES) {
            Rows occupied = {0}, changed = {0};
            for (int bit = 0; bit < depth; bit++) {
                Rows new = NAMED(load)(bits[bit], y - first);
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
