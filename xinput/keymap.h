/*
 * Which key gives a keysym. One that the layout lacks is lent a slot on a key that has no
 * symbols: four groups of two levels make eight slots a key, 152 on a stock Xvfb.
 */
#pragma once

#include <X11/XKBlib.h>
#include <stdbool.h>
#include <stdint.h>

enum { KEYCODES = 256, SLOTS_PER_KEY = 8 };

struct stroke {
	uint32_t keysym; /* 0 in a free slot */
	KeyCode code;
	bool shifted;
	unsigned int group;
	unsigned int locks; /* Num Lock, for a digit of the keypad */
};

struct keymap {
	Display *display;
	XkbDescPtr description;
	struct stroke layout[4 * KEYCODES], slots[SLOTS_PER_KEY * KEYCODES];
	size_t layout_count, slot_count;
	size_t slots_per_key;
	unsigned int num_lock; /* its modifier */
	bool changed;	       /* since the server last heard */
};

/* Slots that an earlier sender filled stay as they are. */
struct keymap *keymap_read(Display *display);
/*
 * Lends the second to fourth groups of the letter and digit keys instead, 216 slots, as a keyboard
 * with several layouts has them. It does nothing if those groups are in use.
 */
void keymap_lend_letters(struct keymap *keymap);
/* NULL if no key gives it. */
const struct stroke *keymap_find(const struct keymap *keymap, uint32_t keysym);
/* Whether it is on the key where a US keyboard has it. */
bool keymap_is_as_in_us(const struct keymap *keymap, uint32_t keysym);
/* Makes sure that keymap_find() will succeed. False if that needs a slot and none is free. */
bool keymap_provide(struct keymap *keymap, uint32_t keysym);
/* Frees every slot. Safe only once the target has read all the keys that used them. */
void keymap_reclaim(struct keymap *keymap);
/* Sends the slots to the server. */
void keymap_commit(struct keymap *keymap);
/* The locked modifiers under which the stroke gives its keysym: those given, or else none of them.
 */
unsigned int keymap_locks_for(
    const struct keymap *keymap, const struct stroke *stroke, unsigned int locked);
bool keymap_is_modifier(const struct keymap *keymap, int code);
