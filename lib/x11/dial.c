#include "lib/x11/dial.h"

#include <X11/Xauth.h>
#include <limits.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/address.h"
#include "lib/base/memory.h"
#include "lib/base/text.h"

enum { FIRST_PORT = 6000, FAMILY_IPV4 = 0, FAMILY_IPV6 = 6, CONNECT_SECONDS = 10 };

/* Closes it on failure. A server that is grabbed accepts nobody, and its queue may be full. */
static int connect_to(int family, const void *address, size_t size)
{
	int made = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);

	if (made < 0)
		return -1;
	setsockopt(made, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){ CONNECT_SECONDS, 0 },
	    sizeof(struct timeval));
	if (connect(made, address, (socklen_t)size) == 0)
		return made;
	close(made);
	return -1;
}

/* The abstract name first, as the X libraries do. */
static int dial_local(int number)
{
	const char *path = format("/tmp/.X11-unix/X%d", number);
	struct sockaddr_un file = unix_address(path), abstract = { .sun_family = AF_UNIX };

	memcpy(abstract.sun_path + 1, path, strlen(path));
	int made = connect_to(
	    AF_UNIX, &abstract, offsetof(struct sockaddr_un, sun_path) + 1 + strlen(path));

	return made >= 0 ? made : connect_to(AF_UNIX, &file, sizeof(file));
}

static Xauth *find_cookie(unsigned int family, const void *address, size_t size, int number)
{
	static char scheme[] = "MIT-MAGIC-COOKIE-1";
	const char *digits = format("%d", number);

	return XauGetBestAuthByAddr((unsigned short)family, (unsigned short)size, address,
	    (unsigned short)strlen(digits), digits, 1, (char *[]){ scheme },
	    (int[]){ sizeof(scheme) - 1 });
}

/* A cookie for the loopback, as ssh makes, is filed under this host's name, and not found here. */
static int dial_remote(const char *host, int number, Xauth **cookie)
{
	struct addrinfo *found = NULL;
	int made = -1;

	if (getaddrinfo(host, format("%d", FIRST_PORT + number),
		&(struct addrinfo){ .ai_socktype = SOCK_STREAM }, &found) != 0)
		return -1;
	for (;
	     found && (made = connect_to(found->ai_family, found->ai_addr, found->ai_addrlen)) < 0;
	     found = found->ai_next)
		continue;
	if (!found)
		return -1;
	const struct sockaddr_in *four = (const void *)found->ai_addr;
	const struct sockaddr_in6 *six = (const void *)found->ai_addr;

	setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
	if (found->ai_family == AF_INET ? ntohl(four->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET :
					  IN6_IS_ADDR_LOOPBACK(&six->sin6_addr))
		return made;
	*cookie = found->ai_family == AF_INET ?
	    find_cookie(FAMILY_IPV4, &four->sin_addr, sizeof(four->sin_addr), number) :
	    find_cookie(FAMILY_IPV6, &six->sin6_addr, sizeof(six->sin6_addr), number);
	/* This host's own cookie is never sent to another. */
	*cookie = *cookie ? *cookie : allocate(1, sizeof(**cookie));
	return made;
}

struct line dial(void)
{
	char *host, own_name[HOST_NAME_MAX + 1] = "";
	struct line line = { .socket = -1 };
	Xauth *cookie = NULL;
	int number;

	if (!xcb_parse_display(NULL, &host, &number, NULL))
		return line;
	line.socket = !*host || text_equal(host, "unix") ? dial_local(number) :
							   dial_remote(host, number, &cookie);
	if (!cookie && gethostname(own_name, HOST_NAME_MAX) == 0)
		cookie = find_cookie(FamilyLocal, own_name, strlen(own_name), number);
	if (cookie)
		line.cookie = (xcb_auth_info_t){ cookie->name_length, cookie->name,
			cookie->data_length, cookie->data };
	return line;
}

xcb_connection_t *dial_greet(struct line *line)
{
	xcb_connection_t *connection = line->socket < 0 ?
	    NULL :
	    xcb_connect_to_fd(line->socket, line->cookie.namelen ? &line->cookie : NULL);

	return connection && !xcb_connection_has_error(connection) ? connection : NULL;
}
