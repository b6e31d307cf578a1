#include "timed/frame.h"

#include <string.h>

/* Offsets within each header. */
enum { ETHERNET_DESTINATION = 0, ETHERNET_SOURCE = 6, ETHERNET_TYPE = 12, ETHERNET_SIZE = 14 };
enum {
	IPV4_LENGTH = 2,
	IPV4_ID = 4,
	IPV4_FRAGMENT = 6,
	IPV4_TIME_TO_LIVE = 8,
	IPV4_PROTOCOL = 9,
	IPV4_SUM = 10
};
enum { IPV4_SOURCE = 12, IPV4_DESTINATION = 16, IPV4_SIZE = 20 };
enum { UDP_SOURCE = 0, UDP_DESTINATION = 2, UDP_LENGTH = 4, UDP_SUM = 6, UDP_SIZE = 8 };

enum { TYPE_IPV4 = 0x0800, MORE_FRAGMENTS_OR_OFFSET = 0x3fff, REPLY_TTL = 64 };

static uint16_t get16(const uint8_t *bytes)
{
	return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static void put16(uint8_t *bytes, uint32_t value)
{
	bytes[0] = (uint8_t)(value >> 8);
	bytes[1] = (uint8_t)value;
}

/* RFC 1071. Data that includes its own correct checksum adds up to 0xffff. */
static uint32_t add_words(uint32_t sum, const uint8_t *bytes, size_t length)
{
	for (size_t i = 0; i < length; i++)
		sum += (uint32_t)bytes[i] << (i % 2 ? 0 : 8);
	while (sum >> 16)
		sum = (sum & 0xffff) + (sum >> 16);
	return sum;
}

static struct endpoint endpoint_at(const uint8_t *mac, const uint8_t *address, const uint8_t *port)
{
	struct endpoint endpoint = { .port = get16(port) };

	memcpy(endpoint.mac.bytes, mac, sizeof(endpoint.mac.bytes));
	memcpy(&endpoint.address, address, sizeof(endpoint.address));
	return endpoint;
}

bool frame_parse(const uint8_t *frame, size_t length, struct datagram *datagram)
{
	if (length < ETHERNET_SIZE + IPV4_SIZE || get16(frame + ETHERNET_TYPE) != TYPE_IPV4)
		return false;
	const uint8_t *ip = frame + ETHERNET_SIZE;
	size_t header = 4 * (size_t)(ip[0] & 15), total = get16(ip + IPV4_LENGTH);

	if (ip[0] >> 4 != 4 || header < IPV4_SIZE || total < header + UDP_SIZE ||
	    total > length - ETHERNET_SIZE ||
	    get16(ip + IPV4_FRAGMENT) & MORE_FRAGMENTS_OR_OFFSET ||
	    ip[IPV4_PROTOCOL] != IPPROTO_UDP)
		return false;
	const uint8_t *udp = ip + header;
	size_t udp_length = get16(udp + UDP_LENGTH);

	if (udp_length < UDP_SIZE || udp_length > total - header)
		return false;
	uint32_t pseudo_header =
	    add_words((uint32_t)(IPPROTO_UDP + udp_length), ip + IPV4_SOURCE, 8);

	*datagram = (struct datagram){
		.source = endpoint_at(frame + ETHERNET_SOURCE, ip + IPV4_SOURCE, udp + UDP_SOURCE),
		.destination = endpoint_at(
		    frame + ETHERNET_DESTINATION, ip + IPV4_DESTINATION, udp + UDP_DESTINATION),
		.ip_id = get16(ip + IPV4_ID),
		.udp_checksum = get16(udp + UDP_SUM),
		.ttl = ip[IPV4_TIME_TO_LIVE],
		.payload_length = udp_length - UDP_SIZE,
		.checksums_hold = add_words(0, ip, header) == 0xffff &&
		    (!get16(udp + UDP_SUM) || add_words(pseudo_header, udp, udp_length) == 0xffff),
	};
	return true;
}

bool frame_is_request(const struct datagram *datagram, const struct endpoint *server, int prefix)
{
	uint32_t hosts = prefix < 32 ? UINT32_MAX >> prefix : 0,
		 own = ntohl(server->address.s_addr);
	uint32_t from = ntohl(datagram->source.address.s_addr),
		 to = ntohl(datagram->destination.address.s_addr);
	/* An answer goes to one neighbour, never to a group, to ourselves or off the network. */
	bool answerable = !(datagram->source.mac.bytes[0] & 1) && datagram->source.port != 0 &&
	    (from | hosts) == (own | hosts) && from != own && from != (own | hosts);

	return answerable && datagram->destination.port == TIME_PORT &&
	    (to == own || to == (own | hosts) || to == INADDR_BROADCAST);
}

uint32_t rfc868_seconds(int64_t unix_seconds)
{
	return (uint32_t)(unix_seconds + INT64_C(2208988800));
}

void frame_reply(uint8_t frame[REPLY_SIZE], const struct endpoint *server,
    const struct endpoint *client, uint32_t seconds)
{
	uint8_t *ip = frame + ETHERNET_SIZE, *udp = ip + IPV4_SIZE;

	/* The id, the flags and the UDP checksum stay 0. */
	memset(frame, 0, REPLY_SIZE);
	memcpy(frame + ETHERNET_DESTINATION, client->mac.bytes, sizeof(client->mac.bytes));
	memcpy(frame + ETHERNET_SOURCE, server->mac.bytes, sizeof(server->mac.bytes));
	put16(frame + ETHERNET_TYPE, TYPE_IPV4);
	ip[0] = 4 << 4 | IPV4_SIZE / 4;
	put16(ip + IPV4_LENGTH, REPLY_SIZE - ETHERNET_SIZE);
	ip[IPV4_TIME_TO_LIVE] = REPLY_TTL;
	ip[IPV4_PROTOCOL] = IPPROTO_UDP;
	memcpy(ip + IPV4_SOURCE, &server->address, sizeof(server->address));
	memcpy(ip + IPV4_DESTINATION, &client->address, sizeof(client->address));
	put16(ip + IPV4_SUM, ~add_words(0, ip, IPV4_SIZE));
	put16(udp + UDP_SOURCE, server->port);
	put16(udp + UDP_DESTINATION, client->port);
	put16(udp + UDP_LENGTH, UDP_SIZE + sizeof(seconds));
	put16(udp + UDP_SIZE, seconds >> 16);
	put16(udp + UDP_SIZE + 2, seconds);
}
