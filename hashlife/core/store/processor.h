/* What the core needs from the processor, and Cython cannot say. */
#ifndef HASHLIFE_PROCESSOR_H
#define HASHLIFE_PROCESSOR_H

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define hl_prefetch(address) __builtin_prefetch(address)
#define hl_lowest_bit(bits) __builtin_ctzll(bits)
#define hl_highest_bit(bits) (63 - __builtin_clzll(bits))

/* For words that threads share. Whoever observes a value sees all that was written before it was
   published. On x86-64 these are plain loads and stores. */
#define hl_observe(word) __atomic_load_n(word, __ATOMIC_ACQUIRE)
#define hl_publish(word, value) __atomic_store_n(word, value, __ATOMIC_RELEASE)
#define hl_take_if_zero(word, value) __sync_val_compare_and_swap(word, 0, value)
#define hl_count_up(word, value) __atomic_fetch_add(word, value, __ATOMIC_RELAXED)
#ifdef __SANITIZE_THREAD__ /* It does not follow fences, and there each byte is observed instead. */
#define hl_order_loads()
#else
#define hl_order_loads() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#endif
typedef uint64_t __attribute__((may_alias)) hl_any_word;

/* A load that the compiler does not merge with its neighbour. One load of two fresh stores stalls. */
#define hl_load_apart(word) __atomic_load_n(word, __ATOMIC_RELAXED)

/* The set bits in up to 16 words. The builtin is a library call on baseline x86-64. */
static inline uint64_t hl_count_bits(const void *words, int count) {
    uint64_t bytes = 0;
#pragma GCC unroll 1
    for (int i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, (const char *)words + 8 * i, 8);
        bits -= (bits >> 1) & 0x5555555555555555;
        bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333);
        bytes += (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F;
    }
    return (((bytes & 0x00FF00FF00FF00FF) + ((bytes >> 8) & 0x00FF00FF00FF00FF)) * 0x0001000100010001) >> 48;
}

/* Hash two words: the halves of their 128-bit product, folded together. The constants are
   digits of pi and e, there to keep the factors of sparse words far from zero. */
static inline uint64_t hl_mix(uint64_t a, uint64_t b) {
    a ^= 0x243F6A8885A308D3, b ^= 0xB7E151628AED2A6B;
    return a * b ^ (uint64_t)((__uint128_t)a * b >> 64);
}

/* Bit i of the answer says whether byte i of the 16 equals `wanted`. Each byte may be observed
   sooner or later than the others. */
static inline uint32_t hl_match_bytes(const uint8_t *bytes, uint8_t wanted) {
#if defined(__SANITIZE_THREAD__) /* It does not know that a vector's bytes are each read whole. */
    uint32_t bits = 0;
    for (int i = 0; i < 12; i++) bits |= (hl_observe(bytes + i) == wanted) << i;
    return bits;
#elif defined(__SSE2__)
    __m128i all = _mm_loadu_si128((const __m128i *)bytes);
    return _mm_movemask_epi8(_mm_cmpeq_epi8(all, _mm_set1_epi32(wanted * 0x01010101u)));
#else
    typedef uint8_t bytes16 __attribute__((vector_size(16)));
    typedef uint64_t words2 __attribute__((vector_size(16)));
    bytes16 all;
    memcpy(&all, bytes, 16);
    words2 bits = (words2)(all == wanted) & 0x8040201008040201;
    return (bits[0] * 0x0101010101010101) >> 56 | (bits[1] * 0x0101010101010101) >> 56 << 8;
#endif
}

#endif
