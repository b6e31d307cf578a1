/* The one way to pixels. What is sensitive is overwritten before any caller sees a picture. */
#pragma once

#include "lib/x11/capture.h"

/* What a look at the pixels that has begun may take beyond a time limit. */
enum { LOOK_MS = 5000 };

struct camera {
	struct scene *scene;
	const struct window_choice *choice;
	cJSON *redact;		/* boxes in the target */
	const cJSON *sensitive; /* places: a box in a window, or a node */
	int a11y;		/* with it, password fields are sensitive too */
	cJSON *nodes;		/* the sensitive controls, as they were after the last shot */
	cJSON *top_levels;	/* those that had any control then */
	char *refusal;		/* why the last try gave no picture; or NULL */
};

struct shot {
	const struct window *target; /* if NULL, there is no picture */
	struct view view;
	struct picture picture;
	struct hasher
	    *hasher;	   /* of the pixels, if it was asked for; they must last until its end */
	cJSON *redactions; /* the boxes of the picture that were overwritten */
	cJSON *unexamined; /* with accessibility, the windows in it that have no tree */
};

/* Checks the options. The scene need not be connected yet. */
struct camera camera_make(
    const struct arguments *arguments, struct scene *scene, const struct window_choice *choice);

/* Whether it never has anything to overwrite. */
bool camera_is_plain(const struct camera *camera);

typedef const struct window *target_chooser(
    const struct window_choice *choice, struct scene *scene);

/* What a comparison is to leave out of the picture: these boxes of its target, and the redactions.
 */
struct boxes shot_blind_spots(const struct shot *shot, struct boxes ignored);

/* For a shot that was taken without its digest. */
struct hasher *camera_hash(const struct picture *picture);

/* Reads the scene afresh. Dies if a sensitive place cannot be located. */
struct shot camera_shoot(
    struct camera *camera, target_chooser *choose, struct box region, bool with_digest);
/* For a caller that lives on: instead of dying so, it gives no picture and sets the refusal. */
struct shot camera_try(
    struct camera *camera, target_chooser *choose, struct box region, bool with_digest);
