/* libgcrypt uses a processor's SHA instructions, and without those its vector instructions. */
#include "lib/base/sha256.h"

#include <gcrypt.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/memory.h"

struct sha256 {
	gcry_md_hd_t handle;
};

struct sha256 *sha256_begin(void)
{
	struct sha256 *hash = allocate(1, sizeof(*hash));

	if (!gcry_check_version(NULL) || gcry_md_open(&hash->handle, GCRY_MD_SHA256, 0))
		die(EXIT_SYSTEM, "system", "libgcrypt cannot compute SHA-256");
	return hash;
}

void sha256_add(struct sha256 *hash, const void *bytes, size_t length)
{
	gcry_md_write(hash->handle, bytes, length);
}

void sha256_end(struct sha256 *hash, uint8_t sum[SHA256_SIZE])
{
	memcpy(sum, gcry_md_read(hash->handle, GCRY_MD_SHA256), SHA256_SIZE);
	gcry_md_close(hash->handle);
	release(hash);
}

/* A host in FIPS mode refuses it. The sum is then zero, and matches no file. */
void md5_sum(const void *bytes, size_t length, uint8_t sum[MD5_SIZE])
{
	memset(sum, 0, MD5_SIZE);
	gcry_check_version(NULL);
	gcry_md_hash_buffers(
	    GCRY_MD_MD5, 0, sum, &(gcry_buffer_t){ .len = length, .data = (void *)bytes }, 1);
}
