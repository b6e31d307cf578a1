/* The keyboard's focus: giving it to the target, and knowing who has it. */
#include "xinput/sender.h"

#include "lib/base/die.h"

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
	const struct window *top = NULL;

	for (const struct window *window = sender->scene.windows;
	     pointer.on_screen && window < sender->scene.windows + sender->scene.count; window++)
		if (window->screen == sender->target->screen &&
		    box_contains(window->outline, pointer.x, pointer.y))
			top = window;
	return top;
}

/* A menu holds the keyboard by a grab, and closes if the focus moves. */
static bool takes_focus(const struct window *window)
{
	return window && window->role != ROLE_ROOT && window->role != ROLE_POPUP;
}

/* If the window closes, keys are to go nowhere, not to the window under the pointer. */
static void give_focus(const struct sender *sender, const struct window *window)
{
	Window focus = current_focus(sender);

	XSetInputFocus(sender->display, top_level_of(sender, focus) == window ? focus : window->id,
	    RevertToNone, CurrentTime);
}

void focus_require(const struct sender *sender)
{
	if (takes_focus(sender->target) &&
	    top_level_of(sender, current_focus(sender)) != sender->target)
		die(EXIT_REFUSED, "no-focus",
		    "%s has closed or lost the focus; the rest was not sent",
		    window_wording(sender->target));
}

/* Without a window manager, nobody else gives it to a new dialog, or back to the window below. */
static const struct window *heir_to_focus(const struct sender *sender, Window focus)
{
	const struct window *holder = top_level_of(sender, focus), *heir = NULL;

	for (const struct window *window = sender->scene.windows;
	     window < sender->scene.windows + sender->scene.count; window++)
		if (window->screen == sender->target->screen && window->role <= ROLE_DIALOG &&
		    (!holder || window->modal_for == (heir ? heir : holder)->id))
			heir = window;
	return heir;
}

void focus_take(struct sender *sender)
{
	if (takes_focus(sender->target)) {
		give_focus(sender, sender->target);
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
