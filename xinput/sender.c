#include "xinput/sender.h"

#include <X11/Xlib-xcb.h>
#include <X11/extensions/XTest.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/process.h"
#include "lib/session/recorder.h"
#include "lib/x11/calm.h"
#include "lib/x11/connection.h"

enum { RELEASE_MS = 500 };

/* There is one, and the exit handlers need it. */
static PER_COMMAND struct sender the_sender;
static PER_COMMAND bool armed;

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

static void report(const struct sender *sender)
{
	watchdog_stop();
	json_print(sender->result);
}

static noreturn void report_and_exit(const struct sender *sender)
{
	report(sender);
	exit(EXIT_DONE);
}

static void lose_server(void)
{
	armed = false;
	/* The input may be what ended the program, and the server with it. */
	if (the_sender.dispatched || the_sender.only_releases_left)
		report_and_exit(&the_sender);
}

/* Without the extension, libXtst does nothing and says nothing. */
static void require_xtest(Display *display)
{
	static bool present;
	int unused;

	if (!present &&
	    !(present = XTestQueryExtension(display, &unused, &unused, &unused, &unused)))
		die(EXIT_REFUSED, "unsupported", "the X server has no XTEST extension");
}

struct sender *sender_connect(
    const struct arguments *arguments, const struct request *request, int64_t allowance)
{
	struct sender *sender = &the_sender;
	int64_t limit = connection_timeout(arguments, X_TIMEOUT_MS + allowance);

	sender->arguments = arguments;
	sender->choice = request->choice;
	sender->result = json_object();
	json_set_string(sender->result, "action", request->action);
	json_set_string(sender->result, "delivery", "sent");
	if (option_given(arguments, "--no-ping"))
		barrier_do_without_pings();
	sender->listener = option_descriptor(arguments, "--sent-fd", false);
	calm_open(arguments);
	conditions_describe(arguments, request->parameters);
	frame_describe(arguments, request->parameters);
	approval_read(arguments);
	sender->ignored = boxes_from_json(json_get(request->parameters, "ignore"));
	sender->patience = connection_patience(arguments);
	recorder_request(request->action, request->parameters,
	    sender->patience + STARTING_MS + limit + RELEASE_MS +
		settle_expect(request->parameters));
	/* The watchdog cannot release anything, so it comes only after our own deadline. */
	sender->display = display_open(limit + RELEASE_MS);
	sender->limit = limit;
	sender->deadline = clock_now() + limit;
	sender->signals = -1;
	connection_on_loss(lose_server);
	require_xtest(sender->display);
	sender->scene.connection = XGetXCBConnection(sender->display);
	scene_read(&sender->scene);
	return sender;
}

void sender_aim(struct sender *sender, const struct window *target)
{
	cJSON *result = window_json(target);

	json_merge(result, sender->result, NULL);
	sender->result = result;
	sender->target = target;
}

void sender_allow(struct sender *sender, int64_t milliseconds)
{
	sender->deadline = clock_now() + milliseconds;
	connection_limit_time(milliseconds + RELEASE_MS);
}

static const struct window *await_appearance(struct sender *sender)
{
	const struct window *found = target_find(&sender->choice, &sender->scene);
	int64_t deadline = clock_now() + sender->patience;
	XEvent event;

	if (found || !sender->patience)
		return target_require(&sender->choice, &sender->scene);
	sender_allow(sender, sender->patience + sender->limit);
	sender->scene.watched = &sender->watched;
	scene_watch(&sender->scene);
	do {
		/* One look answers all that is queued. */
		while (XQLength(sender->display) > 0 && sender_next_event(sender, deadline, &event))
			continue;
		scene_read(&sender->scene);
		found = target_find(&sender->choice, &sender->scene);
	} while (!found && sender_next_event(sender, deadline, &event));
	sender_allow(sender, sender->limit);
	return target_require(&sender->choice, &sender->scene);
}

const struct window *sender_await_window(struct sender *sender)
{
	const struct window *found = await_appearance(sender);

	if (!idle_await_start(sender, found))
		return found;
	scene_read(&sender->scene);
	return target_require(&sender->choice, &sender->scene);
}

struct sender *sender_open(
    const struct arguments *arguments, const struct request *request, int64_t allowance)
{
	struct sender *sender = sender_connect(arguments, request, allowance);

	sender_aim(sender, sender_await_window(sender));
	return sender;
}

/* A person has taken some time to approve, and approved what was there before. */
static void look_again(struct sender *sender)
{
	sender_allow(sender, sender->limit);
	frame_require_same_windows(sender);
	conditions_require(sender);
	approval_require(sender);
	settle_begin(sender);
	held_look(sender);
	recorder_go();
}

