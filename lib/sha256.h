/* The hash itself, from nettle or from libmd. Most callers want digest.h. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SHA256_SIZE = 32 };

struct sha256;

struct sha256 *sha256_begin(void);
void sha256_add(struct sha256 *hash, const void *bytes, size_t length);
/* Frees hash. */
void sha256_end(struct sha256 *hash, uint8_t sum[SHA256_SIZE]);
