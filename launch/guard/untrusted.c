/* A cookie of the SECURITY extension's, whose clients cannot send input or see other clients. */
#include "launch/guard/guard.h"

#include <string.h>
#include <sys/uio.h>
#include <xcb/xcbext.h>

#include "launch/cookie.h"
#include "lib/base/file.h"

enum {
	GENERATE_AUTHORIZATION = 1,
	WITH_TIMEOUT = 1,
	WITH_TRUST_LEVEL = 2,
	NEVER = 0,
	UNTRUSTED = 1
};

struct request {
	uint8_t major, minor;
	uint16_t length, scheme_length, data_length;
	uint32_t given;
	char scheme[20];
	uint32_t timeout, trust_level;
};

struct reply {
	xcb_generic_reply_t header;
	uint32_t id;
	uint16_t cookie_length;
	uint8_t padding[18], cookie[COOKIE_SIZE];
};

/* libxcb has no binding for this extension. */
static struct reply *generate(xcb_connection_t *connection)
{
	static xcb_extension_t security = { "SECURITY", 0 };
	struct request request = { .scheme_length = strlen(COOKIE_SCHEME),
		.given = WITH_TIMEOUT | WITH_TRUST_LEVEL,
		.scheme = COOKIE_SCHEME,
		.timeout = NEVER,
		.trust_level = UNTRUSTED };
	/* It wants two places of its own before ours. */
	struct iovec parts[3] = { [2] = { &request, sizeof(request) } };

	if (!guard_has_extension(connection, security.name))
		guard_fail("the X server lacks SECURITY, so it cannot make an untrusted cookie");
	struct reply *reply = guard_reply(xcb_wait_for_reply(connection,
	    xcb_send_request(connection, XCB_REQUEST_CHECKED, parts + 2,
		&(xcb_protocol_request_t){ 1, &security, GENERATE_AUTHORIZATION, 0 }),
	    NULL));

	if (reply->header.length != COOKIE_SIZE / 4 || reply->cookie_length != COOKIE_SIZE)
		guard_fail("the X server made a cookie of the wrong size");
	return reply;
}

void guard_make_untrusted_cookie(
    cJSON *facts, xcb_connection_t *connection, struct line *spare, int output)
{
	static char scheme[] = COOKIE_SCHEME;
	struct reply *reply = generate(connection);
	struct buffer file = cookie_file(reply->cookie);

	spare->cookie =
	    (xcb_auth_info_t){ sizeof(scheme) - 1, scheme, COOKIE_SIZE, (char *)reply->cookie };
	xcb_connection_t *untrusted = dial_greet(spare);

	if (!untrusted || guard_has_extension(untrusted, "XTEST"))
		guard_fail("the untrusted cookie is not admitted, or can still send input");
	if (!write_all(output, file.data, file.length))
		die_system("cannot write the untrusted cookie");
	json_set_bool(facts, "untrusted_cookie_lacks_xtest", true);
}
