/*
 * A grab in Tk leaves no trace on the server, and any of its windows may hold one. But Tk plays
 * window manager where there is none: it adopts the focus when told that the pointer has brought
 * it, and sets it back to PointerRoot when that leaves. A window behind a grab does neither.
 */
#include "xinput/sender.h"

#include <X11/Xatom.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/clock.h"
#include "lib/x11/calm.h"

enum { ANSWER_MS = 2000, REGISTRY_WORDS = 1024 };

static xcb_get_property_reply_t *read_property(
    const struct sender *sender, uint32_t window, enum atom name)
{
	xcb_connection_t *connection = sender->scene.connection;

	return xcb_get_property_reply(connection,
	    xcb_get_property(connection, false, window, sender->scene.atoms[name],
		XCB_GET_PROPERTY_TYPE_ANY, 0, REGISTRY_WORDS),
	    NULL);
}

/* Each entry of the registry is a window's id in hexadecimal, a name and a NUL. */
bool tk_owns(const struct sender *sender, const struct window *window)
{
	xcb_get_property_reply_t *reply =
	    read_property(sender, sender->scene.roots[0].id, ATOM_INTERP_REGISTRY);
	size_t length = reply ? (size_t)xcb_get_property_value_length(reply) : 0;
	char *entries = allocate(length + 1, 1);
	bool found = false;

	if (length)
		memcpy(entries, xcb_get_property_value(reply), length);
	for (size_t at = 0; at < length; at += strlen(entries + at) + 1)
		found |=
		    !((strtoul(entries + at, NULL, 16) ^ window->id) & sender->scene.client_mask);
	free(entries);
	free(reply);
	return found;
}

static bool is_sibling(const struct sender *sender, const struct window *window)
{
	return window != sender->target && window->role <= ROLE_DIALOG &&
	    !((window->id ^ sender->target->id) & sender->scene.client_mask);
}

const struct window *tk_possible_blocker(const struct sender *sender)
{
	const struct scene *scene = &sender->scene;
	const struct window *target = sender->target, *found = NULL;

	if (target->role > ROLE_DIALOG || target->answers_ping || target->names_functions)
		return NULL;
	for (const struct window *window = scene->windows; window < scene->windows + scene->count;
	     window++)
		if (is_sibling(sender, window) &&
		    (!found || found->role != ROLE_DIALOG || window->role == ROLE_DIALOG))
			found = window;
	return found && tk_owns(sender, target) ? found : NULL;
}

static void tell_of_crossing(const struct sender *sender, int type)
{
	XEvent event = { .xcrossing = { .type = type,
			     .window = sender->target->id,
			     .root = sender->scene.roots[sender->target->screen].id,
			     .mode = NotifyNormal,
			     .detail = NotifyAncestor,
			     .same_screen = True,
			     .focus = True } };

	XSendEvent(sender->display, sender->target->id, False, NoEventMask, &event);
}

/* It must not have the focus. A window of ours holds that, and hears when Tk takes it away. */
static bool passes_focus_on(struct sender *sender)
{
	Display *display = sender->display;
	Window holder = XCreateWindow(display, sender->scene.roots[sender->target->screen].id, -1,
	    -1, 1, 1, 0, 0, InputOnly, CopyFromParent, CWOverrideRedirect | CWEventMask,
	    &(XSetWindowAttributes){ .override_redirect = True, .event_mask = FocusChangeMask });
	bool passed = false;
	XEvent event;

	XMapWindow(display, holder);
	XSetInputFocus(display, holder, RevertToNone, CurrentTime);
	/* A new dialog grabs only once it has seen itself mapped, and may claim the focus then. */
	focus_await_reaction(sender);
	XSetInputFocus(display, holder, RevertToNone, CurrentTime);
	sender_pause(sender, 0);
	while (XCheckTypedWindowEvent(display, holder, FocusOut, &event))
		continue;
	tell_of_crossing(sender, EnterNotify);
	tell_of_crossing(sender, LeaveNotify);
	for (struct starting answering = starting_begin(ANSWER_MS); !passed &&
	     (calm_is_known() ? !starting_is_over(&answering) : clock_now() < answering.deadline);)
		for (int64_t next = clock_now() + CALM_ASK_EVERY_MS;
		     !passed && sender_next_event(sender, next, &event);)
			passed = event.type == FocusOut && event.xfocus.window == holder;
	XDestroyWindow(display, holder);
	/* A manager gives a loose focus to a window of its choice, which must not come after ours.
	 */
	barrier_pass_manager(sender);
	return passed;
}

static uint32_t sum_of_siblings(const struct sender *sender)
{
	uint32_t sum = 0;

	for (size_t i = 0; i < sender->scene.count; i++)
		if (is_sibling(sender, &sender->scene.windows[i]))
			sum += sender->scene.windows[i].id * sender->scene.windows[i].id;
	return sum;
}

/* Asking costs a window its focus, on which programs act; so the answer is noted, with who was
 * there. */
bool tk_takes_input(struct sender *sender, bool has_focus)
{
	xcb_get_property_reply_t *note = read_property(sender, sender->target->id, ATOM_UNBLOCKED);
	uint32_t siblings = sum_of_siblings(sender);
	bool known = note && note->format == 32 && note->value_len == 1 &&
	    *(const uint32_t *)xcb_get_property_value(note) == siblings;

	free(note);
	if (known && has_focus)
		return true;
	if (!passes_focus_on(sender))
		return false;
	XChangeProperty(sender->display, sender->target->id, sender->scene.atoms[ATOM_UNBLOCKED],
	    XA_CARDINAL, 32, PropModeReplace, (const unsigned char *)&(long){ siblings }, 1);
	return true;
}
