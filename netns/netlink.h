/* The few route netlink requests that make an interface. Each returns 0, or an errno. */
#pragma once

#include <stdbool.h>

#include "lib/base/address.h"

/* kind is dummy, ifb or veth, whose other end is called peer. mac may be NULL. */
int netlink_add_link(const char *name, const char *kind, const struct mac *mac, const char *peer);
int netlink_bring_up(const char *name);
int netlink_add_address(const char *name, struct in_addr address, int prefix);
/* A socket that becomes readable when any link changes. Dies if it cannot. */
int netlink_watch_links(void);
