/* Hashing a buffer on a second thread, while it is still being filled and while it is being used.
 */
#pragma once

#include "lib/base/digest.h"

struct hasher;

/* A confined program needs CALLS_THREAD. Where it can have no thread, the end does the work. */
struct hasher *hasher_begin(void);
/* The first length bytes are final. It is the same buffer each time, and lasts until the end. */
void hasher_advance(struct hasher *hasher, const void *bytes, size_t length);
/* Frees hasher. */
struct digest hasher_end(struct hasher *hasher);