void sender_commit(struct sender *sender)
{
	conditions_require(sender);
	if (option_given(sender->arguments, "--dry-run")) {
		json_set_string(sender->result, "delivery", "none");
		report_and_exit(sender);
	}
	/* Before the intent, so that a failure is a refusal; unless a person is to be waited for.
	 */
	if (!recorder_will_wait())
		settle_begin(sender);
	cJSON *intent = window_json(sender->target);

	json_set(intent, "titles", scene_titles(&sender->scene));
	/* So that an observer of input can tell ours from that of any other client. */
	json_set_integer(
	    intent, "x_client", xcb_get_setup(sender->scene.connection)->resource_id_base);
	if (sender->disclosed)
		json_set(intent, "disclosed", sender->disclosed);
	approval_describe(sender, intent);
	recorder_state_intent(intent);
	/* While the intent goes to the disk. */
	held_look(sender);
	if (recorder_await_leave())
		look_again(sender);
	/* From here on a signal is taken between keys, so that none is left down. */
	sender->signals = signal_descriptor((const int[]){ SIGTERM, SIGINT, SIGHUP, 0 });
	armed = atexit(release_everything) == 0;
	held_begin(sender, sender->releases_everything);
}

void sender_refuse_occluded(const struct sender *sender, const struct window *cover, int x, int y)
{
	cJSON *details = json_object();

	json_set(details, "covered_by", window_json(cover));
	die_add_details(json_compact(details));
	die(EXIT_REFUSED, "occluded",
	    "%s covers %d,%d of %s; close it, aim at it, or use window raise",
	    window_wording(cover), x, y, window_wording(sender->target));
}

void sender_refuse_blocked(const struct sender *sender, const struct window *dialog)
{
	cJSON *details = json_object();

	json_set(details, "blocked_by", window_json(dialog));
	die_add_details(json_compact(details));
	die(EXIT_REFUSED, "modal-dialog", "%s takes no input while %s is open; aim at that with %s",
	    window_wording(sender->target), window_wording(dialog),
	    dialog->role == ROLE_DIALOG ? format("--window-kind %s", dialog->kind) : "--title");
}

/* Its keys would go to the dialog, and its clicks nowhere, while the record named the target. */
void sender_refuse_if_blocked(struct sender *sender)
{
	for (const struct window *dialog;
	     (dialog = target_blocker(&sender->scene, sender->target));)
		if (!leaving_await(sender, dialog))
			sender_refuse_blocked(sender, dialog);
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

struct window_choice sender_own_choice(const struct sender *sender)
{
	struct window_choice choice = choice_at(&sender->choice, NULL);

	choice.root = sender->target->role == ROLE_ROOT;
	choice.id = sender->target->id;
	choice.screen = sender->target->screen;
	return choice;
}

void sender_watch(struct sender *sender)
{
	if (!sender->watch.display)
		sender->watch = watch_make(sender->display, &sender->scene);
	watch_rearm(&sender->watch);
}

struct pointer sender_pointer(const struct sender *sender, int screen)
{
	struct pointer pointer = { 0 };
	Window root, child;
	int x, y;

	pointer.on_screen = XQueryPointer(sender->display, sender->scene.roots[screen].id, &root,
	    &child, &pointer.x, &pointer.y, &x, &y, &pointer.state);
	return pointer;
}

void sender_message(struct sender *sender, const struct window *target, enum atom type, long mask,
    const long data[5])
{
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
	enum display_wake wake = display_next_event(
	    sender->display, sender->signals, MIN(deadline, sender->deadline), event);

	if (wake == WOKE_DESCRIPTOR || readable_by(sender->signals, 0))
		die(EXIT_REFUSED, "interrupted", "stopped by a signal; %s",
		    sender->dispatched ? "the input had been sent" :
					 "part of the input may have been sent");
	if (wake == WOKE_EVENT)
		watch_note(&sender->watch, event);
	if (!sender->dispatched && clock_now() >= sender->deadline)
		die(EXIT_REFUSED, "timeout",
		    "the time was up before all the input was sent; see --timeout");
	return wake == WOKE_EVENT;
}

static void require_accepted(const struct sender *sender, bool accepted)
{
	if (!accepted)
		die(EXIT_REFUSED, "rejected",
		    "the X server rejected part of the input; is %s gone?",
		    window_wording(sender->target));
}

void sender_sync(struct sender *sender)
{
	require_accepted(sender, display_sync(sender->display));
}

void sender_pause(struct sender *sender, int64_t milliseconds)
{
	XEvent event;

	sender_sync(sender);
	for (int64_t end = clock_now() + milliseconds; sender_next_event(sender, end, &event);)
		continue;
}

void sender_dispatch(struct sender *sender)
{
	held_report(sender);
	require_accepted(sender, display_catch_up(sender->display));
	armed = false;
	sender->dispatched = true;
	recorder_done(sender->result);
	/* It only lets the listener make a head start, so a failure does not matter. */
	if (sender->listener >= 0)
		write_all(sender->listener, "\n", 1);
}

void sender_finish(struct sender *sender)
{
	settle_finish(sender);
	report(sender);
}

void sender_leave_nothing(void)
{
	struct sender *sender = &the_sender;
	const uint32_t *watched = (const uint32_t *)(void *)sender->watched.data;

	connection_limit_time(X_TIMEOUT_MS);
	for (size_t i = 0; i < sender->watched.length / sizeof(*watched); i++)
		XSelectInput(sender->display, watched[i], NoEventMask);
	for (int i = 0; i < sender->scene.screen_count; i++)
		XSelectInput(sender->display, sender->scene.roots[i].id, NoEventMask);
	barrier_close(sender);
	watch_close(&sender->watch);
	XTestGrabControl(sender->display, False);
	display_forget(sender->display);
}
