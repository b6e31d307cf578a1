#include "lib/base/hasher.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>

#include "lib/base/memory.h"

struct hasher {
	struct sha256 *hash;
	pthread_t thread;
	bool has_thread;
	sem_t news;
	const char *_Atomic bytes;
	atomic_size_t length;
	atomic_bool whole;
};

static void *follow(void *context)
{
	struct hasher *hasher = context;

	for (size_t done = 0;; sem_wait(&hasher->news)) {
		bool whole = hasher->whole;
		size_t length = hasher->length;

		if (length > done)
			sha256_add(hasher->hash, hasher->bytes + done, length - done);
		done = length;
		if (whole)
			return NULL;
	}
}

struct hasher *hasher_begin(void)
{
	struct hasher *hasher = allocate(1, sizeof(*hasher));
	sigset_t all, before;

	hasher->hash = sha256_begin();
	sem_init(&hasher->news, false, 0);
	/* Signals are for the first thread, whose calls they are to interrupt. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	hasher->has_thread = pthread_create(&hasher->thread, NULL, follow, hasher) == 0;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return hasher;
}

void hasher_advance(struct hasher *hasher, const void *bytes, size_t length)
{
	hasher->bytes = bytes;
	hasher->length = length;
	sem_post(&hasher->news);
}

struct digest hasher_end(struct hasher *hasher)
{
	hasher->whole = true;
	sem_post(&hasher->news);
	if (hasher->has_thread)
		pthread_join(hasher->thread, NULL);
	else
		follow(hasher);
	struct digest digest = digest_finish(hasher->hash);

	release(hasher);
	return digest;
}
