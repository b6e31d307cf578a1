#include "launch/relay/flow.h"

#include <errno.h>
#include <unistd.h>

struct pollfd flow_wish(const struct flow *flow)
{
	if (flow->ended)
		return (struct pollfd){ -1, 0, 0 };
	return flow->start < flow->end ? (struct pollfd){ flow->to, POLLOUT, 0 } :
					 (struct pollfd){ flow->from, POLLIN, 0 };
}

size_t flow_move(struct flow *flow)
{
	size_t waiting = flow->end - flow->start;
	ssize_t moved = waiting ? write(flow->to, flow->bytes + flow->start,
				      flow->most && waiting > flow->most ? flow->most : waiting) :
				  read(flow->from, flow->bytes, sizeof(flow->bytes));

	if (moved <= 0) {
		flow->ended = moved == 0 || (errno != EAGAIN && errno != EINTR);
		return 0;
	}
	if (waiting) {
		flow->start += (size_t)moved;
		return 0;
	}
	flow->start = 0;
	return flow->end = (size_t)moved;
}
