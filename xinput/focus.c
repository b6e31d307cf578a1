/* The keyboard's focus: giving it to the target, and knowing who has it. */
#include "xinput/sender.h"

#include <X11/Xatom.h>
#include <X11/extensions/Xdamage.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/x11/calm.h"

/* The most that a program gets to take the focus, and then to act on having it. */
enum { OFFER_MS = 3000, REACTION_MS = 1000 };

/* The top-level in the scene that is window, or holds it as toolkits' focus windows are held. */
static const struct window *top_level_of(const struct sender *sender, Window window)
{
	Window root, *children;
	unsigned int count;

	for (; window > PointerRoot; XFree(children)) {
		for (size_t i = 0; i < sender->scene.count; i++)
			if (sender->scene.windows[i].id == window)
				return &sender->scene.windows[i];
		if (!XQueryTree(sender->display, window, &root, &window, &children, &count))
			break;
	}
	return NULL;
}

static Window current_focus(const struct sender *sender)
{
	Window focus;
	int revert;

	XGetInputFocus(sender->display, &focus, &revert);
	return focus;
}

static const struct window *under_pointer(const struct sender *sender)
{
	struct pointer pointer = sender_pointer(sender, sender->target->screen);

	return pointer.on_screen ? occlusion_window_at(sender, pointer.x, pointer.y) : NULL;
}

/* A menu holds the keyboard by a grab, and closes if the focus moves. */
static bool takes_focus(const struct window *window)
{
	return window && window->role != ROLE_ROOT && window->role != ROLE_POPUP;
}

static bool has_focus(const struct sender *sender, const struct window *window)
{
	return top_level_of(sender, current_focus(sender)) == window;
}

/* The ICCCM wants the server's time in an offer, and the server tells that only in an event. */
static Time server_time(struct sender *sender, Window root)
{
	Window clock =
	    XCreateWindow(sender->display, root, 0, 0, 1, 1, 0, 0, InputOnly, CopyFromParent,
		CWEventMask, &(XSetWindowAttributes){ .event_mask = PropertyChangeMask });
	XEvent event = { 0 };

	XChangeProperty(sender->display, clock, sender->scene.atoms[ATOM_CLOCK], XA_CARDINAL, 32,
	    PropModeReplace, NULL, 0);
	while (event.type != PropertyNotify || event.xproperty.window != clock)
		sender_next_event(sender, NO_DEADLINE, &event);
	XDestroyWindow(sender->display, clock);
	return event.xproperty.time;
}

/* It is free to decline, and says nothing then. A guest that has gone to sleep has decided. */
static void offer_focus(struct sender *sender, const struct window *window)
{
	int64_t deadline = clock_now() + OFFER_MS;
	struct starting deciding = starting_begin(OFFER_MS);
	Time now = server_time(sender, sender->scene.roots[window->screen].id);

	sender_message(sender, window, ATOM_WM_PROTOCOLS, 0,
	    (long[5]){ sender->scene.atoms[ATOM_WM_TAKE_FOCUS], (long)now });
	while (!has_focus(sender, window) && clock_now() < deadline &&
	    !(calm_is_known() && starting_is_over(&deciding)))
		sender_pause(sender, CALM_ASK_EVERY_MS);
	/* It passes the news from thread to thread, and keys could overtake that. */
	idle_await_until(sender, clock_now() + calm_patience(REACTION_MS));
}

/* Among its own windows, Mono goes by which one the manager calls active, and not by the focus. */
static bool follows_manager(const struct sender *sender, const struct window *window)
{
	const struct scene *scene = &sender->scene;

	if (!window->names_functions || window->answers_ping || window->takes_own_focus)
		return false;
	for (const struct window *other = scene->windows; other < scene->windows + scene->count;
	     other++)
		if (other != window && other->role <= ROLE_DIALOG &&
		    !((other->id ^ window->id) & scene->client_mask))
			return true;
	return false;
}

