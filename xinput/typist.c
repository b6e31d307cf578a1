#include "xinput/typist.h"

#include <X11/extensions/XTest.h>
#include <X11/keysym.h>
#include <string.h>

/* SDL and LibreOffice take a press that follows its key's release sooner for auto-repeat. */
enum { REPEAT_GAP_MS = 3 };

PER_COMMAND struct typist typist;

static void lock_group(unsigned int group)
{
	if (group != typist.group)
		XkbLockGroup(typist.sender->display, XkbUseCoreKbd, group);
	typist.group = group;
}

void typist_take_keyboard(struct sender *sender)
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

void typist_give_keyboard_back(struct sender *sender)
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

size_t typist_send_chord(const struct press *chord)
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
