/* rfc868d: answer one request for the time with one raw frame, print the evidence, and exit. */
#include <arpa/inet.h>
#include <limits.h>
#include <net/ethernet.h>
#include <net/if.h>
#include <netpacket/packet.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/json.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "timed/frame.h"

static const struct syntax syntax = { "rfc868d [--request-sha256 DIGEST] [--timeout S] "
				      "[--notify-fd N] INTERFACE ADDRESS/PREFIX MAC",
	"request-sha256= timeout= notify-fd=", .command_at = 0 };

enum { REPORT_LIMIT = 2 };

struct service {
	struct endpoint server;
	int prefix, link;
	const char *interface, *pin;
	int64_t ignored;
	int near_misses_reported;
	bool other_reported;
};

struct frame {
	uint8_t bytes[ETH_FRAME_LEN];
	size_t length;
};

/* Never read. It keeps the kernel from refusing the request, and anyone else from answering. */
static void guard_port(void)
{
	struct sockaddr_in address = { .sin_family = AF_INET, .sin_port = htons(TIME_PORT) };
	int guard = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	if (guard < 0 || bind(guard, (struct sockaddr *)&address, sizeof(address)) < 0)
		die_system("cannot bind UDP port %d", TIME_PORT);
}

/* With protocol 0 the socket receives nothing until it is bound to the one interface. */
static int open_link(const char *interface)
{
	struct sockaddr_ll address = { .sll_family = AF_PACKET,
		.sll_protocol = htons(ETH_P_ALL),
		.sll_ifindex = (int)if_nametoindex(interface) };
	int link = address.sll_ifindex ? socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0) : -1;

	/* A TAP's queue starts a moment after its guest attaches, and drops a prompt reply
	 * silently. */
	if (link < 0 ||
	    setsockopt(link, SOL_PACKET, PACKET_QDISC_BYPASS, &(int){ 1 }, sizeof(int)) < 0 ||
	    setsockopt(link, SOL_PACKET, PACKET_IGNORE_OUTGOING, &(int){ 1 }, sizeof(int)) < 0 ||
	    bind(link, (struct sockaddr *)&address, sizeof(address)) < 0)
		die_system("cannot listen on %s", interface);
	return link;
}

static cJSON *describe_endpoint(const struct endpoint *endpoint)
{
	cJSON *object = json_object();

	json_set_string(object, "mac", mac_text(endpoint->mac));
	json_set_string(object, "address", ipv4_text(endpoint->address));
	json_set_integer(object, "port", endpoint->port);
	return object;
}

/* The reply goes through the parser too, so that its fields are those of the bytes sent. */
static cJSON *describe(const struct frame *frame)
{
	cJSON *object = json_object();
	struct buffer hex = { 0 };
	struct datagram datagram;

	for (size_t i = 0; i < frame->length; i++)
		buffer_append_string(&hex, format("%02x", frame->bytes[i]));
	json_set_integer(object, "bytes", (int64_t)frame->length);
	json_set_string(object, "sha256", digest_bytes(frame->bytes, frame->length).text);
	json_set_string(object, "hex", hex.data);
	if (frame_parse(frame->bytes, frame->length, &datagram)) {
		json_set(object, "source", describe_endpoint(&datagram.source));
		json_set(object, "destination", describe_endpoint(&datagram.destination));
		json_set_integer(object, "ip_id", datagram.ip_id);
		json_set_integer(object, "ttl", datagram.ttl);
		json_set_integer(object, "udp_checksum", datagram.udp_checksum);
		json_set_integer(object, "payload_bytes", (int64_t)datagram.payload_length);
	}
	return object;
}

static bool accept_request(
    const struct service *service, const struct frame *frame, struct datagram *datagram)
{
	if (!frame_parse(frame->bytes, frame->length, datagram) ||
	    !frame_is_request(datagram, &service->server, service->prefix))
		return false;
	struct digest digest = digest_bytes(frame->bytes, frame->length);

	/* A frame that is known byte for byte needs no checksum to vouch for it. */
	if (service->pin && strcasecmp(service->pin, digest.text) == 0)
		return true;
	if (service->pin && datagram->checksums_hold) {
		die_add_details(format("{\"request\":%s}", json_compact(describe(frame))));
		die(EXIT_REFUSED, "digest-mismatch",
		    "the time request has SHA-256 %s, but its pin is %s", digest.text,
		    service->pin);
	}
	return datagram->checksums_hold;
}

