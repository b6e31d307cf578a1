/*
 * Following part of a screen through XDamage, reading only what was drawn on. These pixels do not
 * come through the camera, so where it has something to hide, nothing may leave here but when and
 * where they changed.
 */
#pragma once

#include <X11/Xlib.h>

#include "lib/x11/camera.h"
#include "lib/x11/stillness.h"

struct watch {
	Display *display;
	const struct scene *scene;
	int damage_event;
	XID *damage; /* one a screen */

	int screen;
	struct box area, dirty; /* in that screen's coordinates */
	struct stillness stillness;
	/* If asked for, the frame as it was at first; but only from when watch_update() reads. */
	bool keeps_original;
	struct picture original;
	bool followed; /* watch_update() has read something since watch_aim() */
	int64_t changed_at;
	struct box last_change; /* relative to area */
};

/* From now on, drawing on any screen brings an event. */
struct watch watch_make(Display *display, const struct scene *scene);
/* It may also be a zeroed one. */
void watch_close(struct watch *watch);
/* Call it before a look of one's own: whatever is drawn later brings a new event. */
void watch_rearm(struct watch *watch);
/* Attends to the area of this shot, and to no other. ignored is relative to its target. */
void watch_aim(struct watch *watch, const struct shot *shot, struct boxes ignored);
/* The same, and it takes over the shot's picture. */
void watch_take(struct watch *watch, const struct shot *shot, struct boxes ignored);
/* Give it every event. True for one of its own. */
bool watch_note(struct watch *watch, const XEvent *event);
/* Reads what is dirty. Programs repaint without a change, so that need not move changed_at. */
void watch_update(struct watch *watch);
/* Instead, for a plain camera's picture of the area, on a frozen display: brings that up to date,
 * and thaws. */
void watch_patch(struct watch *watch, const struct picture *picture);
