/* BLAKE2b with a 256-bit digest (RFC 7693), for cache keys and checksums. */
#ifndef GANTRY_BASE_HASH_H
#define GANTRY_BASE_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { GANTRY_DIGEST_BYTES = 32, GANTRY_DIGEST_TEXT_BYTES = 2 * GANTRY_DIGEST_BYTES + 1 };

typedef struct gantry_digest {
    uint8_t bytes[GANTRY_DIGEST_BYTES];
} gantry_digest;

typedef struct gantry_hash {
    uint64_t state[8];
    uint64_t compressed_bytes;
    size_t pending_bytes;
    uint8_t pending[128];
} gantry_hash;

void gantry_hash_begin(gantry_hash *hash);
void gantry_hash_add(gantry_hash *hash, const void *data, size_t size);

/* These add a value together with its length, so that no two sequences of values give the same bytes. NULL text
 * differs from empty text. */
void gantry_hash_add_number(gantry_hash *hash, uint64_t number);
void gantry_hash_add_field(gantry_hash *hash, const void *data, size_t size);
void gantry_hash_add_text(gantry_hash *hash, const char *text);
void gantry_hash_add_list(gantry_hash *hash, const char *const *list); /* it ends with NULL, or is NULL */

/* The hash must be begun again before any further use. */
gantry_digest gantry_hash_finish(gantry_hash *hash);

gantry_digest gantry_digest_of(const void *data, size_t size);

/* Whether the bytes end with the digest of all those before it. There are at least as many as a digest has. */
bool gantry_digest_is_at_end(const char *data, size_t size);

/* Lower-case hexadecimal. */
void gantry_digest_format(const gantry_digest *digest, char text[GANTRY_DIGEST_TEXT_BYTES]);

#endif
