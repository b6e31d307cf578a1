/*
 * A dialog stays for a moment after the input that closes it, while its button is shown pressed.
 * The next input would be refused by a hair, so what is in the way gets that moment to go.
 */
#include "xinput/sender.h"

#include "lib/base/clock.h"
#include "lib/x11/calm.h"
#include "lib/x11/connection.h"

/* GTK takes the longest over a button, 250 ms, and is asleep meanwhile. */
enum { ASLEEP_MS = 400, BUSY_MS = 3000 };

static bool is_viewable(const struct sender *sender, const struct window *window)
{
	xcb_connection_t *connection = sender->scene.connection;
	xcb_generic_error_t *error = NULL;
	xcb_get_window_attributes_reply_t *reply = xcb_get_window_attributes_reply(
	    connection, xcb_get_window_attributes(connection, window->frame), &error);
	bool viewable = reply && reply->map_state == XCB_MAP_STATE_VIEWABLE;

	free(reply);
	free(error);
	return viewable;
}

bool leaving_is_soon(struct sender *sender, const struct window *window)
{
	int64_t started = clock_now(), left = sender->deadline - started;
	int64_t most = connection_is_hurried(sender->arguments) ? 0 : MIN(BUSY_MS, left / 2);
	struct starting working = starting_begin(most);

	while (is_viewable(sender, window)) {
		if (starting_is_over(&working) && clock_now() - started >= MIN(ASLEEP_MS, most))
			return false;
		sender_pause(sender, CALM_ASK_EVERY_MS);
	}
	return true;
}

bool leaving_await(struct sender *sender, const struct window *window)
{
	if (!leaving_is_soon(sender, window))
		return false;
	/* Its program has yet to give the input back to the others. */
	focus_await_reaction(sender);
	/* Others point into the scene, so it stays there, as nothing. */
	sender->scene.windows[window - sender->scene.windows] =
	    (struct window){ .screen = window->screen, .role = ROLE_OTHER, .kind = window->kind };
	return true;
}
