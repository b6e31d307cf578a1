/*
 * Keeping two clicks from becoming a double click. The last is noted on the root window, so that
 * this works between commands. A guest that forges the note can gain only a short delay.
 */
#include "xinput/sender.h"

#include <X11/Xatom.h>

#include "lib/base/clock.h"

/* A little beyond the usual toolkits' limits, which are at most 500 ms and 5 pixels. */
enum { DOUBLE_CLICK_MS = 550, DOUBLE_CLICK_PIXELS = 8 };
enum { LAG_MS = 10 };
enum { BUTTON, X, Y, TIME, FIELDS };

static PER_COMMAND xcb_get_property_cookie_t asked;

static Window root_of(const struct sender *sender)
{
	return sender->scene.roots[sender->target->screen].id;
}

void click_ask(const struct sender *sender)
{
	asked = xcb_get_property(sender->scene.connection, false, (xcb_window_t)root_of(sender),
	    sender->scene.atoms[ATOM_LAST_CLICK], XCB_ATOM_CARDINAL, 0, FIELDS);
}

void click_await_turn(struct sender *sender, int button, int count, int x, int y)
{
	xcb_get_property_reply_t *reply =
	    xcb_get_property_reply(sender->scene.connection, asked, NULL);

	if (reply && reply->format == 32 && reply->value_len == FIELDS) {
		const uint32_t *last = xcb_get_property_value(reply);
		uint32_t age = (uint32_t)clock_now() - last[TIME];
		bool near = llabs((int64_t)last[X] - x) <= DOUBLE_CLICK_PIXELS &&
		    llabs((int64_t)last[Y] - y) <= DOUBLE_CLICK_PIXELS;

		/* GTK takes a double click for two, if it comes soon after a click anywhere in the
		 * control. */
		if (age < DOUBLE_CLICK_MS &&
		    (count > 1 || (near && last[BUTTON] == (uint32_t)button)))
			sender_pause(sender, DOUBLE_CLICK_MS - age);
	}
	free(reply);
}

static void write_note(struct sender *sender, int button, int x, int y)
{
	long note[FIELDS] = { button, x, y, (long)(uint32_t)clock_now() };

	XChangeProperty(sender->display, root_of(sender), sender->scene.atoms[ATOM_LAST_CLICK],
	    XA_CARDINAL, 32, PropModeReplace, (const unsigned char *)note, FIELDS);
}

void click_note(struct sender *sender, int button, int x, int y)
{
	int64_t noted = clock_now();

	write_note(sender, button, x, y);
	sender_sync(sender);
	/* The server stamps the press when it gets to it, which may have been much later. */
	if (clock_now() - noted > LAG_MS)
		write_note(sender, button, x, y);
}
