#include "launch/relay/relay.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "launch/relay/flow.h"
#include "lib/base/clock.h"
#include "lib/base/memory.h"

struct link {
	struct flow ways[2];
};

static struct link *links[LINK_LIMIT];
static size_t link_count;

static void admit(const struct relay *relay, size_t listener)
{
	int near = accept4(relay->listeners[listener], NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
	int far = near < 0 ? -1 : relay->reach(listener);

	if (near >= 0 && far < 0) {
		/* A reset, the nearest thing to the refusal that we met. */
		setsockopt(
		    near, SOL_SOCKET, SO_LINGER, &(struct linger){ 1, 0 }, sizeof(struct linger));
		close(near);
	}
	if (far < 0)
		return;
	struct link *link = links[link_count++] = allocate(1, sizeof(*link));

	fcntl(far, F_SETFL, O_NONBLOCK);
	for (int i = 0; i < 2; i++) {
		link->ways[i].from = link->ways[!i].to = i ? far : near;
		setsockopt(i ? far : near, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
	}
}

/* False once both ways have ended. */
static bool move(struct link *link, const struct pollfd *watched)
{
	for (int i = 0; i < 2; i++) {
		struct flow *way = &link->ways[i];

		if (!watched[i].revents)
			continue;
		flow_move(way);
		if (way->ended)
			shutdown(way->to, SHUT_WR);
	}
	if (!link->ways[0].ended || !link->ways[1].ended)
		return true;
	close(link->ways[0].from);
	close(link->ways[1].from);
	free(link);
	return false;
}

void relay_serve(const struct relay *relay)
{
	struct pollfd *watched = allocate(1 + relay->count + 2 * LINK_LIMIT, sizeof(*watched));
	struct pollfd *doors = watched + 1, *ways = doors + relay->count;

	signal(SIGPIPE, SIG_IGN);
	for (bool open = true; open || link_count;) {
		watched[0] = (struct pollfd){ open ? relay->until : -1, POLLIN, 0 };
		for (size_t i = 0; i < relay->count; i++)
			doors[i] =
			    (struct pollfd){ link_count < LINK_LIMIT ? relay->listeners[i] : -1,
				    POLLIN, 0 };
		for (size_t i = 0; i < 2 * link_count; i++)
			ways[i] = flow_wish(&links[i / 2]->ways[i % 2]);
		poll_until(watched, 1 + relay->count + 2 * link_count, NO_DEADLINE);
		for (size_t i = link_count; i-- > 0;)
			if (!move(links[i], ways + 2 * i))
				links[i] = links[--link_count];
		for (size_t i = 0; i < relay->count; i++)
			if (doors[i].revents && link_count < LINK_LIMIT)
				admit(relay, i);
		open = open && !watched[0].revents;
	}
	free(watched);
}
