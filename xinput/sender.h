/* One act of input: find the target, state the intent, send, and leave nothing held down. */
#pragma once

#include "lib/base/resident.h"
#include "lib/command/request.h"
#include "lib/x11/display.h"
#include "lib/x11/target.h"
#include "lib/x11/watch.h"
#include "xinput/keymap.h"

enum {
	/* How long a window manager gets to grant a request. It is free not to. */
	MANAGER_MS = 2000,
};

struct sender {
	const struct arguments *arguments;
	struct window_choice choice;
	Display *display;
	struct scene scene;
	const struct window *target;
	cJSON *result;
	cJSON *disclosed; /* parameters that the request withheld, for the intent; or NULL */
	int signals;
	int listener; /* is told when the input has been sent; or -1 */
	int64_t limit, deadline;
	int64_t patience;     /* how long the target may take to appear */
	struct boxes ignored; /* relative to the target */
	/* What we hold, and release if we fail. */
	bool keys[KEYCODES], buttons[256];
	/* Also run then, if set. */
	void (*undo)(struct sender *sender);
	/* The server has all the input, so its going away is no failure of ours. */
	bool dispatched;
	bool only_releases_left;  /* which is as good */
	bool releases_everything; /* even what is held on purpose */
	struct watch watch;	  /* zeroed until the screen is watched */
	struct buffer watched;	  /* for the scene */
};

struct pointer {
	bool on_screen;
	int x, y;
	unsigned int state;
};

/* States the request, connects and reads the scene. allowance extends the time limit. */
struct sender *sender_connect(
    const struct arguments *arguments, const struct request *request, int64_t allowance);
void sender_aim(struct sender *sender, const struct window *target);
/* The window that the arguments select, once it is there and has started. Dies if it does not come
 * in time. */
const struct window *sender_await_window(struct sender *sender);
/* Gives the sender that much time from now, in place of what it had left. */
void sender_allow(struct sender *sender, int64_t milliseconds);
/* Connects, and aims at that window. */
struct sender *sender_open(
    const struct arguments *arguments, const struct request *request, int64_t allowance);
/* Returns once the conditions hold and the intent is recorded. Nothing may be sent before. */
void sender_commit(struct sender *sender);
_Noreturn void sender_refuse_occluded(
    const struct sender *sender, const struct window *cover, int x, int y);
_Noreturn void sender_refuse_blocked(const struct sender *sender, const struct window *dialog);
/* Dies if a dialog that says it is modal keeps input from the target. */
void sender_refuse_if_blocked(struct sender *sender);

void sender_key(struct sender *sender, KeyCode code, bool down);
void sender_button(struct sender *sender, unsigned int button, bool down);
/* One that matches the target, and nothing else. */
struct window_choice sender_own_choice(const struct sender *sender);
/* From now on, drawing brings events, which go to watch. */
void sender_watch(struct sender *sender);
struct pointer sender_pointer(const struct sender *sender, int screen);
/* A client message about a window. With a mask it goes to the root, for a window manager. */
void sender_message(struct sender *sender, const struct window *target, enum atom type, long mask,
    const long data[5]);

/* The next event, or false at the deadline. Dies if we are told to stop, or our time is up. */
bool sender_next_event(struct sender *sender, int64_t deadline, XEvent *event);
/* Lets the server catch up, then waits as the caller asked. Dies if we are told to stop. */
void sender_pause(struct sender *sender, int64_t milliseconds);
/* Dies unless the server has accepted everything so far. */
void sender_sync(struct sender *sender);
/* All the input has been given. Whatever is still held stays so, on purpose. */
void sender_dispatch(struct sender *sender);
/* Lets the screen settle if that was asked for, and prints the result. */
void sender_finish(struct sender *sender);
/* For a resident, after each command: its connection is then as good as a new one. */
void sender_leave_nothing(void);

/* focus.c: gives the target the focus unless it has it, and reads that back. */
void focus_take(struct sender *sender);
/* The same before a press. It dies if the target shows that a dialog keeps input from it. */
void focus_take_for_press(struct sender *sender, bool of_key);
/* Lets the guest act on a change of the focus. */
void focus_await_reaction(struct sender *sender);
/* Dies unless it still has. */
void focus_require(const struct sender *sender);
/* For a click on a whole screen, does what a window manager would, if there is none. */
void focus_follow_click(struct sender *sender);
/* The window that keys will reach after focus_take(), or NULL. */
const struct window *focus_listener(const struct sender *sender);

/* leaving.c: whether the window closes in a moment. */
bool leaving_is_soon(struct sender *sender, const struct window *window);
/* The same for one that is in the way. The scene then forgets it. */
bool leaving_await(struct sender *sender, const struct window *window);

/* tk-grab.c */
bool tk_owns(const struct sender *sender, const struct window *window);
/* If the target is Tk's, the other window of its program that is likeliest to hold a grab; or NULL.
 */
const struct window *tk_possible_blocker(const struct sender *sender);
/* Whether the target is free of any grab. It may have lost the focus afterwards. */
bool tk_takes_input(struct sender *sender, bool has_focus);

