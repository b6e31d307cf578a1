/*
 * Reading what a person would see in a window's rectangle. That is the root window's pixels: the
 * window's own are black where a menu covers it, and an error where it leaves the screen.
 */
#pragma once

#include "lib/base/hasher.h"
#include "lib/x11/picture.h"
#include "lib/x11/target.h"

struct view {
	/* Both relative to the target's client area. shown is the part that is on the screen. */
	struct box wanted, shown;
};

/* An empty region means the whole client area. Dies if it is outside that, or off the screen. */
struct view capture_view(const struct scene *scene, const struct window *target, struct box region);

/* Freezes the display. Read the scene after this, so that it and the pixels agree. */
void capture_freeze(const struct scene *scene);
void capture_thaw(const struct scene *scene);
/* Thaws as early as it can. If hash is given, the pixels are added to it as they arrive. */
struct picture capture_pixels(const struct scene *scene, const struct window *target,
    struct view view, struct hasher *hasher);
