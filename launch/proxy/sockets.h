/* What the keeper and proxy-sockets.so agree on. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

/* squid is told to listen here. No host has this address, so without the module it cannot start. */
#define PROXY_NOMINAL_ADDRESS "240.0.0.1"
enum { PROXY_NOMINAL_PORT = 3128 };

/* squid's descriptors: the listener in the guest's network, a line to the keeper, and the rules. */
enum { PROXY_LISTENER = 3, PROXY_LINE, PROXY_RULES };

/* The first rule that holds an address decides. One that none holds may be reached. */
struct address_rule {
	struct in6_addr network; /* one of IPv4 is mapped */
	int bits;
	bool allowed;
};
