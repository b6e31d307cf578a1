/* The verb mouse. Points are relative to the target's client area. */
#include "xinput/sender.h"

#include <X11/extensions/XTest.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/text.h"

enum { STEP_MS = 500, DRAG_IDLE_MS = 5000 };
/* Between the steps of a multiple click: over a frame, since Chromium and pollers count no closer
 * ones. */
enum { BEAT_MS = 20, CLICKS_AT_ONCE = 3 };

struct point {
	int x, y;
};

/* Every gesture is: go to a point, press and release some times, perhaps moving in between. */
struct gesture {
	bool placed, at_node, dragged, scrolls, presses, releases;
	struct point from, *path; /* of a drag, after from */
	int legs;
	int button, count, steps, duration;
	int64_t hold;
};

static struct point point_at(const cJSON *object, const char *x, const char *y)
{
	return (struct point){ (int)json_integer(object, x, 0), (int)json_integer(object, y, 0) };
}

static int scroll_button(const char *direction)
{
	int button = 4;

	for (const char *const *name = WORDS("up", "down", "left");
	     *name && !text_equal(*name, direction); name++)
		button++;
	return button;
}

static void read_path(struct gesture *gesture, const cJSON *parameters)
{
	const cJSON *via = json_get(parameters, "via");
	int steps = (int)json_integer(parameters, "steps", 1);

	gesture->path = allocate((size_t)cJSON_GetArraySize(via) + 1, sizeof(*gesture->path));
	json_each (point, via)
		gesture->path[gesture->legs++] = point_at(point, "x", "y");
	gesture->path[gesture->legs++] = point_at(parameters, "to_x", "to_y");
	/* Each leg gets an equal share, and at least one. */
	gesture->steps = (steps + gesture->legs - 1) / gesture->legs * gesture->legs;
}

static struct gesture read_gesture(const char *name, const cJSON *parameters)
{
	struct gesture gesture = { .placed = !text_is_among(name, WORDS("down", "up")),
		.at_node = json_get(parameters, "node") != NULL,
		.dragged = text_equal(name, "drag"),
		.scrolls = text_equal(name, "scroll"),
		.presses = !text_is_among(name, WORDS("move", "up")),
		.releases = !text_is_among(name, WORDS("move", "down")),
		.from = point_at(parameters, "x", "y"),
		.button = (int)json_integer(parameters, "button", 0),
		.count = (int)json_integer(parameters, "count", 1),
		.duration = (int)json_integer(parameters, "duration_ms", 0),
		.hold = json_integer(parameters, "hold_ms", 0) };

	if (gesture.scrolls)
		gesture.button = scroll_button(json_string(parameters, "direction"));
	if (gesture.dragged)
		read_path(&gesture, parameters);
	return gesture;
}

/* Not down, with which a caller may be making a double click of its own. */
static bool is_whole_click(const struct gesture *gesture)
{
	return gesture->presses && gesture->releases && !gesture->scrolls;
}

/* Refuses a point at which input would not reach the target. */
static void require_reachable(
    struct sender *sender, struct point point, enum exit_status if_outside)
{
	const struct window *target = sender->target;
	struct box spot = { target->area.x + point.x, target->area.y + point.y, 1, 1 };

	if (!box_contains(target->area, spot.x, spot.y))
		die(if_outside, "outside-window", "%s%d,%d is outside %s, which is %dx%d",
		    if_outside == EXIT_USAGE ? "" : "the point ", point.x, point.y,
		    window_wording(target), target->area.width, target->area.height);
	if (!box_contains(sender->scene.roots[target->screen].area, spot.x, spot.y))
		die(EXIT_REFUSED, "off-screen",
		    "%d,%d of %s is off the screen; move or resize the window", point.x, point.y,
		    window_wording(target));
	occlusion_refuse(sender, point.x, point.y);
}

/* False if the pointer is on another screen. */
static bool locate(const struct sender *sender, struct point *point)
{
	const struct window *target = sender->target;
	struct pointer pointer = sender_pointer(sender, target->screen);

	*point = (struct point){ pointer.x - target->area.x, pointer.y - target->area.y };
	return pointer.on_screen;
}

static void move_to(const struct sender *sender, struct point point)
{
	const struct window *target = sender->target;
	int x = target->area.x + point.x, y = target->area.y + point.y;
	struct point found;

	/* XTEST motion does not cross screens. */
	if (sender->scene.screen_count > 1 && !locate(sender, &found))
		XWarpPointer(sender->display, None, sender->scene.roots[target->screen].id, 0, 0, 0,
		    0, x, y);
	XTestFakeMotionEvent(sender->display, target->screen, x, y, CurrentTime);
	if (!locate(sender, &found) || found.x != point.x || found.y != point.y)
		die(EXIT_REFUSED, "pointer-mismatch",
		    "the pointer went to %d,%d, not %d,%d; the program may be holding it", found.x,
		    found.y, point.x, point.y);
}

