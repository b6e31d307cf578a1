/* The verbs key and type. Both come down to a row of presses, sent in batches. */
#include "xinput/sender.h"

#include <X11/extensions/XTest.h>
#include <X11/keysym.h>
#include <string.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/x11/presses.h"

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
	/* SDL and LibreOffice take a press that follows its key's release sooner for auto-repeat.
	 */
	REPEAT_GAP_MS = 3,
	/* A program that polls takes up to four frames over a key. */
	ALLOWANCE_PER_KEY_MS = 100,
};

enum motion { TAP, DOWN, UP };

struct typist {
	struct presses presses;
	enum motion motion;
	int64_t delay, hold;
	bool exact; /* text: the keyboard's state must not bend it */

	struct sender *sender;
	const struct window *listener; /* who gets the keys, if that is known */
	struct keymap *keymap;
	XkbStateRec found; /* as we found the keyboard */
	bool found_down[KEYCODES];
	bool just_tapped[KEYCODES];
	bool paced; /* each press and release waits for the program */
	unsigned int group;
	/* The locks that a named key has set aside, and how they were. */
	unsigned int bent_locks, true_locks;
};

static struct typist typist;

static void lock_group(unsigned int group)
{
	if (group != typist.group)
		XkbLockGroup(typist.sender->display, XkbUseCoreKbd, group);
	typist.group = group;
}

static void take_keyboard(struct sender *sender)
{
	XkbGetState(sender->display, XkbUseCoreKbd, &typist.found);
	keys_down(sender->display, typist.found_down);
	typist.group = typist.found.locked_group;
	for (int code = 0; code < KEYCODES; code++)
		if (typist.found_down[code] && typist.exact &&
		    keymap_is_modifier(typist.keymap, code))
			sender_key(sender, (KeyCode)code, false);
	if (typist.exact && typist.found.latched_mods)
		XkbLatchModifiers(sender->display, XkbUseCoreKbd, typist.found.latched_mods, 0);
	if (typist.found.latched_group)
		XkbLatchGroup(sender->display, XkbUseCoreKbd,
		    (unsigned int)-(short)typist.found.latched_group);
	if (typist.exact && typist.found.locked_mods)
		XkbLockModifiers(sender->display, XkbUseCoreKbd, typist.found.locked_mods, 0);
}

/* Caps Lock would turn a into A, and Num Lock KP_End into KP_1. An earlier chord may have set
 * either. */
static void bend_locks(const struct stroke *stroke)
{
	Display *display = typist.sender->display;
	XkbStateRec state;

	if (typist.exact || typist.motion == UP)
		return;
	XkbGetState(display, XkbUseCoreKbd, &state);
	unsigned int wanted = keymap_locks_for(typist.keymap, stroke, state.locked_mods);

	/* Under xdotool, Caps Lock applies to the keys that follow. */
	if (option_given(typist.sender->arguments, "--xdotool-keys"))
		wanted = state.locked_mods | stroke->locks;
	typist.true_locks = state.locked_mods;
	typist.bent_locks = wanted ^ state.locked_mods;
	if (typist.bent_locks)
		XkbLockModifiers(
		    display, XkbUseCoreKbd, typist.bent_locks, wanted & typist.bent_locks);
}

static void restore_locks(void)
{
	if (typist.bent_locks)
		XkbLockModifiers(typist.sender->display, XkbUseCoreKbd, typist.bent_locks,
		    typist.true_locks & typist.bent_locks);
	typist.bent_locks = 0;
}

static void give_keyboard_back(struct sender *sender)
{
	unsigned int locked = typist.found.locked_mods;

	sender->undo = NULL;
	restore_locks();
	lock_group(typist.found.locked_group);
	if (!typist.exact)
		return;
	/* Only modifiers go down again: any other key would type. */
	for (int code = 0; code < KEYCODES; code++)
		if (typist.found_down[code] && keymap_is_modifier(typist.keymap, code))
			XTestFakeKeyEvent(sender->display, (unsigned int)code, True, CurrentTime);
	if (locked)
		XkbLockModifiers(sender->display, XkbUseCoreKbd, locked, locked);
}

