/* Sockets on the guest's loopback, for a program that stays in the host's network. */
#pragma once

#include "lib/base/options.h"
#include "lib/session/configuration.h"

/* For each port one of IPv4, and then one of IPv6 where there can be. */
struct listeners {
	int sockets[2 * FORWARD_LIMIT], ports[2 * FORWARD_LIMIT];
	size_t count;
};

/* The arguments have --session-fd and --guest-fd. listeners starts zeroed. Dies if it cannot. */
void listeners_make(
    struct listeners *listeners, const struct arguments *arguments, const int *ports, size_t count);
/* In our own network: listening or connected; or -1 and errno. */
int loopback_socket(int family, int port, bool listens);
