#include "lib/base/sha256.h"

#include <md5.h>
#include <sha2.h>
#include <stdlib.h>

#include "lib/base/memory.h"

struct sha256 {
	SHA2_CTX context;
};

struct sha256 *sha256_begin(void)
{
	struct sha256 *hash = allocate(1, sizeof(*hash));

	SHA256Init(&hash->context);
	return hash;
}

void sha256_add(struct sha256 *hash, const void *bytes, size_t length)
{
	SHA256Update(&hash->context, bytes, length);
}

void sha256_end(struct sha256 *hash, uint8_t sum[SHA256_SIZE])
{
	SHA256Final(sum, &hash->context);
	release(hash);
}

void md5_sum(const void *bytes, size_t length, uint8_t sum[MD5_SIZE])
{
	MD5_CTX context;

	MD5Init(&context);
	MD5Update(&context, bytes, length);
	MD5Final(sum, &context);
}
