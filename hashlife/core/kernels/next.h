/* One generation of a vector of rows. Each row of 64 cells is one lane, so every instruction works
 * on all the cells of several rows. Life and totalistic rules count neighbours with adders made of
 * bitwise operations, and any other rule looks its cells up.
 */

INLINE Rows NAMED(load)(const void *rows, int first) {
    Rows loaded;
    memcpy(&loaded, (const uint64_t *)rows + first, sizeof loaded);
    return loaded;
}

/* Return the rows of two vectors end to end, from row n on. Only the n that callers use work. */
INLINE Rows NAMED(join)(Rows first, Rows second, int n) {
#if LANES == 8 && defined(HL_EMULATE)
    return NAMED(load)((Rows[]){first, second}, n);
#elif LANES == 8
#define FROM(n) case n: return (Rows)_mm512_alignr_epi64((__m512i)second, (__m512i)first, n)
    switch (n) { FROM(1); FROM(2); FROM(4); FROM(6); default: FROM(7); }
#elif LANES == 4
    __m256i from_2 = _mm256_permute2x128_si256((__m256i)first, (__m256i)second, 0x21);
    if (n == 1) return (Rows)_mm256_alignr_epi8(from_2, (__m256i)first, 8);
    return (Rows)(n == 2 ? from_2 : _mm256_alignr_epi8((__m256i)second, from_2, 8));
#else
    return n ? (Rows){first[1], second[0]} : first;
#endif
}

#undef IS_EMPTY
#if LANES == 8
#define IS_EMPTY(a) !_mm512_test_epi64_mask((__m512i)(a), (__m512i)(a))
#else
#define IS_EMPTY(a) !((a)[0] | (a)[1] | (a)[LANES - 2] | (a)[LANES - 1])
#endif

/* LOGIC applies a function of three vectors. AVX-512 has one instruction for any such function,
   named by its truth table. It overwrites its first operand, so that is one not needed again. */
#undef LOGIC
#if LANES == 8
#define LOGIC(f, a, b, c) \
    (Rows) _mm512_ternarylogic_epi64((__m512i)(a), (__m512i)(b), (__m512i)(c), f(0xF0, 0xCC, 0xAA) & 0xFF)
#else
#define LOGIC(f, a, b, c) f((a), (b), (c))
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

/* Byte shuffles look up one cell of every byte at once, so the eight columns take turns. This
   moves the west neighbour of that column to bit `to` of its byte. */
INLINE Rows NAMED(window)(Rows rows, int column, int to) {
    return column > to ? rows >> (column - 1 - to) : rows << (to + 1 - column);
}

#define EACH_BYTE(byte) ((Rows){0} + (uint64_t)((byte) * 0x0101010101010101ull))
#define POWERS_OF_2 ((Rows){0} + 0x8040201008040201)

/* Add that column's next state to `next`, which has the columns before it. */
INLINE Rows NAMED(look_up)(const uint8_t *next_states, Rows above, Rows cells, Rows below, int column, Rows next) {
    Rows upper = NAMED(window)(above, column, 0), middle = NAMED(window)(cells, column, 3);
    Rows lower = NAMED(window)(below, column, 0);
#if LANES == 8
#ifdef VBMI /* Its shuffle takes all 64 bytes, and ignores the top two bits of an index. */
    __m512i index = (__m512i)LOGIC(CHOOSE, middle, upper, EACH_BYTE(7));
    __m512i entry = _mm512_permutexvar_epi8(index, _mm512_loadu_si512(next_states));
    __m512i bit = _mm512_permutexvar_epi8((__m512i)lower, (__m512i)POWERS_OF_2);
#else /* The other shuffles take 16 bytes, so the centre and the east cell choose among four. */
    __m512i index = (__m512i)((upper & EACH_BYTE(7)) | (middle & EACH_BYTE(8))), quarters[4];
    for (int i = 0; i < 4; i++) quarters[i] = _mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)next_states + i));
    uint64_t centre = _mm512_test_epi8_mask((__m512i)middle, (__m512i)EACH_BYTE(16));
    __m512i entry = _mm512_mask_blend_epi8(
        _mm512_test_epi8_mask((__m512i)middle, (__m512i)EACH_BYTE(32)),
        _mm512_mask_shuffle_epi8(_mm512_shuffle_epi8(quarters[0], index), centre, quarters[1], index),
        _mm512_mask_shuffle_epi8(_mm512_shuffle_epi8(quarters[2], index), centre, quarters[3], index));
    __m512i bit = _mm512_shuffle_epi8((__m512i)POWERS_OF_2, (__m512i)(lower & EACH_BYTE(7)));
#endif
    __m512i born = (__m512i)EACH_BYTE(1ull << column);
    return (Rows)_mm512_mask_add_epi8((__m512i)next, _mm512_test_epi8_mask(entry, bit), (__m512i)next, born);
