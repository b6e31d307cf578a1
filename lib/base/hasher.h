/* Hashing in a worker, while the first thread makes and uses the bytes. */
#pragma once

#include "lib/base/digest.h"
#include "lib/base/worker.h"

struct hasher {
	struct worker *worker; /* it may be given other tasks too */
	struct sha256 *hash;
};

/* The backlog is the worker's. */
struct hasher *hasher_begin(unsigned int backlog);
/* The bytes must stay as they are until that many more have been added, or the end. */
void hasher_add(struct hasher *hasher, const void *bytes, size_t length);
/* Frees hasher. */
struct digest hasher_end(struct hasher *hasher);
