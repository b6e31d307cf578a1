/* Joining each connection to a listener with a new one elsewhere. It never looks at the bytes. */
#pragma once

#include <stddef.h>

/* Further connections wait in the listener's queue. */
enum { LINK_LIMIT = 256 };

struct relay {
	const int *listeners;
	size_t count;
	/* A new, connected socket for a client of that listener; or -1. */
	int (*reach)(size_t listener);
	/* Once this is readable, the relay ends with its last connection. */
	int until;
};

void relay_serve(const struct relay *relay);
