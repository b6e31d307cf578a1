/* Pressing one chord so that it arrives as it is meant, whatever state the keyboard is in. */
#pragma once

#include "lib/x11/presses.h"
#include "xinput/sender.h"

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

/* There is one, and the sender's undo needs it. */
extern struct typist typist;

/* Notes the keyboard's state, and for text sets it aside. The second restores it. */
void typist_take_keyboard(struct sender *sender);
void typist_give_keyboard_back(struct sender *sender);
/* Its keys must be in the keymap. Returns the number of presses in the chord. */
size_t typist_send_chord(const struct press *chord);
