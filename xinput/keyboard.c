/* The verbs key and type. Both come down to a row of presses, sent in batches. */
#include "xinput/typist.h"

#include <X11/keysym.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"

enum {
	/* Keys that may be on their way at once, where the target can tell us that it has them. */
	BATCH = 2000,
	/* Chords to a write. They must not fill Xlib's buffer, which would part a press from its
	   release. */
	FLUSH_EVERY = 8,
	/* How long a target may take over the last batch, before we make do with "sent". */
	CONFIRM_MS = 2000,
	/* The most that a dialog gets to take in its text. */
	DIALOG_MS = 2000,
	/* A program that polls takes up to four frames over a key. */
	ALLOWANCE_PER_KEY_MS = 100,
};

/* Where the run of whole chords from start ends that the keymap can hold at once. */
static size_t provide_from(size_t start, size_t most)
{
	size_t end = start;

	for (size_t at = start; at < typist.presses.count && end - start < most; at++) {
		if (!keymap_provide(typist.keymap, typist.presses.items[at].keysym))
			break;
		if (!typist.presses.items[at].joined)
			end = at + 1;
	}
	return end;
}

static void require_barrier(struct sender *sender)
{
	sender_sync(sender);
	if (barrier_is_possible(typist.listener) &&
	    !barrier_pass(sender, typist.listener, sender->deadline))
		die(EXIT_REFUSED, "not-responding",
		    "%s closed before it had read its input; the rest was not sent",
		    window_wording(typist.listener));
}

/* A program looks a key up when it reads it, so a slot must not change until then. */
static size_t prepare_batch(struct sender *sender, size_t start)
{
	size_t end = provide_from(start, BATCH);

	if (start > 0 || end == start)
		require_barrier(sender);
	if (end == start) {
		keymap_reclaim(typist.keymap);
		end = provide_from(start, BATCH);
	}
	if (typist.keymap->changed) {
		keymap_commit(typist.keymap);
		require_barrier(sender);
	}
	return end;
}

static void require_typeable(const struct sender *sender)
{
	const struct stroke *shift = keymap_find(typist.keymap, XK_Shift_L);
	bool reusable =
	    barrier_is_possible(typist.listener) && typist.keymap->slot_count >= CHORD_LIMIT;

	if (!shift || !keymap_is_modifier(typist.keymap, shift->code))
		die(EXIT_REFUSED, "untypeable", "the keyboard map has no Shift key");
	for (size_t i = 0; option_given(sender->arguments, "--us-keys") && i < typist.presses.count;
	     i++)
		if (!keymap_is_as_in_us(typist.keymap, typist.presses.items[i].keysym))
			die(EXIT_REFUSED, "untypeable",
			    "%s knows only the keys of a US keyboard, and the text has a character "
			    "that is not ASCII, or is elsewhere in this layout; nothing was sent",
			    window_wording(sender->target));
	if (!reusable && provide_from(0, SIZE_MAX) < typist.presses.count)
		die(EXIT_REFUSED, "untypeable",
		    "%s cannot confirm its input, so it can be given only %zu different characters "
		    "from outside the layout in all; nothing was sent",
		    window_wording(sender->target), typist.keymap->slot_count);
}

static void send_range(struct sender *sender, size_t at, size_t last)
{
	for (size_t end = at, chords = 1; at < last; chords++) {
		if (at == end)
			end = prepare_batch(sender, at);
		at += typist_send_chord(&typist.presses.items[at]);
		if (at < last && (typist.delay || at == end)) {
			sender_pause(sender, typist.delay);
			focus_require(sender);
		} else if (chords % FLUSH_EVERY == 0) {
			XFlush(sender->display);
		}
	}
}

/* A dialog checks its text a moment later, and until then ignores the Return that accepts it. */
static void send_text_to_dialog(struct sender *sender)
{
	size_t count = typist.presses.count;
	size_t text = count - (typist.presses.items[count - 1].keysym == XK_Return);

	send_range(sender, 0, text);
	if (text > 0)
		settle_briefly(sender, DIALOG_MS);
	if (text < count)
		focus_require(sender);
	send_range(sender, text, count);
}

