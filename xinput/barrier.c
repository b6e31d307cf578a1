/*
 * XSync only shows that the server has the input. To know that the program has read it, we put a
 * question in its queue behind the input, and wait for the answer.
 */
#include "xinput/sender.h"

#include "lib/base/clock.h"
#include "lib/base/text.h"
#include "lib/x11/calm.h"

enum { EDITRES_VERSION = 5 };

/* xterm closes when it is pinged, but answers the Editres protocol, as Athena programs do. */
static bool speaks_editres(const struct window *target)
{
	return text_equal(target->class, "XTerm") || text_equal(target->class, "UXTerm") ||
	    text_equal(target->class, "KOI8RXTerm");
}

static PER_COMMAND bool pings_are_lost;
/* Ours, for the answers of xterm and of a window manager. */
static PER_COMMAND Window owner, probe;

void barrier_do_without_pings(void)
{
	pings_are_lost = true;
}

static bool answers_ping(const struct window *window)
{
	return window->answers_ping && !pings_are_lost;
}

bool barrier_is_possible(const struct window *window)
{
	return window && (answers_ping(window) || speaks_editres(window));
}

bool barrier_is_final(const struct window *window)
{
	return speaks_editres(window);
}

static void ask(struct sender *sender, const struct window *target, long token)
{
	const xcb_atom_t *atoms = sender->scene.atoms;
	Window root = sender->scene.roots[target->screen].id;

	/* A ping is answered to the root, by Qt under the second mask; the root also tells when the
	 * target goes. */
	XSelectInput(sender->display, root, SubstructureNotifyMask | StructureNotifyMask);
	if (answers_ping(target)) {
		sender_message(sender, target, ATOM_WM_PROTOCOLS, 0,
		    (long[5]){ atoms[ATOM_NET_WM_PING], token, target->id });
		return;
	}
	/* The program answers by asking for the selection that the message names. */
	if (!owner)
		owner = XCreateWindow(
		    sender->display, root, 0, 0, 1, 1, 0, 0, InputOnly, CopyFromParent, 0, NULL);
	XSetSelectionOwner(sender->display, atoms[ATOM_EDITRES_COMMAND], owner, CurrentTime);
	sender_message(sender, target, ATOM_EDITRES, 0,
	    (long[5]){ token, atoms[ATOM_EDITRES_COMMAND], 0, EDITRES_VERSION });
}

static bool is_answer(
    const struct sender *sender, const struct window *target, const XEvent *event, long token)
{
	const XSelectionRequestEvent *request = &event->xselectionrequest;

	if (event->type == ClientMessage)
		return event->xclient.data.l[0] == sender->scene.atoms[ATOM_NET_WM_PING] &&
		    event->xclient.data.l[1] == token;
	if (event->type != SelectionRequest)
		return false;
	XEvent refusal = { .xselection = { .type = SelectionNotify,
			       .requestor = request->requestor,
			       .selection = request->selection,
			       .target = request->target,
			       .property = None,
			       .time = request->time } };

	XSendEvent(sender->display, request->requestor, False, NoEventMask, &refusal);
	/* It may be a late answer to an earlier sender, which gave up on it. */
	return request->time == (Time)token &&
	    !((request->requestor ^ target->id) & sender->scene.client_mask);
}

static bool is_viewable(const struct sender *sender, const struct window *target)
{
	XWindowAttributes attributes;

	return XGetWindowAttributes(sender->display, target->id, &attributes) &&
	    attributes.map_state == IsViewable;
}

static long next_token(void)
{
	static PER_COMMAND int64_t asked;

	/* Toolkits read it as a time, so it stays small, yet differs between senders. */
	asked = (asked ? asked : clock_now() * 40503) + 1;
	return 1 + asked % 0xffff;
}

bool barrier_finds_athena(struct sender *sender, const struct window *window)
{
	long token = next_token();
	XEvent event;

	ask(sender, window, token);
	for (struct starting reacting = starting_begin(MANAGER_MS); !starting_is_over(&reacting);)
		for (int64_t next = clock_now() + CALM_ASK_EVERY_MS;
		     sender_next_event(sender, next, &event);)
			if (is_answer(sender, window, &event, token))
				return true;
	return false;
}

bool barrier_pass(struct sender *sender, const struct window *window, int64_t deadline)
{
	long token = next_token();
	bool answered = false;
	XEvent event;

	if (!barrier_is_possible(window))
		return false;
	ask(sender, window, token);
	for (bool present = is_viewable(sender, window);
	     present && !answered && sender_next_event(sender, deadline, &event);) {
		answered = is_answer(sender, window, &event, token);
		/* Not by the event alone: it may be an old one, of a window that is back. */
		present = event.type != UnmapNotify || event.xunmap.window != window->frame ||
		    is_viewable(sender, window);
	}
	/* Asking a window that has gone is an error, but not one in the input. */
	display_sync(sender->display);
	return answered;
}

/*
 * A manager freezes the pointer at a press until it has given the focus, and later input could
 * overtake the click. It is also the one to move a window of ours, which tells when it is done.
 */
void barrier_pass_manager(struct sender *sender)
{
	static PER_COMMAND int x;
	const struct window *root = &sender->scene.roots[sender->target->screen];
	XEvent event;

	if (!root->managed)
		return;
	if (!probe) {
		probe = XCreateSimpleWindow(sender->display, root->id, 0, 0, 1, 1, 0, 0, 0);
		XSelectInput(sender->display, probe, StructureNotifyMask);
	}
	XMoveWindow(sender->display, probe, ++x, 0);
	for (int64_t deadline = clock_now() + MANAGER_MS;
	     sender_next_event(sender, deadline, &event);)
		if (event.type == ConfigureNotify && event.xconfigure.window == probe &&
		    event.xconfigure.x == x)
			return;
}

void barrier_close(const struct sender *sender)
{
	if (owner)
		XDestroyWindow(sender->display, owner);
	if (probe)
		XDestroyWindow(sender->display, probe);
}