static void declare_active(struct sender *sender, const struct window *window)
{
	const struct window *root = &sender->scene.roots[window->screen];

	if (root->managed)
		barrier_pass_manager(sender);
	else
		XChangeProperty(sender->display, root->id,
		    sender->scene.atoms[ATOM_NET_ACTIVE_WINDOW], XA_WINDOW, 32, PropModeReplace,
		    (const unsigned char *)&(long){ window->id }, 1);
}

/* If the window closes, keys are to go nowhere, not to the window under the pointer. */
static void set_focus(struct sender *sender, const struct window *window)
{
	if (window->takes_own_focus && !has_focus(sender, window))
		offer_focus(sender, window);
	Window focus = current_focus(sender);

	if (top_level_of(sender, focus) == window)
		XSetInputFocus(sender->display, focus, RevertToNone, CurrentTime);
	else if (!window->takes_own_focus)
		XSetInputFocus(sender->display, window->id, RevertToNone, CurrentTime);
}

static void give_focus(struct sender *sender, const struct window *window)
{
	set_focus(sender, window);
	if (!follows_manager(sender, window))
		return;
	declare_active(sender, window);
	focus_await_reaction(sender);
}

void focus_require(const struct sender *sender)
{
	if (takes_focus(sender->target) && !has_focus(sender, sender->target))
		die(EXIT_REFUSED, "no-focus",
		    "%s has closed or lost the focus; the rest was not sent",
		    window_wording(sender->target));
}

/* Without a window manager, nobody else gives it to a new dialog, or back to the window below. */
static const struct window *heir_to_focus(const struct sender *sender, Window focus)
{
	const struct window *holder = top_level_of(sender, focus), *heir = NULL;

	if (holder)
		return holder->screen == sender->target->screen ?
		    target_blocker(&sender->scene, holder) :
		    NULL;
	for (const struct window *window = sender->scene.windows;
	     window < sender->scene.windows + sender->scene.count; window++)
		if (window->screen == sender->target->screen && window->role <= ROLE_DIALOG)
			heir = window;
	return heir;
}

/* As give_focus() would leave it. */
static bool has_been_given(const struct sender *sender, const struct window *window)
{
	Window focus;
	int revert;

	XGetInputFocus(sender->display, &focus, &revert);
	return revert == RevertToNone && top_level_of(sender, focus) == window &&
	    !follows_manager(sender, window);
}

void focus_take(struct sender *sender)
{
	if (takes_focus(sender->target)) {
		if (has_been_given(sender, sender->target))
			return;
		give_focus(sender, sender->target);
		/* Whether that matters depends on the input. */
		if (!sender->target->takes_own_focus)
			focus_require(sender);
		return;
	}
	Window focus = current_focus(sender);
	bool ours_to_give = sender->target->role == ROLE_ROOT && !sender->target->managed;
	const struct window *heir = ours_to_give ? heir_to_focus(sender, focus) : NULL;

	if (heir)
		give_focus(sender, heir);
	else if (focus == None)
		XSetInputFocus(sender->display, PointerRoot, RevertToPointerRoot, CurrentTime);
}

void focus_await_reaction(struct sender *sender)
{
	struct starting reacting = starting_begin(REACTION_MS);

	do
		sender_pause(sender, CALM_ASK_EVERY_MS);
	while (!starting_is_over(&reacting));
}