#elif LANES == 4
    __m256i index = (__m256i)((upper & EACH_BYTE(7)) | (middle & EACH_BYTE(8))), quarters[4];
    for (int i = 0; i < 4; i++) {
        __m128i quarter = _mm_loadu_si128((const __m128i *)next_states + i);
        quarters[i] = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(quarter), index);
    }
    __m256i centre = (__m256i)NAMED(window)(cells, column, 6), east = (__m256i)NAMED(window)(cells, column, 5);
    __m256i entry = _mm256_blendv_epi8(_mm256_blendv_epi8(quarters[0], quarters[1], centre),
                                       _mm256_blendv_epi8(quarters[2], quarters[3], centre), east);
    __m256i bit = _mm256_shuffle_epi8((__m256i)POWERS_OF_2, (__m256i)(lower & EACH_BYTE(7)));
    /* An average with all ones or all zeros shifts that bit in at the top. */
    return (Rows)_mm256_avg_epu8((__m256i)next, _mm256_cmpeq_epi8(entry & bit, bit));
#else
    typedef uint8_t Bytes __attribute__((vector_size(16)));
    Bytes index = (Bytes)((upper & EACH_BYTE(7)) | (middle & EACH_BYTE(56))), bit = (Bytes)(lower & EACH_BYTE(7));
#if defined(__aarch64__) && !defined(HL_EMULATE)
    Bytes alive = (Bytes)vqtbl4q_u8(vld1q_u8_x4(next_states), (uint8x16_t)index) >> bit;
#else
    Bytes alive;
    for (int i = 0; i < 16; i++) alive[i] = next_states[index[i]] >> bit[i];
#endif
    return next | ((Rows)alive & EACH_BYTE(1)) << column;
#endif
}

/* With no byte shuffles, a lookup is so long that a call costs nothing, and copies slow the build. */
#if LANES == 2 && !defined(__aarch64__)
static __attribute__((noinline))
#else
INLINE
#endif
Rows NAMED(next_by_lookup)(const hl_rule *rule, Rows above, Rows cells, Rows below) {
    Rows next = {0};
#pragma GCC unroll 8
    for (int column = 0; column < 8; column++) {
        next = NAMED(look_up)(rule->next_states, above, cells, below, column, next);
    }
    return next;
}

/* VBMI speeds up only lookups, so that instance is given no other kind of rule. */
#undef KIND
#ifdef VBMI
#define KIND(rule) HL_LOOKUP
#else
#define KIND(rule) (rule)->kind
#endif

/* The next state under a totalistic rule, with ones + 2 * (twos + more_twos) + 4 * fours neighbours. */
INLINE Rows NAMED(next_by_count)(const hl_rule *rule, Rows cells, Rows ones, Rows twos, Rows more_twos, Rows fours) {
    Rows more_fours = twos & more_twos;

#if LANES == 8
#define NEXT(n) LOGIC(FLIP_IF_BOTH, (Rows){0} + rule->born[n], cells, (Rows){0} + rule->differs[n])
#define NEXT_OF_2(n) LOGIC(CHOOSE, NEXT(n), NEXT(n + 1), ones)
#define NEXT_OF_4(n) LOGIC(CHOOSE, NEXT_OF_2(n), NEXT_OF_2(n + 2), twos ^ more_twos)
    Rows under_8 = LOGIC(CHOOSE, NEXT_OF_4(0), NEXT_OF_4(4), fours ^ more_fours);
    return LOGIC(CHOOSE, under_8, NEXT(8), fours & more_fours);
#else
    /* The next state is a polynomial in the bits of the count. Each coefficient is one of these four,
       so the rule chooses it by a load, for which the processor has room, and needs no logic. */
    const Rows choices[4] = {{0}, ~cells, cells, ~(Rows){0}};
#define TERM(n) choices[rule->terms[n]]
#define TERMS_2(n) (TERM(n) ^ (ones & TERM(n + 1)))
#define TERMS_4(n) (TERMS_2(n) ^ ((twos ^ more_twos) & TERMS_2(n + 2)))
    return TERMS_4(0) ^ (fours & more_fours & TERM(8)) ^ ((fours ^ more_fours) & TERMS_4(4));
#endif
}

/* Return the next state of the rows `cells`. */
INLINE Rows NAMED(next)(const hl_rule *rule, int kind, Rows above, Rows cells, Rows below) {
    if (kind == HL_LIFE) return NAMED(next_in_life)(above, cells, below);
    if (kind == HL_LOOKUP) return NAMED(next_by_lookup)(rule, above, cells, below);

    /* Add up each column of three, then the columns on either side and the two cells between. */
    Rows one_between = above ^ below, two_between = above & below, twos, fours;
    Rows low = one_between ^ cells, high = LOGIC(CARRY, below, above, cells);
    Rows ones = NAMED(add)(low << 1, low >> 1, one_between, &twos);
    Rows more_twos = NAMED(add)(high << 1, high >> 1, two_between, &fours);
    return NAMED(next_by_count)(rule, cells, ones, twos, more_twos, fours);
}
