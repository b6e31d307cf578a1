/*
 * proxy-sockets.so, loaded into squid. squid cannot inherit a listener, and one of its own would be
 * open to the whole host, so its bind() gets the one that was made in the guest's network.
 *
 * squid also judges a name by any one of its addresses, and looks them up again to connect. So each
 * connection is judged here too, by the address that it really has.
 */

/* With it, the C library declares these two calls with a union that ISO C cannot define them by. */
#undef _GNU_SOURCE
#define _DEFAULT_SOURCE /* NOLINT */

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "launch/proxy/sockets.h"

enum { MAPPED_AT = 12, DNS_PORT = 53 };

/* False unless it is an address of IP. */
static bool read_address(
    const struct sockaddr *given, socklen_t size, struct in6_addr *address, int *port)
{
	struct sockaddr_in four;
	struct sockaddr_in6 six;

	if (size >= sizeof(six) && given->sa_family == AF_INET6) {
		memcpy(&six, given, sizeof(six));
		*address = six.sin6_addr;
		*port = ntohs(six.sin6_port);
		return true;
	}
	if (size < sizeof(four) || given->sa_family != AF_INET)
		return false;
	memcpy(&four, given, sizeof(four));
	*address = (struct in6_addr){ .s6_addr = { [10] = 0xff, 0xff } };
	memcpy(address->s6_addr + MAPPED_AT, &four.sin_addr, sizeof(four.sin_addr));
	*port = ntohs(four.sin_port);
	return true;
}

static bool holds(const struct address_rule *rule, const struct in6_addr *address)
{
	for (int bit = 0; bit < rule->bits; bit++)
		if ((rule->network.s6_addr[bit / 8] ^ address->s6_addr[bit / 8]) & 0x80 >> bit % 8)
			return false;
	return true;
}

/* If the rules cannot be read, nothing is allowed. */
static bool is_allowed(const struct in6_addr *address)
{
	struct address_rule rule;
	ssize_t length;
	off_t at = 0;

	for (; (length = pread(PROXY_RULES, &rule, sizeof(rule), at)) == sizeof(rule); at += length)
		if (holds(&rule, address))
			return rule.allowed;
	return length == 0 && at > 0;
}

int connect(int socket, const struct sockaddr *to, socklen_t size)
{
	struct in6_addr address;
	int port;

	/* A long answer of the host's name server comes over TCP. No request may name that port. */
	if (read_address(to, size, &address, &port) && port != DNS_PORT && !is_allowed(&address)) {
		errno = EACCES;
		return -1;
	}
	return (int)syscall(SYS_connect, socket, to, size);
}

int bind(int socket, const struct sockaddr *to, socklen_t size)
{
	static const char news[] = "listening 0";
	struct in6_addr address;
	int port;

	if (!read_address(to, size, &address, &port) || port != PROXY_NOMINAL_PORT)
		return (int)syscall(SYS_bind, socket, to, size);
	if (dup2(PROXY_LISTENER, socket) < 0)
		return -1;
	/* The keeper also learns from this which process squid is. */
	return send(PROXY_LINE, news, strlen(news), MSG_NOSIGNAL) < 0 ? -1 : 0;
}
