/*
 * Whether the guest has anything left to compute. A browser answers a ping, and draws nothing,
 * while its page is still seconds behind; only the scheduler knows. Nothing tells of a process
 * going to sleep, so a caller has to ask again and again.
 */
#pragma once

#include "lib/base/options.h"
#include "lib/x11/scene.h"

enum { CALM_ASK_EVERY_MS = 5, STARTING_MS = 10000 };

/* Takes the line to guest-init from --idle-fd. Without one, the guest never counts as busy. */
void calm_open(const struct arguments *arguments);
bool calm_is_known(void);
/* Whether a thread of the guest can run just now. */
bool calm_is_busy(void);
/* That long; but less for a guest that outlasted an earlier wait and has been busy ever since. */
int64_t calm_patience(int64_t milliseconds);

/* A program shows its window before it has finished starting. This follows it until it has. */
struct starting {
	int64_t deadline;
	int idle_in_a_row, idle_in_all;
};

struct starting starting_begin(int64_t milliseconds);
/* To be asked every CALM_ASK_EVERY_MS. It is also true once the time is up. */
bool starting_is_over(struct starting *starting);
/* Whether the window, or for a root any on its screen, has yet to be seen past its start. */
bool starting_concerns(const struct scene *scene, const struct window *window);
/* Notes on those windows that they have been. A guest that forges the note only loses the wait. */
void starting_note_over(const struct scene *scene, const struct window *window);