/* For a toolkit that we do not know: a window behind a modal dialog usually ignores the focus. */
static bool draws_on_focus(struct sender *sender)
{
	Display *display = sender->display;
	int first_event, unused;
	bool drew = false;
	XEvent event;

	if (!XDamageQueryExtension(display, &first_event, &unused))
		return false;
	XSetInputFocus(display, None, RevertToNone, CurrentTime);
	focus_await_reaction(sender);
	Damage damage = XDamageCreate(display, sender->target->id, XDamageReportNonEmpty);

	/* All of the window counts as drawn at first. */
	XDamageSubtract(display, damage, None, None);
	sender_pause(sender, 0);
	while (XCheckTypedEvent(display, first_event + XDamageNotify, &event))
		watch_note(&sender->watch, &event);
	set_focus(sender, sender->target);
	if (follows_manager(sender, sender->target))
		declare_active(sender, sender->target);
	for (struct starting reacting = starting_begin(REACTION_MS);
	     !drew && !starting_is_over(&reacting);)
		for (int64_t next = clock_now() + CALM_ASK_EVERY_MS;
		     sender_next_event(sender, next, &event);)
			drew |= event.type == first_event + XDamageNotify &&
			    ((const XDamageNotifyEvent *)&event)->damage == damage;
	XDamageDestroy(display, damage);
	return drew;
}

static bool has_own_menu_open(const struct sender *sender)
{
	for (size_t i = 0; i < sender->scene.count; i++)
		if (target_owns_popup(&sender->scene, sender->target, &sender->scene.windows[i]))
			return true;
	return false;
}

/* For a program that neither says which dialogs are modal nor takes the focus by itself. */
static const struct window *find_silent_blocker(
    struct sender *sender, const struct window *dialog, const struct window *grabber)
{
	const struct window *target = sender->target;

	/* Asking would close a menu, and a window that could open one is not blocked. */
	if (grabber && has_focus(sender, target) && has_own_menu_open(sender))
		return NULL;
	if (grabber)
		return tk_takes_input(sender, has_focus(sender, target)) ? NULL : grabber;
	if (!dialog || target->takes_own_focus)
		return NULL;
	/* An Athena window shows the focus even while it discards all input. */
	return draws_on_focus(sender) && !barrier_finds_athena(sender, target) ? NULL : dialog;
}

/* Gives the target the focus, unless that shows a dialog to be in the way. It returns that. */
static const struct window *take_unless_blocked(struct sender *sender)
{
	const struct window *target = sender->target,
			    *dialog = target_possible_blocker(&sender->scene, target),
			    *grabber = tk_possible_blocker(sender);
	Window before = dialog || grabber ? current_focus(sender) : None;
	const struct window *blocker = find_silent_blocker(sender, dialog, grabber);

	if (blocker) {
		/* That window may have closed meanwhile, which is no error in the input. */
		XSetInputFocus(sender->display, before, RevertToNone, CurrentTime);
		if (follows_manager(sender, blocker))
			give_focus(sender, blocker);
		display_sync(sender->display);
		return blocker;
	}
	focus_take(sender);
	return dialog && !has_focus(sender, target) ? dialog : NULL;
}

void focus_take_for_press(struct sender *sender, bool of_key)
{
	const struct window *target = sender->target;

	occlusion_refuse_grab(sender, of_key);
	for (const struct window *blocker; (blocker = take_unless_blocked(sender));)
		if (!leaving_await(sender, blocker))
			sender_refuse_blocked(sender, blocker);
	/* A palette of tools takes clicks, and never the focus. */
	if (of_key && target->takes_own_focus && takes_focus(target) && !has_focus(sender, target))
		die(EXIT_REFUSED, "no-focus", "%s did not take the focus; nothing was sent",
		    window_wording(target));
}

void focus_follow_click(struct sender *sender)
{
	const struct window *clicked =
	    sender->target->role == ROLE_ROOT && !sender->target->managed ? under_pointer(sender) :
									    NULL;

	if (takes_focus(clicked))
		give_focus(sender, clicked);
}

const struct window *focus_listener(const struct sender *sender)
{
	if (sender->target->role != ROLE_ROOT)
		return sender->target;
	Window focus = current_focus(sender);
	const struct window *heir = sender->target->managed ? NULL : heir_to_focus(sender, focus);

	if (heir)
		return heir;
	return focus == PointerRoot ? under_pointer(sender) : top_level_of(sender, focus);
}
