/* SHA-256 digests as they appear in records: 64 lower-case hexadecimal digits. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/sha256.h"

enum { DIGEST_DIGITS = 2 * SHA256_SIZE };

struct digest {
	char text[DIGEST_DIGITS + 1];
};

/* Whether text is one, in either letter case. */
bool digest_is_valid(const char *text);
/* Frees hash. */
struct digest digest_finish(struct sha256 *hash);
struct digest digest_bytes(const void *bytes, size_t length);
/* Hashes from the descriptor's position to its end. Leaves the cause of a failure in errno. */
bool digest_descriptor(int descriptor, struct digest *digest, int64_t *size);
/* The same for a regular file, not reached through a final link. */
bool digest_file(int folder, const char *name, struct digest *digest, int64_t *size);