/* A window without the focus does not say which of its fields would get the keys. */
static void disclose_once_focused(struct sender *sender)
{
	if (!passwords_are_possible())
		return;
	barrier_pass(sender, typist.listener, clock_now() + CONFIRM_MS);
	cJSON *disclosed = passwords_disclose(sender);

	if (disclosed)
		json_set(sender->result, "disclosed", disclosed);
	else
		json_set_bool(sender->result, "secret", true);
}

/* Mono ignores a key that had no symbol when it started, and cannot say so. In a chord, or for a
 * function, a letter key would be taken for its letter. */
static bool needs_real_keys(void)
{
	for (size_t i = 0; i < typist.presses.count; i++) {
		const struct press *press = &typist.presses.items[i];

		if (press->joined ||
		    (!keysym_is_character(press->keysym) &&
			!keymap_find(typist.keymap, press->keysym)))
			return false;
	}
	return typist.listener && typist.listener->names_functions &&
	    !typist.listener->answers_ping;
}

/* If it cannot confirm the key, it may still be there when the next input looks for a dialog. */
static bool may_have_closed_dialog(void)
{
	uint32_t last =
	    typist.presses.count ? typist.presses.items[typist.presses.count - 1].keysym : 0;

	return typist.listener && typist.listener->role == ROLE_DIALOG &&
	    !barrier_is_possible(typist.listener) && typist.motion == TAP &&
	    (last == XK_Return || last == XK_KP_Enter || last == XK_Escape);
}

static void send_presses(const struct arguments *arguments, const struct request *request)
{
	typist.presses = request->presses;
	typist.delay = json_integer(request->parameters, "delay_ms", 0);
	typist.hold = json_integer(request->parameters, "hold_ms", 0);
	passwords_withhold(arguments, request);
	struct sender *sender = sender_open(arguments, request,
	    (int64_t)typist.presses.count * (typist.delay + typist.hold + ALLOWANCE_PER_KEY_MS));

	typist.sender = sender;
	typist.listener = focus_listener(sender);
	typist.paced = typist.motion == TAP &&
	    (!typist.exact || pace_is_slow(sender, typist.listener, typist.delay || typist.hold));
	typist.keymap = keymap_read(sender->display);
	if (needs_real_keys())
		keymap_lend_letters(typist.keymap);
	if (typist.motion != UP)
		sender_refuse_if_blocked(sender);
	require_typeable(sender);
	bool to_dialog = typist.exact && typist.presses.count && typist.listener &&
	    typist.listener->role == ROLE_DIALOG;

	if (to_dialog)
		idle_begin(DIALOG_MS);
	sender->disclosed = passwords_disclose(sender);
	sender_commit(sender);
	if (typist.motion == UP)
		focus_take(sender);
	else
		focus_take_for_press(sender, true);
	disclose_once_focused(sender);
	typist_take_keyboard(sender);
	sender->undo = typist_give_keyboard_back;
	if (to_dialog)
		send_text_to_dialog(sender);
	else
		send_range(sender, 0, typist.presses.count);
	typist_give_keyboard_back(sender);
	sender_dispatch(sender);
	if (barrier_pass(sender, typist.listener, clock_now() + CONFIRM_MS))
		json_set_string(sender->result, "delivery", "confirmed");
	else if (may_have_closed_dialog())
		leaving_is_soon(sender, typist.listener);
	sender_finish(sender);
}

void verb_key(const struct arguments *arguments, const struct request *request)
{
	if (option_given(arguments, "--down"))
		typist.motion = DOWN;
	if (option_given(arguments, "--up"))
		typist.motion = UP;
	send_presses(arguments, request);
}

void verb_type(const struct arguments *arguments, const struct request *request)
{
	typist.exact = true;
	send_presses(arguments, request);
}
