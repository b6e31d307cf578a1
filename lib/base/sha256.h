/* The hashes themselves, from libgcrypt or from libmd. Most callers want digest.h. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SHA256_SIZE = 32, MD5_SIZE = 16 };

struct sha256;

struct sha256 *sha256_begin(void);
void sha256_add(struct sha256 *hash, const void *bytes, size_t length);
/* Frees hash. */
void sha256_end(struct sha256 *hash, uint8_t sum[SHA256_SIZE]);

/* Only for comparing a file with dpkg's list. No record depends on it. */
void md5_sum(const void *bytes, size_t length, uint8_t sum[MD5_SIZE]);
