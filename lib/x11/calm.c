#include "lib/x11/calm.h"

#include <sys/param.h>
#include <sys/socket.h>

#include "lib/base/clock.h"
#include "lib/base/message.h"
#include "lib/session/guest-protocol.h"

enum { ANSWER_MS = 3000 };
/* A program that outlasted an earlier wait and is still busy may always be, as an emulator is. */
enum { HOPELESS_STREAK = 200, HOPELESS_MS = 300 };
/* A start has pauses of a frame or two. A program that animates has no longer ones, but many. */
enum { IDLE_IN_A_ROW = 16, IDLE_IN_ALL = 200 };

static int line = -1;

void calm_open(const struct arguments *arguments)
{
	line = option_descriptor(arguments, "--idle-fd", false);
}

bool calm_is_known(void)
{
	return line >= 0;
}

static int busy_streak(void)
{
	struct message answer;
	int busy = 0;

	if (line >= 0 &&
	    !(message_say(line, GUEST_BUSY, 0) && readable_by(line, clock_now() + ANSWER_MS) &&
		message_receive(line, &answer) && message_is(&answer, GUEST_BUSY, &busy))) {
		/* So that no later command takes a late answer for its own. */
		shutdown(line, SHUT_RDWR);
		line = -1;
	}
	return busy;
}

bool calm_is_busy(void)
{
	return busy_streak() > 0;
}

int64_t calm_patience(int64_t milliseconds)
{
	return busy_streak() > HOPELESS_STREAK ? MIN(milliseconds, HOPELESS_MS) : milliseconds;
}

struct starting starting_begin(int64_t milliseconds)
{
	return (struct starting){ .deadline = clock_now() + calm_patience(milliseconds) };
}

bool starting_is_over(struct starting *starting)
{
	if (calm_is_busy()) {
		starting->idle_in_a_row = 0;
	} else {
		starting->idle_in_a_row++;
		starting->idle_in_all++;
	}
	return starting->idle_in_a_row >= IDLE_IN_A_ROW || starting->idle_in_all >= IDLE_IN_ALL ||
	    clock_now() >= starting->deadline;
}

static bool is_new(const struct window *window, const struct window *target)
{
	return !window->ready && window->role <= ROLE_DIALOG &&
	    (target->role == ROLE_ROOT ? window->screen == target->screen : window == target);
}

bool starting_concerns(const struct scene *scene, const struct window *window)
{
	for (size_t i = 0; calm_is_known() && i < scene->count; i++)
		if (is_new(&scene->windows[i], window))
			return true;
	return false;
}

void starting_note_over(const struct scene *scene, const struct window *window)
{
	for (size_t i = 0; i < scene->count; i++) {
		if (!is_new(&scene->windows[i], window))
			continue;
		scene->windows[i].ready = true;
		/* The window may have gone, which is nobody's error. */
		xcb_discard_reply(scene->connection,
		    xcb_change_property_checked(scene->connection, XCB_PROP_MODE_REPLACE,
			scene->windows[i].id, scene->atoms[ATOM_READY], XCB_ATOM_CARDINAL, 32, 0,
			NULL)
			.sequence);
	}
}
