/* From text and key names to keysyms. Pure: bad input is refused here, before any connection. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/base/memory.h"

enum { CHORD_LIMIT = 8 };
/* In place of a keysym, with a keycode added. No keysym has this bit. */
enum { BY_KEYCODE = 1 << 30 };

struct press {
	uint32_t keysym;
	bool joined; /* held down while the next is pressed */
};

/* Starts zeroed. */
struct presses {
	struct press *items;
	size_t count, capacity;
};

struct key_names {
	struct list aliases; /* NAME=KEY, which wins over the built-in names */
	/* An alias is then only a whole chord, meta is Mod1, ctrl+X has Shift, and 38 is a keycode.
	 */
	bool as_xdotool;
};

/* Both return what is wrong with their input, or NULL. */
char *presses_add_text(struct presses *presses, const char *text, size_t length);
char *presses_add_chord(struct presses *presses, const char *chord, const struct key_names *names);

/* One spelling for a character that has both an old keysym and a Unicode one. */
uint32_t keysym_canonical(uint32_t keysym);
/* Of a keysym in that spelling. */
bool keysym_is_character(uint32_t keysym);
