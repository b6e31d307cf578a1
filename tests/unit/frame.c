#include "tests/unit/unit.h"

#include "lib/base/memory.h"
#include "timed/frame.h"

/* From 10.0.0.2:1025 to 255.255.255.255:37, empty, with both checksums, and then padding. */
static const uint8_t request[58] = "\xff\xff\xff\xff\xff\xff\x40\0\0\0\0\0\x08\0"
				   "\x45\0\0\x1c\0\1\0\0\x3c\x11\x74\xcf\x0a\0\0\2\xff\xff\xff\xff"
				   "\x04\x01\0\x25\0\x08\xf1\xb6";

static struct endpoint server(void)
{
	struct endpoint endpoint = { .port = TIME_PORT };

	assert_true(parse_mac("02:00:00:00:00:25", &endpoint.mac) &&
	    parse_ipv4("10.0.0.1", &endpoint.address));
	return endpoint;
}

/* The request with some bytes replaced. Its checksums are not judged. */
static bool is_request_with(size_t offset, const char *bytes, size_t count)
{
	struct endpoint own = server();
	struct datagram datagram;
	uint8_t frame[sizeof(request)];

	memcpy(frame, request, sizeof(frame));
	memcpy(frame + offset, bytes, count);
	return frame_parse(frame, sizeof(frame), &datagram) &&
	    frame_is_request(&datagram, &own, 24);
}

TEST(a_request_may_be_broadcast_or_direct)
{
	assert_true(is_request_with(0, "", 0));
	assert_true(is_request_with(30, "\x0a\0\0\xff", 4));
	assert_true(is_request_with(30, "\x0a\0\0\1", 4));
	assert_true(is_request_with(20, "\x40", 1));
	assert_false(is_request_with(30, "\x0a\0\0\3", 4));
}

TEST(other_frames_are_not_requests)
{
	assert_false(is_request_with(12, "\x08\x06", 2)); /* ARP */
	assert_false(is_request_with(23, "\1", 1));	  /* ICMP */
	assert_false(is_request_with(14, "\x65", 1));	  /* IPv6 */
	assert_false(is_request_with(20, "\x20", 1));	  /* a first fragment */
	assert_false(is_request_with(21, "\1", 1));	  /* a later one */
	assert_false(is_request_with(37, "\x26", 1));	  /* another port */
}

TEST(lengths_that_lie_are_refused)
{
	struct datagram datagram;

	assert_false(is_request_with(14, "\x44", 1) || is_request_with(14, "\x4f", 1));
	assert_false(is_request_with(16, "\0\x2d", 2) || is_request_with(16, "\0\x1b", 2));
	assert_false(is_request_with(38, "\0\x09", 2) || is_request_with(38, "\0\x07", 2));
	for (size_t length = 0; length <= sizeof(request); length++)
		assert_int_equal(
		    frame_parse(memcpy(allocate(length, 1), request, length), length, &datagram),
		    length >= 42);
}

TEST(no_answer_goes_to_a_group_or_off_the_network)
{
	assert_false(is_request_with(6, "\x41", 1));
	assert_false(
	    is_request_with(26, "\x0a\0\1\2", 4) || is_request_with(26, "\x0a\0\0\xff", 4));
	assert_false(is_request_with(26, "\x0a\0\0\1", 4) || is_request_with(34, "\0\0", 2));
}

TEST(any_flipped_bit_of_the_datagram_is_noticed)
{
	struct datagram datagram;
	uint8_t frame[sizeof(request)];

	assert_true(frame_parse(request, sizeof(request), &datagram) && datagram.checksums_hold);
	for (size_t bit = 8 * 14; bit < 8 * 42; bit++) {
		memcpy(frame, request, sizeof(frame));
		frame[bit / 8] ^= (uint8_t)(1 << bit % 8);
		assert_false(
		    frame_parse(frame, sizeof(frame), &datagram) && datagram.checksums_hold);
	}
}

TEST(the_reply_is_exact)
{
	struct endpoint own = server();
	struct datagram asked;
	uint8_t reply[REPLY_SIZE];

	assert_true(frame_parse(request, sizeof(request), &asked));
	frame_reply(reply, &own, &asked.source, 0xfedcba98);
	assert_memory_equal(reply,
	    "\x40\0\0\0\0\0\2\0\0\0\0\x25\x08\0"
	    "\x45\0\0\x20\0\0\0\0\x40\x11\x66\xcb\x0a\0\0\1\x0a\0\0\2"
	    "\0\x25\x04\x01\0\x0c\0\0\xfe\xdc\xba\x98",
	    REPLY_SIZE);
}

TEST(the_count_of_seconds_starts_again_in_2036)
{
	assert_int_equal(rfc868_seconds(0), 2208988800);	  /* RFC 868's own example */
	assert_int_equal(rfc868_seconds(2085978495), UINT32_MAX); /* 2036-02-07 06:28:15 */
	assert_int_equal(rfc868_seconds(2085978496), 0);
	assert_int_equal(rfc868_seconds(INT64_C(2147483648)), 61505152); /* past a 32-bit time_t */
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_request_may_be_broadcast_or_direct),
		cmocka_unit_test(other_frames_are_not_requests),
		cmocka_unit_test(lengths_that_lie_are_refused),
		cmocka_unit_test(no_answer_goes_to_a_group_or_off_the_network),
		cmocka_unit_test(any_flipped_bit_of_the_datagram_is_noticed),
		cmocka_unit_test(the_reply_is_exact),
		cmocka_unit_test(the_count_of_seconds_starts_again_in_2036),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
