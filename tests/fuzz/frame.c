#include "tests/fuzz/fuzz.h"

#include <arpa/inet.h>

#include "timed/frame.h"

long accepted;
const struct seed seeds[] = {
	SEED("\xff\xff\xff\xff\xff\xff\x40\0\0\0\0\0\x08\0\x45\0\0\x1c\0\1\0\0\x3c\x11\x74\xcf\x0a"
	     "\0\0\2"
	     "\xff\xff\xff\xff\x04\x01\0\x25\0\x08\xf1\xb6\0\0\0\0"),
	{ 0 },
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
	struct endpoint server = { { { 2, 0, 0, 0, 0, 0x25 } }, { htonl(0x0a000001) }, TIME_PORT };
	struct datagram request, reply;
	uint8_t frame[REPLY_SIZE];

	if (!frame_parse(bytes, length, &request))
		return 0;
	accepted++;
	require(length >= 42 && request.payload_length <= length - 42);
	if (!frame_is_request(&request, &server, 24))
		return 0;
	require(request.destination.port == TIME_PORT);
	frame_reply(
	    frame, &server, &request.source, (uint32_t)request.ip_id << 16 | request.udp_checksum);
	require(frame_parse(frame, sizeof(frame), &reply) && reply.checksums_hold);
	require(reply.payload_length == 4 && reply.destination.port == request.source.port);
	require(reply.destination.address.s_addr == request.source.address.s_addr);
	return 0;
}
