#include "lib/base/digest.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/file.h"

struct digest digest_finish(struct sha256 *hash)
{
	static const char digits[] = "0123456789abcdef";
	struct digest digest = { "" };
	uint8_t sum[SHA256_SIZE];

	sha256_end(hash, sum);
	for (size_t i = 0; i < sizeof(sum); i++) {
		digest.text[2 * i] = digits[sum[i] >> 4];
		digest.text[2 * i + 1] = digits[sum[i] & 15];
	}
	return digest;
}

struct digest digest_bytes(const void *bytes, size_t length)
{
	struct sha256 *hash = sha256_begin();

	sha256_add(hash, bytes, length);
	return digest_finish(hash);
}

bool digest_descriptor(int descriptor, struct digest *digest, int64_t *size)
{
	static char block[65536];
	struct sha256 *hash = sha256_begin();
	ssize_t length;

	*size = 0;
	while ((length = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof(block)))) > 0) {
		sha256_add(hash, block, (size_t)length);
		*size += length;
	}
	*digest = digest_finish(hash);
	return length == 0;
}

bool digest_file(int folder, const char *name, struct digest *digest, int64_t *size)
{
	int descriptor = open_regular(folder, name);

	if (descriptor < 0)
		return false;
	bool hashed = digest_descriptor(descriptor, digest, size);

	close(descriptor);
	return hashed;
}

bool digest_is_valid(const char *text)
{
	return strlen(text) == DIGEST_DIGITS && !text[strspn(text, "0123456789abcdefABCDEF")];
}
