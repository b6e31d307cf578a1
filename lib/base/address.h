/* Network addresses: as text, and those of Unix sockets. */
#pragma once

#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/un.h>

struct mac {
	uint8_t bytes[6];
};

bool parse_mac(const char *text, struct mac *mac);
bool parse_ipv4(const char *text, struct in_addr *address);
/* 10.0.0.1/24. A prefix of 0 is refused, since it would be a default route. */
bool parse_ipv4_prefix(const char *text, struct in_addr *address, int *prefix);

char *mac_text(struct mac mac);
char *ipv4_text(struct in_addr address);

/* Dies if the path is too long for one. */
struct sockaddr_un unix_address(const char *path);
/* A connected socket of that type, which closes on exec; or -1 and errno. */
int unix_connect(const char *path, int type);
