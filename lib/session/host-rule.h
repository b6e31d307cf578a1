/* One value of --allow-host. Pure. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>

enum { HOST_RULE_LIMIT = 256, HOST_NAME_LIMIT = 253 };

struct host_rule {
	char name[HOST_NAME_LIMIT + 1]; /* in lower case; or an address, in its usual form */
	bool subdomains;		/* it is those of name that are meant, and not name */
	bool is_address;
	struct in6_addr address; /* one of IPv4 is mapped */
	int port;		 /* 0 for 80 and 443 */
};

/* Returns what the text should have been; or NULL, having filled in the rule. */
const char *host_rule_parse(const char *text, struct host_rule *rule);
/* Either kind of address, without brackets. */
bool host_address_parse(const char *text, struct in6_addr *address);
