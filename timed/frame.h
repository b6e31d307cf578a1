/* The two Ethernet frames of an RFC 868 exchange over UDP. Pure. */
#pragma once

#include <stddef.h>

#include "lib/base/address.h"

enum { TIME_PORT = 37, REPLY_SIZE = 46 };

struct endpoint {
	struct mac mac;
	struct in_addr address;
	uint16_t port;
};

struct datagram {
	struct endpoint source, destination;
	uint16_t ip_id, udp_checksum;
	uint8_t ttl;
	size_t payload_length;
	bool checksums_hold;
};

/* False for anything but one whole, unfragmented UDP datagram over IPv4. Padding may follow it. */
bool frame_parse(const uint8_t *frame, size_t length, struct datagram *datagram);
/* Whether it asks this server, whose network has that prefix, for the time. */
bool frame_is_request(const struct datagram *datagram, const struct endpoint *server, int prefix);

/* Seconds since 1900, which start again from 0 in February 2036. */
uint32_t rfc868_seconds(int64_t unix_seconds);
void frame_reply(uint8_t frame[REPLY_SIZE], const struct endpoint *server,
    const struct endpoint *client, uint32_t seconds);
