/*
 * A game or an emulator looks at the keys and buttons once a frame, and misses a press that is over
 * by then. So a press stays down until the program has read it, and has finished that frame.
 */
#include "xinput/sender.h"

#include <X11/extensions/XTest.h>

#include "lib/base/clock.h"

enum {
	/* Two frames at 60 Hz, for a program that cannot say when it has read its input. */
	BLIND_MS = 35,
	/* Less than the time after which toolkits repeat the action of a button that is held. */
	EVENT_DRIVEN_MS = 100,
};

static bool may_poll(const struct window *window)
{
	return window && !window->event_driven && !barrier_is_final(window) &&
	    window->role != ROLE_POPUP;
}

static bool has_property(const struct sender *sender, uint32_t window, enum atom name)
{
	xcb_connection_t *connection = sender->scene.connection;
	xcb_get_property_reply_t *reply = xcb_get_property_reply(connection,
	    xcb_get_property(connection, false, window, sender->scene.atoms[name],
		XCB_GET_PROPERTY_TYPE_ANY, 0, 0),
	    NULL);
	bool found = reply && reply->type != XCB_NONE;

	free(reply);
	return found;
}

/* Besides those that name functions, Xt names a leader, and Tk registers itself on the root. */
static bool is_of_a_toolkit(const struct sender *sender, const struct window *window)
{
	return window->names_functions || has_property(sender, window->id, ATOM_WM_CLIENT_LEADER) ||
	    tk_owns(sender, window);
}

bool pace_is_slow(const struct sender *sender, const struct window *window, bool has_own_pace)
{
	return may_poll(window) &&
	    (barrier_is_possible(window) || (!has_own_pace && !is_of_a_toolkit(sender, window)));
}

/* The answer comes while the program still reads events, and what we send then joins that frame. */
static void await_frame(struct sender *sender, const struct window *window)
{
	int64_t deadline = clock_now() + PACE_MS;

	if (!barrier_is_possible(window))
		sender_pause(sender, BLIND_MS);
	else if (!barrier_pass(sender, window, deadline))
		return;
	idle_await_until(sender, MIN(deadline, clock_now() + EVENT_DRIVEN_MS));
	barrier_pass(sender, window, deadline);
}

void pace_press(struct sender *sender, const struct window *window, bool last)
{
	if (!window || barrier_is_final(window) || window->role == ROLE_POPUP)
		return;
	/* A program may answer a press by grabbing the server until the release. */
	XTestGrabControl(sender->display, True);
	sender_sync(sender);
	sender->only_releases_left = last;
	if (may_poll(window))
		await_frame(sender, window);
	else
		barrier_pass(sender, window, clock_now() + EVENT_DRIVEN_MS);
}

void pace_release(struct sender *sender, const struct window *window, bool more)
{
	if (may_poll(window) && (more || barrier_is_possible(window))) {
		sender_sync(sender);
		await_frame(sender, window);
	}
}
