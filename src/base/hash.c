#include "base/hash.h"

#include <stdbool.h>
#include <string.h>

#include "base/numbers.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are copied to and from bytes as they are");

enum { BLOCK_BYTES = 128, ROUNDS = 12 };

static const uint64_t initial_state[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                          0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                          0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

static const uint8_t schedule[10][16] = {
    {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, {14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3},
    {11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4}, {7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8},
    {9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13}, {2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9},
    {12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11}, {13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10},
    {6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5}, {10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0}};

static inline uint64_t rotate_right(uint64_t word, int bits) {
    return word >> bits | word << (64 - bits);
}

static inline __attribute__((always_inline)) void mix(uint64_t work[16], int a, int b, int c, int d, uint64_t first,
                                                      uint64_t second) {
    work[a] += work[b] + first;
    work[d] = rotate_right(work[d] ^ work[a], 32);
    work[c] += work[d];
    work[b] = rotate_right(work[b] ^ work[c], 24);
    work[a] += work[b] + second;
    work[d] = rotate_right(work[d] ^ work[a], 16);
    work[c] += work[d];
    work[b] = rotate_right(work[b] ^ work[c], 63);
}

/* `size` bytes of the block are input, and the rest is padding. */
static void compress(gantry_hash *hash, const uint8_t block[BLOCK_BYTES], size_t size, bool is_last) {
    uint64_t words[16], work[16];
    memcpy(words, block, sizeof words);
    memcpy(work, hash->state, sizeof hash->state);
    memcpy(work + 8, initial_state, sizeof initial_state);
    hash->compressed_bytes += size;
    work[12] ^= hash->compressed_bytes;
    if (is_last) work[14] = ~work[14];

        /* Unrolled, the schedule folds into constant offsets. Hashing is most of the cost of a cache hit. */
#pragma GCC unroll 12
    for (int round = 0; round < ROUNDS; round++) {
        const uint8_t *order = schedule[round % 10];
        mix(work, 0, 4, 8, 12, words[order[0]], words[order[1]]);
        mix(work, 1, 5, 9, 13, words[order[2]], words[order[3]]);
        mix(work, 2, 6, 10, 14, words[order[4]], words[order[5]]);
        mix(work, 3, 7, 11, 15, words[order[6]], words[order[7]]);
        mix(work, 0, 5, 10, 15, words[order[8]], words[order[9]]);
        mix(work, 1, 6, 11, 12, words[order[10]], words[order[11]]);
        mix(work, 2, 7, 8, 13, words[order[12]], words[order[13]]);
        mix(work, 3, 4, 9, 14, words[order[14]], words[order[15]]);
    }
    for (int i = 0; i < 8; i++) hash->state[i] ^= work[i] ^ work[i + 8];
}

void gantry_hash_begin(gantry_hash *hash) {
    *hash = (gantry_hash){0};
    memcpy(hash->state, initial_state, sizeof initial_state);
    hash->state[0] ^= 0x01010000 | GANTRY_DIGEST_BYTES; /* sequential mode, no key */
}

/* A full block waits for more input, because the last block is compressed differently. */
void gantry_hash_add(gantry_hash *hash, const void *data, size_t size) {
    const uint8_t *bytes = data;
    while (size > 0) {
        if (hash->pending_bytes == BLOCK_BYTES) {
            compress(hash, hash->pending, BLOCK_BYTES, false);
            hash->pending_bytes = 0;
            for (; size > BLOCK_BYTES; bytes += BLOCK_BYTES, size -= BLOCK_BYTES)
                compress(hash, bytes, BLOCK_BYTES, false);
        }
        size_t step = (size_t)gantry_min(size, BLOCK_BYTES - hash->pending_bytes);
        memcpy(hash->pending + hash->pending_bytes, bytes, step);
        hash->pending_bytes += step;
        bytes += step;
        size -= step;
    }
}

void gantry_hash_add_number(gantry_hash *hash, uint64_t number) {
    gantry_hash_add(hash, &number, sizeof number);
}

void gantry_hash_add_field(gantry_hash *hash, const void *data, size_t size) {
    gantry_hash_add_number(hash, size);
    gantry_hash_add(hash, data, size);
}

void gantry_hash_add_text(gantry_hash *hash, const char *text) {
    gantry_hash_add_field(hash, text, text ? strlen(text) + 1 : 0);
}

void gantry_hash_add_list(gantry_hash *hash, const char *const *list) {
    for (; list && *list; list++) gantry_hash_add_text(hash, *list);
    gantry_hash_add_text(hash, NULL);
}

gantry_digest gantry_hash_finish(gantry_hash *hash) {
    memset(hash->pending + hash->pending_bytes, 0, BLOCK_BYTES - hash->pending_bytes);
    compress(hash, hash->pending, hash->pending_bytes, true);
    gantry_digest digest;
    memcpy(digest.bytes, hash->state, sizeof digest.bytes);
    return digest;
}

gantry_digest gantry_digest_of(const void *data, size_t size) {
    gantry_hash hash;
    gantry_hash_begin(&hash);
    gantry_hash_add(&hash, data, size);
    return gantry_hash_finish(&hash);
}

void gantry_digest_format(const gantry_digest *digest, char text[GANTRY_DIGEST_TEXT_BYTES]) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < GANTRY_DIGEST_BYTES; i++) {
        *text++ = digits[digest->bytes[i] >> 4];
        *text++ = digits[digest->bytes[i] & 15];
    }
    *text = '\0';
}

bool gantry_digest_is_at_end(const char *data, size_t size) {
    gantry_digest digest = gantry_digest_of(data, size - sizeof digest);
    return memcmp(&digest, data + size - sizeof digest, sizeof digest) == 0;
}
