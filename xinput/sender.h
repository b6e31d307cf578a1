/* One act of input: find the target, state the intent, send, and leave nothing held down. */
#pragma once

#include "xinput/display.h"
#include "xinput/keymap.h"
#include "xinput/target.h"
#include "xshot/camera.h"

#define SENDER_OPTIONS TARGET_OPTIONS CAMERA_OPTIONS "dry-run anchor= require-node= "

struct sender {
	const struct arguments *arguments;
	struct selection selection;
	Display *display;
	struct scene scene;
	const struct window *target;
	cJSON *result;
	int signals;
	int64_t deadline;
	/* What we hold, and release if we fail. */
	bool keys[KEYCODES], buttons[256];
	/* Also run then, if set. */
	void (*undo)(struct sender *sender);
	/* The server has all the input, so its going away is no failure of ours. */
	bool dispatched;
};

/* States the request, connects and reads the scene. allowance extends the time limit. */
struct sender *sender_connect(
    const struct arguments *arguments, const char *action, cJSON *parameters, int64_t allowance);
void sender_aim(struct sender *sender, const struct window *target);
/* Both of those, with the window that the arguments select. */
struct sender *sender_open(
    const struct arguments *arguments, const char *action, cJSON *parameters, int64_t allowance);
/* Returns once the conditions hold and the intent is recorded. Nothing may be sent before. */
void sender_commit(struct sender *sender);
/* Gives the target the focus unless it has it, and reads that back. */
void sender_focus(struct sender *sender);
/* Dies unless it still has. */
void sender_require_focus(const struct sender *sender);
_Noreturn void sender_refuse_occluded(
    const struct sender *sender, const struct window *cover, int x, int y);
/* Dies if a modal dialog of the target's is open. */
void sender_refuse_if_blocked(const struct sender *sender);

void sender_key(struct sender *sender, KeyCode code, bool down);
void sender_button(struct sender *sender, unsigned int button, bool down);
/* A client message about the target. With a mask it goes to the root, for a window manager. */
void sender_message(struct sender *sender, enum atom type, long mask, const long data[5]);

/* The next event, or false at the deadline. Dies if we are told to stop, or our time is up. */
bool sender_next_event(struct sender *sender, int64_t deadline, XEvent *event);
/* Lets the server catch up, then waits as the caller asked. Dies if we are told to stop. */
void sender_pause(struct sender *sender, int64_t milliseconds);
/* Dies unless the server has accepted everything so far. */
void sender_sync(struct sender *sender);
/* Prints the result and exits. Whatever is still held stays so, on purpose. */
_Noreturn void sender_finish(struct sender *sender);

/* Whether the target has a way to show that it has read its events. */
bool barrier_is_possible(const struct window *target);
/* True once it has read everything sent so far; false if it cannot say, is gone, or is slow. */
bool barrier_pass(struct sender *sender, int64_t milliseconds);

/* aim.c: aims at the window that holds the one matching control, and gives its middle there. */
void aim_at_node(struct sender *sender, const cJSON *query, int *x, int *y);

/* conditions.c: --require-node and --anchor. The second dies unless they hold. */
void conditions_describe(const struct arguments *arguments, cJSON *parameters);
void conditions_require(const struct sender *sender);

/* The verbs. Each takes the words after its name. */
_Noreturn void verb_key(char **words);
_Noreturn void verb_type(char **words);
_Noreturn void verb_mouse(char **words);
_Noreturn void verb_window(char **words);
