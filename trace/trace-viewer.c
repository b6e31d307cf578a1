/*
 * trace-viewer: join one VNC viewer to the live view, and hold each key and each move of the
 * pointer back until trace-scribe has seen the screen that it is meant for.
 */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/address.h"
#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/options.h"
#include "trace/rfb.h"

enum { VERSION_SIZE = 12, MINOR_AT = 8, CHALLENGE_SIZE = 16, BY_PASSWORD = 2, BLOCK = 1 << 16 };

static const struct syntax syntax = {
	"trace-viewer --session-fd N --listen-fd N --socket-fd N --until-fd N --scribe-fd N",
	"session-fd= listen-fd= socket-fd= until-fd= scribe-fd=", .command_at = 0
};

struct link {
	int listener, until, scribe, viewer, server;
	uint8_t passed[UINT8_MAX + 1]; /* the last part of the handshake */
	struct buffer unread;	       /* from the viewer */
	size_t held;		       /* the length of the gesture that the scribe is judging */
	size_t skipping;
};

/* Someone who connects and never gives the password makes way for whoever comes next. */
static bool pass(struct link *link, int from, size_t length)
{
	struct pollfd watched[] = { { from, POLLIN, 0 }, { link->listener, POLLIN, 0 },
		{ link->until, POLLIN, 0 }, { link->scribe, POLLIN, 0 } };
	ssize_t more = 0;

	for (size_t at = 0; at < length; at += (size_t)more)
		if (!poll_until(watched, LENGTH(watched), NO_DEADLINE) || !watched[0].revents ||
		    (more = read(from, link->passed + at, length - at)) <= 0)
			return false;
	link->passed[length] = '\0';
	return write_all(from == link->viewer ? link->server : link->viewer, link->passed, length);
}

static bool pass_screen(const struct link *link)
{
	static char block[BLOCK];
	ssize_t length = read(link->server, block, sizeof(block));

	return length > 0 && write_all(link->viewer, block, (size_t)length);
}

/* Before version 3.7 the server names the kind of security, and from then on the viewer does. */
static bool pass_security(struct link *link)
{
	if (strtol((const char *)link->passed + MINOR_AT, NULL, 10) < 7)
		return pass(link, link->server, 4) && link->passed[3] == BY_PASSWORD;
	return pass(link, link->server, 1) && pass(link, link->server, link->passed[0]) &&
	    pass(link, link->viewer, 1) && link->passed[0] == BY_PASSWORD;
}

/* Nothing that a viewer sends is recorded unless the server has taken its password. */
static bool shake_hands(struct link *link)
{
	if (!pass(link, link->server, VERSION_SIZE) || !pass(link, link->viewer, VERSION_SIZE) ||
	    !pass_security(link) || !pass(link, link->server, CHALLENGE_SIZE) ||
	    !pass(link, link->viewer, CHALLENGE_SIZE) || !pass(link, link->server, 4))
		return false;
	if (memcmp(link->passed, (uint8_t[4]){ 0 }, 4) == 0)
		return pass(link, link->viewer, 1);
	while (pass(link, link->server, 1))
		continue;
	return false;
}

/* False if the view or the scribe has ended first. */
static bool admit(struct link *link, const char *path)
{
	struct pollfd watched[] = { { link->listener, POLLIN, 0 }, { link->until, POLLIN, 0 },
		{ link->scribe, POLLIN, 0 } };

	while (poll_until(watched, LENGTH(watched), NO_DEADLINE) && !watched[1].revents &&
	    !watched[2].revents) {
		link->viewer = accept4(link->listener, NULL, NULL, SOCK_CLOEXEC);
		link->server = link->viewer < 0 ? -1 : unix_connect(path, SOCK_STREAM);
		if (link->server >= 0 && shake_hands(link))
			return true;
		close(link->viewer);
		close(link->server);
	}
	return false;
}

static bool consume(struct link *link, size_t length, bool passes)
{
	bool written = !passes || write_all(link->server, link->unread.data, length);

	link->unread.length -= length;
	memmove(link->unread.data, link->unread.data + length, link->unread.length);
	return written;
}

/* The viewer's clipboard stays outside, as the server would have it anyway. */
static bool take_messages(struct link *link)
{
	while (!link->held && link->unread.length) {
		size_t skipped = MIN(link->skipping, link->unread.length);

		link->skipping -= skipped;
		consume(link, skipped, false);
		struct rfb_message message =
		    rfb_parse((const uint8_t *)link->unread.data, link->unread.length);

		if (message.kind == RFB_INCOMPLETE || message.kind == RFB_UNKNOWN)
			return message.kind == RFB_INCOMPLETE;
		if (message.kind == RFB_CLIPBOARD)
			link->skipping = message.length;
		if (message.kind == RFB_OTHER && !consume(link, message.length, true))
			return false;
		if (message.kind != RFB_GESTURE)
			continue;
		link->held = message.length;
		if (!write_all(link->scribe, &message.gesture, sizeof(message.gesture)))
			return false;
	}
	return true;
}

static bool hear_viewer(struct link *link)
{
	static char block[BLOCK];
	ssize_t length = read(link->viewer, block, sizeof(block));

	if (length > 0)
		buffer_append(&link->unread, block, (size_t)length);
	return length > 0 && take_messages(link);
}

static bool hear_scribe(struct link *link)
{
	size_t length = link->held;
	char verdict;

	link->held = 0;
	return read(link->scribe, &verdict, 1) == 1 &&
	    consume(link, length, verdict == GESTURE_PASS) && take_messages(link);
}

static void relay(struct link *link)
{
	for (bool open = true; open;) {
		struct pollfd watched[] = { { link->scribe, POLLIN, 0 },
			{ link->server, POLLIN, 0 },
			{ link->held ? -1 : link->viewer, POLLIN, 0 } };

		poll_until(watched, LENGTH(watched), NO_DEADLINE);
		open = (!watched[0].revents || hear_scribe(link)) &&
		    (!watched[1].revents || pass_screen(link)) &&
		    (!watched[2].revents || hear_viewer(link));
	}
}

int main(int argc, char **argv)
{
	die_without_json();
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	struct link link = { option_descriptor(&arguments, "--listen-fd", true),
		option_descriptor(&arguments, "--until-fd", true),
		.scribe = option_descriptor(&arguments, "--scribe-fd", true) };
	int place = option_descriptor(&arguments, "--socket-fd", true);

	options_expect(&arguments, 0, 0);
	/* Only so that it counts as the session's. */
	if (setns(option_descriptor(&arguments, "--session-fd", true), CLONE_NEWUSER) < 0)
		die_system("cannot join the session");
	close_other_descriptors((int[]){ link.listener, link.until, link.scribe, place }, 4);
	signal(SIGPIPE, SIG_IGN);
	confine(&(struct confinement){ .calls = CALLS_ACCEPT | CALLS_UNIX });
	if (!admit(&link, format("/proc/self/fd/%d", place)))
		return EXIT_DONE;
	close(link.listener);
	setsockopt(link.viewer, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof(int));
	relay(&link);
	return EXIT_DONE;
}
