#include "xinput/sender.h"

#include <X11/Xlib-xcb.h>
#include <X11/extensions/XTest.h>
#include <signal.h>
#include <stdlib.h>

#include "lib/attended.h"
#include "lib/clock.h"
#include "lib/die.h"
#include "lib/process.h"
#include "xinput/connection.h"

/* There is one, and the exit handlers need it. */
static struct sender the_sender;
static bool armed;

static void release_everything(void)
{
	struct sender *sender = &the_sender;

	if (!armed)
		return;
	armed = false;
	for (unsigned int code = 0; code < KEYCODES; code++) {
		if (sender->keys[code])
			sender_key(sender, (KeyCode)code, false);
		if (sender->buttons[code])
			sender_button(sender, code, false);
	}
	if (sender->undo)
		sender->undo(sender);
	XSync(sender->display, False);
}

static int lose_server(Display *display)
{
	(void)display;
	armed = false;
	/* The input may be what ended the program, and the server with it. */
	if (the_sender.dispatched)
		sender_finish(&the_sender);
	connection_lost();
}

struct sender *sender_open(const struct arguments *arguments, const char *action,
    const cJSON *parameters, int64_t allowance)
{
	struct sender *sender = &the_sender;
	struct selection selection = target_selection(arguments, "main");
	int64_t limit = connection_timeout(arguments, X_TIMEOUT_MS + allowance);
	int unused;

	attended_request(action, parameters, limit);
	sender->display = display_open(limit);
	sender->signals = -1;
	XSetIOErrorHandler(lose_server);
	/* Without the extension, libXtst does nothing and says nothing. */
	if (!XTestQueryExtension(sender->display, &unused, &unused, &unused, &unused))
		die(EXIT_REFUSED, "unsupported", "the X server has no XTEST extension");
	sender->scene.connection = XGetXCBConnection(sender->display);
	scene_read(&sender->scene);
	sender->target = target_require(&selection, &sender->scene);
	sender->result = window_json(sender->target);
	json_set_string(sender->result, "action", action);
	json_set_string(sender->result, "delivery", "sent");
	return sender;
}

void sender_commit(struct sender *sender)
{
	attended_intent(window_json(sender->target));
	/* From here on a signal is taken between keys, so that none is left down. */
	sender->signals = signal_descriptor((const int[]){ SIGTERM, SIGINT, SIGHUP, 0 });
	armed = atexit(release_everything) == 0;
}

static bool has_focus(const struct sender *sender)
{
	Window window, root, *children;
	unsigned int count;
	int revert;

	/* Toolkits move the focus on to a window of their own inside the target. */
	XGetInputFocus(sender->display, &window, &revert);
	while (window > PointerRoot && window != sender->target->id) {
		if (!XQueryTree(sender->display, window, &root, &window, &children, &count))
			return false;
		XFree(children);
	}
	return window == sender->target->id;
}

void sender_focus(struct sender *sender)
{
	/* A menu holds the keyboard by a grab, and closes if the focus moves. */
	if (sender->target->role == ROLE_ROOT || sender->target->role == ROLE_POPUP ||
	    has_focus(sender))
		return;
	XSetInputFocus(sender->display, sender->target->id, RevertToParent, CurrentTime);
	if (!has_focus(sender))
		die(EXIT_REFUSED, "no-focus", "%s did not take the focus, so nothing was sent",
		    window_wording(sender->target));
}

void sender_key(struct sender *sender, KeyCode code, bool down)
{
	XTestFakeKeyEvent(sender->display, code, down, CurrentTime);
	sender->keys[code] = down;
}

void sender_button(struct sender *sender, unsigned int button, bool down)
{
	XTestFakeButtonEvent(sender->display, button, down, CurrentTime);
	sender->buttons[button] = down;
}

void sender_message(struct sender *sender, enum atom type, long mask, const long data[5])
{
	const struct window *target = sender->target;
	XEvent event = { .xclient = { .type = ClientMessage,
			     .window = target->id,
			     .message_type = sender->scene.atoms[type],
			     .format = 32 } };

	for (int i = 0; i < 5; i++)
		event.xclient.data.l[i] = data[i];
	XSendEvent(sender->display, mask ? sender->scene.roots[target->screen].id : target->id,
	    False, mask, &event);
}

bool sender_next_event(struct sender *sender, int64_t deadline, XEvent *event)
{
	enum display_wake wake =
	    display_next_event(sender->display, sender->signals, deadline, event);

	if (wake == WOKE_DESCRIPTOR || readable_by(sender->signals, 0))
		die(EXIT_REFUSED, "interrupted",
		    "stopped by a signal; part of the input may have been sent");
	return wake == WOKE_EVENT;
}

void sender_sync(struct sender *sender)
{
	if (!display_sync(sender->display))
		die(EXIT_REFUSED, "rejected",
		    "the X server rejected part of the input; is %s gone?",
		    window_wording(sender->target));
}

void sender_pause(struct sender *sender, int64_t milliseconds)
{
	XEvent event;

	sender_sync(sender);
	for (int64_t end = clock_now() + milliseconds; sender_next_event(sender, end, &event);)
		continue;
}

void sender_finish(struct sender *sender)
{
	armed = false;
	watchdog_stop();
	json_print(sender->result);
	exit(EXIT_DONE);
}
