#include "lib/base/address.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/memory.h"
#include "lib/base/number.h"

bool parse_mac(const char *text, struct mac *mac)
{
	for (size_t i = 0; i < sizeof(mac->bytes); i++, text += 3) {
		if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1]) ||
		    text[2] != (i + 1 < sizeof(mac->bytes) ? ':' : '\0'))
			return false;
		mac->bytes[i] = (uint8_t)strtoul(text, NULL, 16);
	}
	return true;
}

bool parse_ipv4(const char *text, struct in_addr *address)
{
	return inet_pton(AF_INET, text, address) == 1;
}

bool parse_ipv4_prefix(const char *text, struct in_addr *address, int *prefix)
{
	const char *slash = strchr(text, '/');
	char *before = format("%.*s", (int)strcspn(text, "/"), text);
	bool valid = slash && parse_ipv4(before, address) &&
	    parse_integers(slash + 1, '/', 1, prefix) && *prefix >= 1 && *prefix <= 32;

	release(before);
	return valid;
}

char *mac_text(struct mac mac)
{
	const uint8_t *bytes = mac.bytes;

	return format("%02x:%02x:%02x:%02x:%02x:%02x", bytes[0], bytes[1], bytes[2], bytes[3],
	    bytes[4], bytes[5]);
}

char *ipv4_text(struct in_addr address)
{
	char text[INET_ADDRSTRLEN];

	return copy_string(inet_ntop(AF_INET, &address, text, sizeof(text)));
}

struct sockaddr_un unix_address(const char *path)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	if (strlen(path) >= sizeof(address.sun_path))
		die_usage("the path %s is too long for a socket", path);
	memcpy(address.sun_path, path, strlen(path) + 1);
	return address;
}

int unix_connect(const char *path, int type)
{
	struct sockaddr_un address = unix_address(path);
	int connection = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);

	if (connection < 0 ||
	    connect(connection, (struct sockaddr *)&address, sizeof(address)) == 0)
		return connection;
	int cause = errno;

	close(connection);
	errno = cause;
	return -1;
}