/* barrier.c: whether the window, which may be NULL, can show that it has read its events. */
bool barrier_is_possible(const struct window *window);
/* Whether its program has then nothing left to do about them, as a browser has. */
bool barrier_is_final(const struct window *window);
/* For clients with an untrusted cookie: the server drops what they send to the root. */
void barrier_do_without_pings(void);
/* True once it has read everything sent so far; false if it cannot say, is gone, or is slow. */
bool barrier_pass(struct sender *sender, const struct window *window, int64_t deadline);
/* Whether a window that takes no ping answers as an Athena program does. */
bool barrier_finds_athena(struct sender *sender, const struct window *window);
/* Returns when any window manager has dealt with everything sent so far. */
void barrier_pass_manager(struct sender *sender);
/* Destroys the windows that those have made. */
void barrier_close(const struct sender *sender);

/* held.c: asks what is down. */
void held_look(const struct sender *sender);
/* Reads the list, and releases whatever was down and is not on it. */
void held_begin(struct sender *sender, bool everything);
/* shift is the key that is held for its sake, or 0. Removing returns that. */
void held_add_key(uint32_t keysym, KeyCode code, KeyCode shift);
KeyCode held_remove_key(KeyCode code);
bool held_needs_key(KeyCode code);
void held_set_button(int button, bool down);
void held_report(struct sender *sender);
void keys_down(Display *display, bool down[KEYCODES]);

/* click-pace.c: asks where the last click was, without waiting for the answer. */
void click_ask(const struct sender *sender);
/* Then waits if that spot was just clicked. Points are the screen's. */
void click_await_turn(struct sender *sender, int button, int count, int x, int y);
void click_note(struct sender *sender, int button, int x, int y);

/* idle.c: before the input. All later waits together then last no longer than that. */
void idle_begin(int64_t milliseconds);
/* Returns when no thread of the guest can run, or at once without --idle-fd. */
void idle_await(struct sender *sender);
/* The same with a deadline of its own. False if that came first. */
bool idle_await_until(struct sender *sender, int64_t deadline);
/* Lets the program of a new window finish starting. True if it did wait: the scene is then old. */
bool idle_await_start(struct sender *sender, const struct window *window);

/* pace.c: keeps a press down, or a release up, until a program that polls has seen it. */
enum { PACE_MS = 250 };
/* Whether text needs that too. The caller's own pace takes the place of a guessed one. */
bool pace_is_slow(const struct sender *sender, const struct window *window, bool has_own_pace);
/* last: nothing but releases will follow, so the program is free to end. */
void pace_press(struct sender *sender, const struct window *window, bool last);
/* more: another press of ours will follow. */
void pace_release(struct sender *sender, const struct window *window, bool more);

/* occlusion.c: the window of the scene that the server has at that point of the screen, or NULL. */
const struct window *occlusion_window_at(const struct sender *sender, int x, int y);
/* Dies unless the server would give the target a click at that point of it. */
void occlusion_refuse(struct sender *sender, int x, int y);
/* Dies if another program's open menu would get the keys, or the clicks, wherever they are aimed.
 */
void occlusion_refuse_grab(struct sender *sender, bool of_keyboard);

/* settle.c: notes what was asked, and returns how long settling may take. */
int64_t settle_expect(const cJSON *parameters);
/* Both do nothing unless it was asked for. The second adds to the result, or dies. */
void settle_begin(struct sender *sender);
void settle_finish(struct sender *sender);
/* In the middle of the input, whether asked for or not. It gives up after that long. */
void settle_briefly(struct sender *sender, int64_t milliseconds);

/* aim.c: aims at the window that holds the one matching control, and gives its middle there. */
void aim_at_node(struct sender *sender, const cJSON *query, int *x, int *y);

/* conditions.c: --require-node and --anchor. The second dies unless they hold. */
void conditions_describe(const struct arguments *arguments, cJSON *parameters);
void conditions_require(struct sender *sender);

/* frame.c: --if-frame and --if-pixels, likewise. */
void frame_describe(const struct arguments *arguments, cJSON *parameters);
void frame_require(struct sender *sender);
/* Dies unless the windows are where they were when the target was chosen. */
void frame_require_same_windows(const struct sender *sender);

/* approval.c: reads --approved-fd, a picture of the target's screen. */
void approval_read(const struct arguments *arguments);
/* A point of the target at which the input acts. */
void approval_add_point(const struct sender *sender, int x, int y);
/* Settles which parts of the picture count, and adds them to the intent. */
void approval_describe(const struct sender *sender, cJSON *intent);
/* Dies unless the screen still shows them. */
void approval_require(struct sender *sender);

/* hold.c: keys that are down during a gesture. The first finds them on the keyboard. */
void hold_prepare(struct sender *sender, const struct presses *presses);
void hold_move(struct sender *sender, bool down);

/* passwords.c: under accessibility, makes the request a secret one, before it is stated. */
void passwords_withhold(const struct arguments *arguments, const struct request *request);
/* The parameters that it took out, once the keys are known to go to no password field; or NULL. */
cJSON *passwords_disclose(const struct sender *sender);
/* Whether they are still withheld. */
bool passwords_are_possible(void);

/* The verbs. */
typedef void input_verb(const struct arguments *arguments, const struct request *request);
input_verb verb_key, verb_type, verb_mouse, verb_window, verb_release;
