#include "lib/base/sha256.h"

#include <nettle/md5.h>
#include <nettle/sha2.h>
#include <stdlib.h>

#include "lib/base/memory.h"

struct sha256 {
	struct sha256_ctx context;
};

struct sha256 *sha256_begin(void)
{
	struct sha256 *hash = allocate(1, sizeof(*hash));

	sha256_init(&hash->context);
	return hash;
}

void sha256_add(struct sha256 *hash, const void *bytes, size_t length)
{
	sha256_update(&hash->context, length, bytes);
}

void sha256_end(struct sha256 *hash, uint8_t sum[SHA256_SIZE])
{
	sha256_digest(&hash->context, SHA256_SIZE, sum);
	release(hash);
}

void md5_sum(const void *bytes, size_t length, uint8_t sum[MD5_SIZE])
{
	struct md5_ctx context;

	md5_init(&context);
	md5_update(&context, length, bytes);
	md5_digest(&context, MD5_SIZE, sum);
}
