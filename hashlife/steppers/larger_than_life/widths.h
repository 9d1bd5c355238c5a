/* Between bytes and sums of 2 or 4 bytes, which compilers do badly if left to themselves. */

/* The running sums of 16 weights, which add up within a byte, on top of a total in every lane. */
#if LANES > 2
typedef __m256i NAMED(total);

INLINE void NAMED(sum_16)(const uint8_t *weights, int size, __m256i *total, void *out) {
    __m128i sums = _mm_loadu_si128((const __m128i *)weights);
    sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 1));
    sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 2));
    sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 4));
    sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 8));
    const __m128i last = _mm_srli_si128(sums, 15);
    if (size == 2) {
        _mm256_storeu_si256(out, _mm256_add_epi16(*total, _mm256_cvtepu8_epi16(sums)));
        *total = _mm256_add_epi16(*total, _mm256_broadcastw_epi16(last));
    } else {
        _mm256_storeu_si256(out, _mm256_add_epi32(*total, _mm256_cvtepu8_epi32(sums)));
        _mm256_storeu_si256((__m256i *)out + 1, _mm256_add_epi32(*total, _mm256_cvtepu8_epi32(_mm_srli_si128(sums, 8))));
        *total = _mm256_add_epi32(*total, _mm256_broadcastd_epi32(last));
    }
}
#else
typedef uint32_t NAMED(total);

INLINE void NAMED(sum_16)(const uint8_t *weights, int size, uint32_t *total, void *out) {
    uint64_t words[2];
    uint8_t sums[16];
    memcpy(words, weights, 16);
    words[0] *= 0x0101010101010101;
    words[1] = (words[1] + (words[0] >> 56)) * 0x0101010101010101;
    memcpy(sums, words, 16);
    for (int i = 0; size == 2 && i < 16; i++) ((uint16_t *)out)[i] = *total + sums[i];
    for (int i = 0; size == 4 && i < 16; i++) ((uint32_t *)out)[i] = *total + sums[i];
    *total += words[1] >> 56;
}
#endif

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