static void drag(struct sender *sender, const struct gesture *gesture)
{
	int each = gesture->steps / gesture->legs;

	for (int step = 0; step < gesture->steps; step++) {
		struct point from = step < each ? gesture->from : gesture->path[step / each - 1],
			     to = gesture->path[step / each];
		int part = step % each + 1;

		move_to(sender,
		    (struct point){ from.x + (to.x - from.x) * part / each,
			from.y + (to.y - from.y) * part / each });
		sender_pause(sender, gesture->duration / gesture->steps);
		/* A busy program would otherwise see the steps as one. */
		barrier_pass(sender, sender->target, clock_now() + STEP_MS);
		idle_await(sender);
	}
}

/* The server keeps the beat, so a busy machine cannot stretch a double click into two. */
static void click_repeatedly(struct sender *sender, const struct gesture *gesture)
{
	unsigned int button = (unsigned int)gesture->button;

	for (int i = 1; i <= gesture->count; i++) {
		XTestFakeButtonEvent(sender->display, button, True, i > 1 ? BEAT_MS : 0);
		XTestFakeButtonEvent(sender->display, button, False, BEAT_MS);
		if (i % CLICKS_AT_ONCE == 0)
			sender_pause(sender, 0);
	}
	for (int i = 0; i < MIN(gesture->count, CLICKS_AT_ONCE); i++)
		barrier_pass_manager(sender);
}

static void press_and_release(
    struct sender *sender, const struct gesture *gesture, const struct window *receiver)
{
	bool whole_click = is_whole_click(gesture);

	for (int i = 1; i <= gesture->count; i++) {
		if (gesture->presses) {
			sender_button(sender, (unsigned int)gesture->button, true);
			barrier_pass_manager(sender);
		}
		if (gesture->hold)
			sender_pause(sender, gesture->hold);
		else if (whole_click)
			pace_press(sender, receiver, !gesture->dragged);
		if (gesture->dragged)
			drag(sender, gesture);
		if (gesture->releases)
			sender_button(sender, (unsigned int)gesture->button, false);
		if (whole_click && i < gesture->count)
			sender_pause(sender, BEAT_MS);
	}
}

static void perform(struct sender *sender, const struct gesture *gesture)
{
	int x = sender->target->area.x + gesture->from.x,
	    y = sender->target->area.y + gesture->from.y;
	bool clicks = gesture->presses && !gesture->scrolls;

	if (is_whole_click(gesture))
		click_await_turn(sender, gesture->button, gesture->count, x, y);
	if (gesture->presses)
		focus_take_for_press(sender, false);
	else
		focus_take(sender);
	hold_move(sender, true);
	if (gesture->placed)
		move_to(sender, gesture->from);
	if (clicks)
		focus_follow_click(sender);
	const struct window *receiver =
	    sender->target->role == ROLE_ROOT ? occlusion_window_at(sender, x, y) : sender->target;

	if (clicks && gesture->count > 1 && !gesture->hold)
		click_repeatedly(sender, gesture);
	else
		press_and_release(sender, gesture, receiver);
	hold_move(sender, false);
	if (clicks)
		click_note(sender, gesture->button, x, y);
	if (is_whole_click(gesture))
		pace_release(sender, receiver, false);
	if (gesture->button)
		held_set_button(gesture->button, !gesture->releases);
}

void verb_mouse(const struct arguments *arguments, const struct request *request)
{
	const cJSON *parameters = request->parameters;
	struct gesture gesture = read_gesture(arguments->operands.items[0], parameters);
	int64_t dragging =
	    gesture.dragged ? gesture.duration + gesture.steps * STEP_MS + DRAG_IDLE_MS : 0;
	struct sender *sender = sender_connect(
	    arguments, request, dragging + gesture.count * (gesture.hold + 2 * BEAT_MS));

	if (gesture.at_node)
		aim_at_node(sender, json_get(parameters, "node"), &gesture.from.x, &gesture.from.y);
	else
		sender_aim(sender, sender_await_window(sender));
	if (!gesture.placed && !locate(sender, &gesture.from) && gesture.presses)
		die(EXIT_REFUSED, "outside-window",
		    "the pointer is on another screen; move it first");
	/* A button must be able to come up wherever the pointer has got to. */
	if (gesture.placed || gesture.presses)
		require_reachable(sender, gesture.from,
		    gesture.placed && !gesture.at_node ? EXIT_USAGE : EXIT_REFUSED);
	for (int i = 0; i < gesture.legs; i++)
		require_reachable(sender, gesture.path[i], EXIT_USAGE);
	approval_add_point(sender, gesture.from.x, gesture.from.y);
	for (int i = 0; i < gesture.legs; i++)
		approval_add_point(sender, gesture.path[i].x, gesture.path[i].y);
	hold_prepare(sender, &request->presses);
	if (gesture.presses)
		sender_refuse_if_blocked(sender);
	if (gesture.dragged)
		idle_begin(DRAG_IDLE_MS);
	if (is_whole_click(&gesture))
		click_ask(sender);
	sender_commit(sender);
	perform(sender, &gesture);
	cJSON *pointer = json_set(sender->result, "pointer", json_object());

	struct point end = gesture.dragged ? gesture.path[gesture.legs - 1] : gesture.from;

	json_set_integer(pointer, "x", end.x);
	json_set_integer(pointer, "y", end.y);
	sender_dispatch(sender);
	sender_finish(sender);
}
