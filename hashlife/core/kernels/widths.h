/* Between bytes and sums of 2 or 4 bytes, which compilers do badly if left to themselves. */

/* As many of the bytes as fill a vector. */
INLINE Rows NAMED(widened)(const uint64_t bytes[4], int size) {
#if LANES == 8
    return (Rows)(size == 2 ? _mm512_cvtepu8_epi16(_mm256_set_epi64x(bytes[3], bytes[2], bytes[1], bytes[0]))
                            : _mm512_cvtepu8_epi32(_mm_set_epi64x(bytes[1], bytes[0])));
#elif LANES == 4
    const __m128i all = _mm_set_epi64x(bytes[1], bytes[0]);
    return (Rows)(size == 2 ? _mm256_cvtepu8_epi16(all) : _mm256_cvtepu8_epi32(all));
#else
    const int half = 32 / size * 2;
    Rows rows = (Rows){bytes[0], bytes[0] >> half} & ((1ull << half) - 1);
    if (size == 4) return (rows | rows << 24) & 0x000000FF000000FF;
    rows = (rows | rows << 16) & 0x0000FFFF0000FFFF;
    return (rows | rows << 8) & 0x00FF00FF00FF00FF;
#endif
}

/* Each word in the place of eight sums. */
INLINE Rows NAMED(repeated)(const uint64_t words[4], int size) {
    Rows rows;
    for (int i = 0; i < LANES; i++) rows[i] = words[i / size];
    return rows;
}

/* 32 sums, or 16 in the narrowest vectors, which are all ones or all zeros. */
INLINE void NAMED(narrow)(const Rows *sums, int size, void *bytes) {
#if LANES == 8
    _mm256_storeu_si256(bytes, size == 2 ? _mm512_cvtepi16_epi8((__m512i)sums[0])
                                         : _mm256_set_m128i(_mm512_cvtepi32_epi8((__m512i)sums[1]),
                                                            _mm512_cvtepi32_epi8((__m512i)sums[0])));
#elif LANES == 4
    const __m256i *all = (const __m256i *)sums, low = _mm256_packs_epi16(all[0], all[1]);
    _mm256_storeu_si256(bytes, size == 2 ? _mm256_permute4x64_epi64(low, 0xD8)
                                         : _mm256_permutevar8x32_epi32(_mm256_packs_epi16(low, _mm256_packs_epi16(all[2], all[3])),
                                                                       _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
#else
    for (int i = 0; i < 16; i++) ((uint8_t *)bytes)[i] = ((const uint8_t *)sums)[i * size];
#endif
}
