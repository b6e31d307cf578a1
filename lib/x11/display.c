#include "lib/x11/display.h"

#include <X11/Xlib-xcb.h>
#include <X11/Xproto.h>

#include "lib/base/clock.h"
#include "lib/x11/connection.h"

static xcb_connection_t *opened;
static Display *wrapped;
static bool failed, took_events;

/* Windows vanish between any two calls, so an error is news for the caller, not the end. */
static int note_error(Display *display, XErrorEvent *error)
{
	(void)display;
	/* That is only a look, and may be at any window that had the focus an instant ago. */
	failed |= error->request_code != X_QueryTree;
	return 0;
}

static int lose_server(Display *display)
{
	(void)display;
	connection_lost();
}

/*
 * Xlib cannot be given a connection, and a confined tool cannot make one. It calls this name to get
 * it, and a program's own definition comes before libxcb's.
 */
xcb_connection_t *xcb_connect(const char *name, int *screen)
{
	(void)name;
	(void)screen;
	return opened;
}

static Display *wrap(xcb_connection_t *connection)
{
	opened = connection;
	XSetErrorHandler(note_error);
	XSetIOErrorHandler(lose_server);
	if (!(wrapped = XOpenDisplay(NULL)))
		connection_refused();
	return wrapped;
}

Display *display_open(int64_t milliseconds)
{
	xcb_connection_t *connection = connection_open(milliseconds);

	return wrapped ? wrapped : wrap(connection);
}

void display_forget(Display *display)
{
	XSync(display, True);
	failed = false;
}

Display *display_of(xcb_connection_t *connection)
{
	if (!wrapped) {
		took_events = XQLength(wrap(connection)) > 0;
		XSetEventQueueOwner(wrapped, XCBOwnsEventQueue);
	}
	return wrapped;
}

bool display_took_events(void)
{
	bool took = took_events;

	took_events = false;
	return took;
}

bool display_catch_up(Display *display)
{
	if (XNextRequest(display) != XLastKnownRequestProcessed(display) + 1)
		XSync(display, False);
	bool succeeded = !failed;

	failed = false;
	return succeeded;
}

bool display_sync(Display *display)
{
	XSync(display, False);
	return display_catch_up(display);
}

enum display_wake display_next_event(Display *display, int other, int64_t deadline, XEvent *event)
{
	struct pollfd watched[] = { { other, POLLIN, 0 },
		{ ConnectionNumber(display), POLLIN, 0 } };

	while (!XPending(display)) {
		if (!poll_until(watched, LENGTH(watched), deadline))
			return WOKE_DEADLINE;
		if (watched[0].revents)
			return WOKE_DESCRIPTOR;
	}
	/* A stream of events must not hold off the deadline. */
	if (clock_now() > deadline)
		return WOKE_DEADLINE;
	XNextEvent(display, event);
	return WOKE_EVENT;
}
