#include "lib/session/host-rule.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "lib/base/number.h"
#include "lib/base/text.h"

#define ANY_RULE "a name such as example.org or *.example.org, or an address, perhaps with :PORT"
#define DIGITS "0123456789"

enum { LABEL_LIMIT = 63, MAPPED_AT = 12, DNS_PORT = 53 };

bool host_address_parse(const char *text, struct in6_addr *address)
{
	*address = (struct in6_addr){ .s6_addr = { [10] = 0xff, 0xff } };
	return inet_pton(AF_INET, text, address->s6_addr + MAPPED_AT) == 1 ||
	    inet_pton(AF_INET6, text, address) == 1;
}

/* A last label that begins with a digit would be read as an address by some, such as 0x7f.1. */
static bool is_name(const char *text)
{
	for (;;) {
		size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz-_" DIGITS);

		if (!length || length > LABEL_LIMIT || *text == '-')
			return false;
		if (text[length] != '.')
			return !text[length] && !isdigit((unsigned char)*text);
		text += length + 1;
	}
}

/* Returns the length of what comes before any port; 0 if the port is bad. */
static size_t take_port(const char *text, struct host_rule *rule)
{
	const char *colon = strrchr(text, ':');
	int64_t port;

	if (!colon || (colon != strchr(text, ':') && colon[-1] != ']'))
		return strlen(text);
	if (colon[1 + strspn(colon + 1, DIGITS)] || !parse_integer(colon + 1, 1, UINT16_MAX, &port))
		return 0;
	rule->port = (int)port;
	return (size_t)(colon - text);
}

const char *host_rule_parse(const char *text, struct host_rule *rule)
{
	*rule = (struct host_rule){ .subdomains = text_starts_with(text, "*.") };
	if (strchr(text, '/'))
		return "a host alone, without a scheme, a path or a prefix length";
	text += rule->subdomains ? strlen("*.") : 0;
	size_t length = take_port(text, rule);
	bool bracketed = length > 2 && *text == '[' && text[length - 1] == ']';

	/* The proxy must be able to ask a name server at any address, so no request may go there.
	 */
	if (rule->port == DNS_PORT)
		return "on another port than 53, which is for DNS";
	if (!length || length > HOST_NAME_LIMIT)
		return ANY_RULE;
	snprintf(rule->name, sizeof(rule->name), "%.*s", (int)length - (bracketed ? 2 : 0),
	    bracketed ? text + 1 : text);
	for (char *at = rule->name; *at; at++) {
		if (!isascii(*at))
			return "in ASCII, so give an international name in its xn-- form";
		*at = (char)tolower(*at);
	}
	rule->is_address = host_address_parse(rule->name, &rule->address);
	if (rule->is_address) {
		bool four = IN6_IS_ADDR_V4MAPPED(&rule->address);

		inet_ntop(four ? AF_INET : AF_INET6, rule->address.s6_addr + (four ? MAPPED_AT : 0),
		    rule->name, sizeof(rule->name));
		return rule->subdomains ? ANY_RULE : NULL;
	}
	if (text_equal(rule->name, "localhost") || fnmatch("*.localhost", rule->name, 0) == 0)
		return "another host than localhost, whose ports are given with --forward";
	return !bracketed && is_name(rule->name) ? NULL : ANY_RULE;
}
