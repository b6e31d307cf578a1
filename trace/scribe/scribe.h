/* Turning what a person does into the lines of a script. */
#pragma once

#include <X11/Xlib.h>

#include "lib/x11/camera.h"
#include "trace/gesture.h"
#include "trace/scribe/naming.h"

/* A window as it was at some look, which outlasts that look. */
struct place {
	uint32_t id;
	struct box area;
	struct list words; /* that choose it */
	bool is_root;	   /* they choose the screen, and area is that */
};

enum draft_kind {
	NO_DRAFT,
	DRAFT_CLICK,
	DRAFT_MENU,
	DRAFT_SCROLL,
	DRAFT_FRAME,
	DRAFT_KEYS,
	DRAFT_TEXT
};

/* A line that what comes next may still change, as a second click does. */
struct draft {
	enum draft_kind kind;
	struct place place;
	struct list words;
	bool by_locator;	/* it waits for its control, and names no window */
	bool needs_rest;	/* it goes by position, on a screen that had come to rest */
	struct picture picture; /* that PICTURE_WORD stands for, if it has a size */
	int count;		/* of clicks, of turns of the wheel, or of windows */
	unsigned int button;
	int x, y;	    /* on the screen */
	const char *handle; /* of the field that was clicked or is being typed in; or NULL */
	struct buffer text;
	bool secret, in_password;
};

#define PICTURE_WORD "PICTURE"

struct scribe {
	Display *display;
	struct scene scene;
	struct window_choice choice;
	struct camera camera;
	XID damage;
	uint32_t hot_key;

	/* The last look. It is fresh until the next key or button is passed on. */
	cJSON *nodes;
	bool fresh, rested;
	int64_t input_at, drawn_at, asked_at; /* the last is of passwords */
	struct picture unhovered; /* the screen before the pointer left the last step's place */

	struct draft draft;
	struct draft prelude;	/* a click on the field that is being typed in */
	struct place addressed; /* by the last line */
	uint32_t clicked;	/* the window that was last clicked in */
	unsigned int buttons, modifiers;
	int x, y;
	int64_t pressed_at;
	bool pressed_at_rest, next_is_secret;
};

/* look.c */
void look_begin(struct scribe *scribe);
/* Takes the events that have come. */
void look_drain(struct scribe *scribe);
/* Lets the program catch up with the input so far, and then reads its windows and controls. */
void look(struct scribe *scribe);
void look_note_input(struct scribe *scribe);
/* The whole screen, redacted; it has no size if the camera refuses. It reads the scene afresh. */
struct picture look_picture(struct scribe *scribe);
/* The top window at the pointer, with its frame; or the root. */
const struct window *look_under_pointer(const struct scribe *scribe);
/* The window that keys are for. Without a window manager it gets the focus, as it will in play. */
const struct window *look_for_keys(struct scribe *scribe);
void look_focus(struct scribe *scribe, const struct window *window);
const struct window *look_find(const struct scribe *scribe, uint32_t id);
struct place look_place(const struct scribe *scribe, const struct window *window);
bool look_in_password(struct scribe *scribe);

/* lines.c */
/* Writes any draft. With a fresh look it can say more. */
void lines_flush(struct scribe *scribe);
void lines_write(struct scribe *scribe, const struct draft *draft);
/* So that a script does not end before its last input has had its effect. */
void lines_conclude(struct scribe *scribe);

/* pointer.c, keys.c and expect.c. False from keys_take() keeps the key from the program. */
void pointer_take(struct scribe *scribe, struct gesture gesture);
bool keys_take(struct scribe *scribe, struct gesture gesture);
/* Those that are down, as "ctrl+shift"; or NULL. */
const char *keys_modifiers(unsigned int modifiers);
void expect_under_pointer(struct scribe *scribe);
