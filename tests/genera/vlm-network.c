/* The stand-in's side of the TAP. */
#include "tests/genera/vlm.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <linux/if_tun.h>

#include "lib/base/address.h"
#include "lib/base/file.h"

#define OWN_MAC "\x40\0\0\0\0\0"

static void seal(unsigned char *bytes, size_t length, size_t at)
{
	uint32_t sum = 0;

	bytes[at] = bytes[at + 1] = 0;
	for (size_t i = 0; i < length; i += 2)
		sum += (uint32_t)(bytes[i] << 8 | bytes[i + 1]);
	sum = ~((sum & 0xffff) + (sum >> 16));
	bytes[at] = (unsigned char)(sum >> 8);
	bytes[at + 1] = (unsigned char)sum;
}

enum { SOURCE_AT = 26, DESTINATION_AT = 30 };

struct network network_read(const char *argument)
{
	struct network network = { .device = "" };
	char own[16], mask[16], gateway[16];

	if (sscanf(argument, "%15[^:]:%15[^;];mask=%15[^;];gateway=%15s", network.device, own, mask,
		gateway) != 4 ||
	    !inet_aton(own, &network.own) || !inet_aton(mask, &network.mask) ||
	    !inet_aton(gateway, &network.gateway))
		give_up("cannot read the network %s", argument);
	return network;
}

/* The last 16 bytes of the real request are not published, so these are our own. */
void make_time_request(const struct network *network, unsigned char frame[REQUEST_SIZE])
{
	static const unsigned char request[REQUEST_SIZE] =
	    "\xff\xff\xff\xff\xff\xff" OWN_MAC "\x08\0"
	    "\x45\0\0\x1c\0\1\0\0\x3c\x11\0\0\0\0\0\0\xff\xff\xff\xff"
	    "\x04\x01\0\x25\0\x08\0\0"
	    "stand-in padding";

	memcpy(frame, request, sizeof(request));
	memcpy(frame + SOURCE_AT, &network->own, sizeof(network->own));
	frame[REQUEST_SIZE - 1] ^= misbehaves("other-request");
	seal(frame + 14, 20, 10);
}

static void transmit(int tap, const void *frame, size_t length)
{
	if (!write_all(tap, frame, length))
		give_up("cannot write to the TAP");
}

static int attach(const struct network *network)
{
	struct ifreq interface = { .ifr_flags = IFF_TAP | IFF_NO_PI };
	struct arpreq entry = { .arp_ha = { ARPHRD_ETHER, OWN_MAC },
		.arp_flags = ATF_COM | ATF_PERM };
	struct sockaddr_in guest = { .sin_family = AF_INET, .sin_addr = network->own };
	const char *ifconfig = format("/sbin/ifconfig %s %s dstaddr %s netmask %s", network->device,
	    ipv4_text(network->gateway), ipv4_text(network->own), ipv4_text(network->mask));
	struct rusage children;
	int tap = open("/dev/net/tun", O_RDWR);

	memcpy(interface.ifr_name, network->device, sizeof(network->device));
	memcpy(entry.arp_dev, network->device, sizeof(network->device));
	if (tap < 0 || ioctl(tap, TUNSETIFF, &interface) < 0)
		die_system("cannot attach to %s", network->device);
	/* A host may well have an ifconfig that succeeds, so any child at all counts as a failure.
	 */
	/* NOLINTNEXTLINE(cert-env33-c) */
	if (system(ifconfig) != 0 || getrusage(RUSAGE_CHILDREN, &children) < 0 ||
	    children.ru_minflt > 0)
		give_up("ifconfig was really run");
	memcpy(&entry.arp_pa, &guest, sizeof(guest));
	if (ioctl(socket(AF_INET, SOCK_DGRAM, 0), SIOCSARP, &entry) < 0)
		die_system("cannot add the ARP entry");
	return tap;
}

/* For tcpdump to judge. */
static void save_capture(const unsigned char *frame, uint32_t length)
{
	const uint32_t headers[] = { 0xa1b2c3d4, 2 | 4 << 16, 0, 0, 65535, 1, 0, 0, length,
		length };
	int file = create_file(AT_FDCWD, "reply.pcap", 0644);

	if (!write_all(file, headers, sizeof(headers)) || !write_all(file, frame, length) ||
	    close(file) < 0)
		die_system("cannot save the reply");
}

static void await_time(int tap)
{
	unsigned char frame[2048];
	ssize_t length;

	/* Like the real one, it waits for ever. */
	do
		length = read(tap, frame, sizeof(frame));
	while (length >= 0 &&
	    (length < 42 || memcmp(frame, OWN_MAC, 6) != 0 ||
		memcmp(frame + 34, "\0\x25\x04\x01", 4) != 0));
	if (length != 46)
		give_up("the reply is not 46 bytes");
	save_capture(frame, (uint32_t)length);
}

static void ping(int tap, const struct network *network, unsigned char number)
{
	unsigned char frame[42] = "\xff\xff\xff\xff\xff\xff" OWN_MAC "\x08\0"
				  "\x45\0\0\x1c\0\2\0\0\x3c\x01\0\0\0\0\0\0\0\0\0\0"
				  "\x08\0\0\0\0\1\0";

	memcpy(frame + SOURCE_AT, &network->own, sizeof(network->own));
	memcpy(frame + DESTINATION_AT, &network->gateway, sizeof(network->gateway));
	frame[41] = number;
	seal(frame + 14, 20, 10);
	seal(frame + 34, 8, 2);
	transmit(tap, frame, sizeof(frame));
	fputs("tx ip\n", stderr);
}

/* Frames that a responder must let pass: ARP, ICMP, a fragment, a bad sum and a short one. */
static void make_noise(int tap, const struct network *network)
{
	static const unsigned char arp[42] =
	    "\xff\xff\xff\xff\xff\xff" OWN_MAC "\x08\x06\0\1\x08\0\6\4\0\1" OWN_MAC
	    "\x0a\0\0\2\0\0\0\0\0\0\x0a\0\0\1";
	unsigned char frame[REQUEST_SIZE];

	transmit(tap, arp, sizeof(arp));
	ping(tap, network, 0);
	make_time_request(network, frame);
	transmit(tap, frame, 38);
	frame[20] = 0x20;
	seal(frame + 14, 20, 10);
	transmit(tap, frame, sizeof(frame));
	frame[20] = 0;
	transmit(tap, frame, sizeof(frame));
}

void network_boot(const struct network *network)
{
	unsigned char request[REQUEST_SIZE];
	int tap = attach(network);

	if (misbehaves("noise") || misbehaves("only-noise"))
		make_noise(tap, network);
	fputs("attached\n", stderr);
	if (misbehaves("no-time-request") || misbehaves("only-noise"))
		return;
	make_time_request(network, request);
	transmit(tap, request, sizeof(request));
	await_time(tap);
	for (unsigned char number = 1; number <= 4; number++)
		ping(tap, network, number);
}
