#include "lib/x11/connection.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/resident.h"
#include "lib/session/recorder.h"
#include "lib/x11/compound-text.h"
#include "lib/x11/dial.h"
#include "lib/x11/framebuffer.h"

static struct line line;
static xcb_connection_t *greeted;
static bool prepared;
static void (*loss_handler)(void);

int64_t connection_timeout(const struct arguments *arguments, int64_t fallback)
{
	const char *given = option_value(arguments, "--timeout", NULL);
	int64_t limit = given ? require_seconds("--timeout", given) : 0;

	return limit ? limit : fallback;
}

bool connection_is_hurried(const struct arguments *arguments)
{
	const char *given = option_value(arguments, "--timeout", NULL);

	return given ? !require_seconds("--timeout", given) : option_given(arguments, "--at-once");
}

int64_t connection_patience(const struct arguments *arguments)
{
	const char *given = option_value(arguments, "--timeout", NULL);

	/* Nobody knows the id of a window that is still to come. */
	if (connection_is_hurried(arguments) || option_given(arguments, "--window"))
		return 0;
	return given ? require_seconds("--timeout", given) : WINDOW_WAIT_MS;
}

void connection_prepare(const struct confinement *confinement)
{
	if (prepared)
		return;
	prepared = true;
	fill_standard_descriptors();
	signal(SIGPIPE, SIG_IGN);
	line = dial();
	framebuffer_open();
	compound_text_prepare();
	confine(confinement);
}

int connection_prepare_resident(unsigned int calls)
{
	connection_prepare(&(struct confinement){ .calls = CALLS_RESIDENT | calls });
	line.socket = resident_keep(line.socket);
	framebuffer_keep();
	return line.socket;
}

void connection_limit_time(int64_t milliseconds)
{
	watchdog_start(milliseconds,
	    format("not finished after %g s; the X server may be grabbed, the program slow to "
		   "answer, or --timeout too short",
		(double)milliseconds / 1000));
}

xcb_connection_t *connection_open(int64_t milliseconds)
{
	connection_prepare(&(struct confinement){ 0 });
	connection_limit_time(milliseconds);
	if (!greeted && !(greeted = dial_greet(&line)))
		connection_refused();
	watchdog_stop();
	recorder_await_turn();
	connection_limit_time(milliseconds);
	return greeted;
}

void connection_intern(
    xcb_connection_t *connection, const char *const *names, size_t count, xcb_atom_t *atoms)
{
	xcb_intern_atom_cookie_t *cookies = allocate(count, sizeof(*cookies));

	for (size_t i = 0; i < count; i++)
		cookies[i] =
		    xcb_intern_atom(connection, false, (uint16_t)strlen(names[i]), names[i]);
	for (size_t i = 0; i < count; i++) {
		xcb_intern_atom_reply_t *reply =
		    xcb_intern_atom_reply(connection, cookies[i], NULL);

		atoms[i] = reply ? reply->atom : XCB_NONE;
		free(reply);
	}
	free(cookies);
}

void connection_refused(void)
{
	const char *display = getenv("DISPLAY");

	if (getenv(RECORDER_VARIABLE))
		die(EXIT_REFUSED, "no-display",
		    "the session's display has gone; see xwitness status");
	if (!display || !*display)
		die(EXIT_REFUSED, "no-display", "DISPLAY is not set");
	die(EXIT_REFUSED, "no-display", "cannot open display %s; check DISPLAY and XAUTHORITY",
	    display);
}

void connection_on_loss(void (*handler)(void))
{
	loss_handler = handler;
}

void connection_lost(void)
{
	if (loss_handler)
		loss_handler();
	die(EXIT_REFUSED, "not-running", "the X server went away");
}

void connection_check(xcb_connection_t *connection)
{
	if (xcb_connection_has_error(connection))
		connection_lost();
}