/* If no request ever comes, these lines are all that shows what came in its place. */
static void report_ignored(struct service *service, const struct frame *frame)
{
	size_t length = MIN(frame->length, sizeof(frame->bytes));
	struct datagram datagram;

	if (!frame_parse(frame->bytes, length, &datagram) ||
	    datagram.destination.port != TIME_PORT) {
		if (!service->other_reported && length >= ETH_HLEN)
			warn("ignored a frame of %zu bytes and type %02x%02x, which is not a "
			     "datagram "
			     "to port %d",
			    frame->length, frame->bytes[ETH_HLEN - 2], frame->bytes[ETH_HLEN - 1],
			    TIME_PORT);
		service->other_reported = true;
		return;
	}
	if (service->near_misses_reported == REPORT_LIMIT)
		return;
	service->near_misses_reported++;
	warn("ignored a datagram from %s to %s, port %d, %s; it has SHA-256 %s%s",
	    ipv4_text(datagram.source.address), ipv4_text(datagram.destination.address), TIME_PORT,
	    datagram.checksums_hold ? "which is not a neighbour's request to us" :
				      "whose checksum is wrong",
	    digest_bytes(frame->bytes, length).text,
	    service->pin ? format(", and the pin is %s", service->pin) : "");
}

static struct datagram await_request(struct service *service, struct frame *frame, int64_t timeout)
{
	struct datagram datagram;

	for (int64_t deadline = clock_now() + timeout;
	     clock_now() <= deadline && readable_by(service->link, deadline); service->ignored++) {
		ssize_t length = recv(service->link, frame->bytes, sizeof(frame->bytes), MSG_TRUNC);

		if (length < 0)
			die_system("cannot read from %s", service->interface);
		frame->length = (size_t)length;
		if (frame->length <= sizeof(frame->bytes) &&
		    accept_request(service, frame, &datagram))
			return datagram;
		report_ignored(service, frame);
	}
	die(EXIT_REFUSED, "timeout",
	    "no request for the time came on %s in %g s; %lld other frames did", service->interface,
	    (double)timeout / 1000, (long long)service->ignored);
}

static cJSON *answer(const struct service *service, const struct endpoint *client)
{
	struct frame reply = { .length = REPLY_SIZE };
	uint32_t seconds = rfc868_seconds(time(NULL)), payload = htonl(seconds);

	frame_reply(reply.bytes, &service->server, client, seconds);
	if (send(service->link, reply.bytes, reply.length, 0) != REPLY_SIZE)
		die_system("cannot send on %s", service->interface);
	cJSON *described = describe(&reply);

	json_set_integer(described, "seconds_since_1900", seconds);
	json_set_string(described, "payload_sha256", digest_bytes(&payload, sizeof(payload)).text);
	return described;
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *number = option_value(&arguments, "--notify-fd", NULL);
	int notify = number ? require_int("--notify-fd", number, 3, INT_MAX) : -1;
	int64_t timeout =
	    require_seconds("--timeout", option_value(&arguments, "--timeout", "120"));
	struct service service = { .server.port = TIME_PORT,
		.pin = option_value(&arguments, "--request-sha256", NULL) };
	struct frame request;

	options_expect(&arguments, 3, 3);
	service.interface = arguments.operands.items[0];
	if (!parse_ipv4_prefix(
		arguments.operands.items[1], &service.server.address, &service.prefix) ||
	    !parse_mac(arguments.operands.items[2], &service.server.mac))
		die_usage(
		    "the address must be like 10.0.0.1/24, and the MAC like 02:00:00:00:00:25");

	close_other_descriptors(&notify, 1);
	guard_port();
	service.link = open_link(service.interface);
	confine(&(struct confinement){ 0 });
	if (notify >= 0 && (!write_all(notify, "\n", 1) || close(notify) < 0))
		die_system("cannot notify");

	struct datagram asked = await_request(&service, &request, timeout);
	cJSON *reply = answer(&service, &asked.source), *evidence = json_object();

	json_set_integer(evidence, "schema", 1);
	json_set_string(evidence, "time", clock_utc().text);
	json_set_string(evidence, "interface", service.interface);
	json_set_integer(evidence, "frames_ignored", service.ignored);
	json_set(evidence, "request", describe(&request));
	json_set(evidence, "reply", reply);
	json_print(evidence);
	return EXIT_DONE;
}
