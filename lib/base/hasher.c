#include "lib/base/hasher.h"

#include "lib/base/memory.h"

static void hash_piece(struct task task)
{
	struct hasher *hasher = task.subject;

	if (!hasher->hash)
		hasher->hash = sha256_begin();
	sha256_add(hasher->hash, task.bytes, task.length);
}

struct hasher *hasher_begin(unsigned int backlog)
{
	struct hasher *hasher = allocate(1, sizeof(*hasher));

	hasher->worker = worker_begin(backlog);
	return hasher;
}

void hasher_add(struct hasher *hasher, const void *bytes, size_t length)
{
	worker_add(hasher->worker, (struct task){ hash_piece, hasher, bytes, length });
}

struct digest hasher_end(struct hasher *hasher)
{
	worker_end(hasher->worker);
	struct digest digest = digest_finish(hasher->hash ? hasher->hash : sha256_begin());

	release(hasher);
	return digest;
}