/* A modifier that an earlier key --down holds is not ours to release. */
static bool held_for_us(KeyCode code)
{
	return typist.motion == TAP && !typist.exact && typist.found_down[code] &&
	    keymap_is_modifier(typist.keymap, code);
}

static size_t add_key(KeyCode *keys, size_t count, KeyCode code)
{
	if (held_for_us(code) || memchr(keys, code, count))
		return count;
	keys[count] = code;
	return count + 1;
}

/* The Shift key that moves with the stroke, or 0. It also keeps the list of held keys. */
static KeyCode shift_for(const struct stroke *stroke)
{
	KeyCode shift = stroke->shifted ? keymap_find(typist.keymap, XK_Shift_L)->code : 0;

	if (typist.motion == DOWN)
		held_add_key(stroke->keysym, stroke->code, shift);
	if (typist.motion != UP)
		return shift;
	KeyCode pressed_with = held_remove_key(stroke->code);

	shift = shift ? shift : pressed_with;
	return shift && held_needs_key(shift) ? 0 : shift;
}

/* Text is spared the cost where the target confirms it: it is then paced, or goes to a toolkit. */
static void keep_from_repeat(KeyCode code)
{
	if (typist.just_tapped[code] && typist.delay < REPEAT_GAP_MS &&
	    (!typist.exact || !barrier_is_possible(typist.listener))) {
		sender_pause(typist.sender, REPEAT_GAP_MS);
		memset(typist.just_tapped, 0, sizeof typist.just_tapped);
	}
	typist.just_tapped[code] = true;
}

/* Returns the number of presses in the chord. */
static size_t send_chord(const struct press *chord)
{
	KeyCode keys[2 * CHORD_LIMIT] = { 0 };
	size_t count = 0, used = 0;
	unsigned int group = 0;

	do {
		const struct stroke *stroke = keymap_find(typist.keymap, chord[used].keysym);
		KeyCode shift = shift_for(stroke);

		if (shift)
			count = add_key(keys, count, shift);
		count = add_key(keys, count, stroke->code);
		group = stroke->group ? stroke->group : group;
	} while (chord[used++].joined);
	if (count && typist.motion == TAP)
		keep_from_repeat(keys[count - 1]);
	lock_group(group);
	bend_locks(keymap_find(typist.keymap, chord[used - 1].keysym));
	bool last = chord + used == typist.presses.items + typist.presses.count;

	for (size_t i = 0; i < count && typist.motion != UP; i++) {
		/* A key that is held cannot type until it has been up. */
		if (typist.motion == TAP && typist.found_down[keys[i]] &&
		    !keymap_is_modifier(typist.keymap, keys[i]))
			sender_key(typist.sender, keys[i], typist.found_down[keys[i]] = false);
		sender_key(typist.sender, keys[i], true);
	}
	if (typist.hold)
		sender_pause(typist.sender, typist.hold);
	else if (typist.paced)
		pace_press(typist.sender, typist.listener, last);
	for (size_t i = count; i > 0 && typist.motion != DOWN; i--)
		sender_key(typist.sender, keys[i - 1], false);
	restore_locks();
	if (typist.paced)
		pace_release(typist.sender, typist.listener, !last);
	return used;
}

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
		at += send_chord(&typist.presses.items[at]);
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

static noreturn void send_presses(const struct arguments *arguments, const struct request *request)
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
	take_keyboard(sender);
	sender->undo = give_keyboard_back;
	if (to_dialog)
		send_text_to_dialog(sender);
	else
		send_range(sender, 0, typist.presses.count);
	give_keyboard_back(sender);
	sender_dispatch(sender);
	if (barrier_pass(sender, typist.listener, clock_now() + CONFIRM_MS))
		json_set_string(sender->result, "delivery", "confirmed");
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
