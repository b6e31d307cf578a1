/* Bytes on their way from one descriptor to another, moved as poll() allows. */
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>

enum { FLOW_BLOCK = 32768 };

struct flow {
	int from, to;
	size_t most; /* to a write: PIPE_BUF where that could block, else 0 */
	bool ended;  /* at the end of the input, or when the output takes no more */
	size_t start, end;
	char bytes[FLOW_BLOCK];
};

/* The one thing that it is waiting for. The descriptor is -1 once it has ended. */
struct pollfd flow_wish(const struct flow *flow);
/* Call it when that has come. Returns how many new bytes it has read, if it read. */
size_t flow_move(struct flow *flow);
