/* The verb mouse. Points are relative to the target's client area. */
#include "xinput/sender.h"

#include <X11/extensions/XTest.h>
#include <strings.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"

enum { MOST_REPEATS = 1000, STEP_MS = 500, DRAG_IDLE_MS = 5000 };

struct point {
	int x, y;
};

/* Every gesture is: go to a point, press and release some times, perhaps moving in between. */
struct gesture {
	bool placed, at_node, dragged, scrolls, presses, releases;
	struct point from, *path; /* of a drag, after from */
	int legs;
	int button, count, steps, duration;
};

static const char usage[] =
    "xinput-send mouse [TARGET] move X Y | click X Y | down N | up N | drag X1 Y1 X2 Y2 | scroll X "
    "Y DIRECTION N\n"
    "move, click: --role R --name N, in place of X Y\n"
    "click: --button N, --count N;  drag: --button N, --duration-ms N, --steps N\n" TARGET_USAGE;

static struct point read_point(
    const char *const *words, cJSON *parameters, const char *x, const char *y)
{
	struct point point = { require_int("X", words[0], -COORDINATE_LIMIT, COORDINATE_LIMIT),
		require_int("Y", words[1], -COORDINATE_LIMIT, COORDINATE_LIMIT) };

	json_set_integer(parameters, x, point.x);
	json_set_integer(parameters, y, point.y);
	return point;
}

static int read_number(
    cJSON *parameters, const char *key, const char *what, const char *text, int least, int most)
{
	int number = require_int(what, text, least, most);

	json_set_integer(parameters, key, number);
	return number;
}

static int scroll_button(const char *direction)
{
	static const char *const directions[] = { "up", "down", "left", "right" };

	for (int i = 0; i < (int)LENGTH(directions); i++)
		if (strcasecmp(direction, directions[i]) == 0)
			return 4 + i;
	die_usage("the direction must be up, down, left or right, not \"%s\"", direction);
}

static void read_path(
    struct gesture *gesture, const char *const *words, int legs, cJSON *parameters)
{
	cJSON *via = legs > 1 ? json_set(parameters, "via", json_array()) : NULL;

	if (legs < 1 || legs > MOST_REPEATS)
		die_usage("a drag can have at most %d points", MOST_REPEATS);
	gesture->legs = legs;
	gesture->path = allocate((size_t)legs, sizeof(*gesture->path));
	for (int i = 0; i < legs - 1; i++)
		gesture->path[i] =
		    read_point(words + 2 * i, json_append(via, json_object()), "x", "y");
	gesture->path[legs - 1] = read_point(words + 2 * (legs - 1), parameters, "to_x", "to_y");
}

static void allow_only_with(const struct arguments *arguments, const char *option, bool allowed)
{
	if (!allowed && option_given(arguments, option))
		die_usage("%s does not apply to mouse %s", option, arguments->operands.items[0]);
}

static struct gesture read_gesture(const struct arguments *arguments, cJSON *parameters)
{
	const char *const *words = arguments->operands.items, *verb = words[0];
	bool move = text_equal(verb, "move"), click = text_equal(verb, "click");
	bool down = text_equal(verb, "down"), up = text_equal(verb, "up");
	bool drag = text_equal(verb, "drag"), scroll = text_equal(verb, "scroll");
	bool at_node = option_given(arguments, "--role") || option_given(arguments, "--name");
	size_t operands = at_node ? 1 :
	    down || up		  ? 2 :
	    move || click	  ? 3 :
	    drag		  ? MAX(5, arguments->operands.count | 1) :
				    5;
	struct gesture gesture = { .placed = !down && !up,
		.at_node = at_node,
		.dragged = drag,
		.scrolls = scroll,
		.presses = !move && !up,
		.releases = !move && !down,
		.count = 1 };

	if (!move && !click && !down && !up && !drag && !scroll)
		options_refuse_verb(
		    verb, WORDS("move", "click", "down", "up", "drag", "scroll"), usage);
	allow_only_with(arguments, "--role", move || click);
	allow_only_with(arguments, "--name", move || click);
	options_expect(arguments, operands, operands);
	allow_only_with(arguments, "--button", click || drag);
	allow_only_with(arguments, "--count", click);
	allow_only_with(arguments, "--steps", drag);
	allow_only_with(arguments, "--duration-ms", drag);
	if (at_node) {
		cJSON *query = json_set(parameters, "node", json_object());

		json_set_string(query, "role", option_value(arguments, "--role", NULL));
		json_set_string(query, "name", option_value(arguments, "--name", NULL));
	} else if (gesture.placed)
		gesture.from = read_point(words + 1, parameters, "x", "y");
	if (!move && !scroll)
		gesture.button = read_number(parameters, "button", "the button",
		    gesture.placed ? option_value(arguments, "--button", "1") : words[1], 1,
		    LAST_BUTTON);
	if (click || scroll)
		gesture.count = read_number(parameters, "count", "the count",
		    scroll ? words[4] : option_value(arguments, "--count", "1"), 1, MOST_REPEATS);
	if (scroll) {
		gesture.button = scroll_button(words[3]);
		json_set_string(parameters, "direction", words[3]);
	}
	if (drag) {
		/* Browsers see no drag in fewer steps, or quicker ones. */
		read_path(&gesture, words + 3, (int)(operands - 3) / 2, parameters);
		gesture.steps = read_number(parameters, "steps", "--steps",
		    option_value(arguments, "--steps", "12"), 1, MOST_REPEATS);
		/* Each leg gets an equal share, and at least one. */
		gesture.steps = (gesture.steps + gesture.legs - 1) / gesture.legs * gesture.legs;
		gesture.duration = read_number(parameters, "duration_ms", "--duration-ms",
		    option_value(arguments, "--duration-ms", "240"), 0, 600000);
	}
	return gesture;
}

/* Refuses a point at which input would not reach the target. */
static void require_reachable(
    const struct sender *sender, struct point point, enum exit_status if_outside)
{
	const struct window *target = sender->target, *cover = NULL;
	struct box spot = { target->area.x + point.x, target->area.y + point.y, 1, 1 };

	if (!box_contains(target->area, spot.x, spot.y))
		die(if_outside, "outside-window", "%s%d,%d is outside %s, which is %dx%d",
		    if_outside == EXIT_USAGE ? "" : "the point ", point.x, point.y,
		    window_wording(target), target->area.width, target->area.height);
	if (!box_contains(sender->scene.roots[target->screen].area, spot.x, spot.y))
		die(EXIT_REFUSED, "off-screen",
		    "%d,%d of %s is off the screen; move or resize the window", point.x, point.y,
		    window_wording(target));
	while ((cover = target_next_cover(&sender->scene, target, spot, cover))) {
		if (!target_owns_popup(&sender->scene, target, cover))
			sender_refuse_occluded(sender, cover, point.x, point.y);
	}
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

static void perform(struct sender *sender, const struct gesture *gesture)
{
	int x = sender->target->area.x + gesture->from.x,
	    y = sender->target->area.y + gesture->from.y;
	bool clicks = gesture->presses && !gesture->scrolls;

	/* Not for down, with which a caller may be making a double click of its own. */
	if (clicks && gesture->releases)
		click_await_turn(sender, gesture->button, x, y);
	focus_take(sender);
	hold_move(sender, true);
	if (gesture->placed)
		move_to(sender, gesture->from);
	if (clicks)
		focus_follow_click(sender);
	for (int i = 0; i < gesture->count; i++) {
		if (gesture->presses) {
			sender_button(sender, (unsigned int)gesture->button, true);
			barrier_pass_manager(sender);
		}
		if (gesture->dragged)
			drag(sender, gesture);
		if (gesture->releases)
			sender_button(sender, (unsigned int)gesture->button, false);
	}
	hold_move(sender, false);
	if (clicks)
		click_note(sender, gesture->button, x, y);
	if (gesture->button)
		held_set_button(gesture->button, !gesture->releases);
}

void verb_mouse(char **words)
{
	static const struct syntax syntax = { usage,
		SENDER_OPTIONS "hold= role= name= last-button= button= count= steps= duration-ms=",
		0 };
	struct arguments arguments = options_parse(&syntax, words);
	cJSON *parameters = json_object();

	options_expect(&arguments, 1, SIZE_MAX);
	struct gesture gesture = read_gesture(&arguments, parameters);
	int last = require_int(
	    "--last-button", option_value(&arguments, "--last-button", "9"), 1, LAST_BUTTON);

	hold_describe(&arguments, parameters);
	if (gesture.button > last)
		die_usage("that needs button %d, but this program has only buttons 1 to %d",
		    gesture.button, last);
	struct sender *sender =
	    sender_connect(&arguments, format("mouse-%s", arguments.operands.items[0]), parameters,
		gesture.duration + gesture.steps * STEP_MS + gesture.dragged * DRAG_IDLE_MS);

	if (gesture.at_node)
		aim_at_node(sender, json_get(parameters, "node"), &gesture.from.x, &gesture.from.y);
	else
		sender_aim(sender, target_require(&sender->selection, &sender->scene));
	if (!gesture.placed && !locate(sender, &gesture.from) && gesture.presses)
		die(EXIT_REFUSED, "outside-window",
		    "the pointer is on another screen; move it first");
	/* A button must be able to come up wherever the pointer has got to. */
	if (gesture.placed || gesture.presses)
		require_reachable(sender, gesture.from,
		    gesture.placed && !gesture.at_node ? EXIT_USAGE : EXIT_REFUSED);
	for (int i = 0; i < gesture.legs; i++)
		require_reachable(sender, gesture.path[i], EXIT_USAGE);
	hold_prepare(sender);
	if (gesture.presses)
		sender_refuse_if_blocked(sender);
	if (gesture.dragged)
		idle_begin(sender, DRAG_IDLE_MS);
	sender_commit(sender);
	perform(sender, &gesture);
	cJSON *pointer = json_set(sender->result, "pointer", json_object());

	struct point end = gesture.dragged ? gesture.path[gesture.legs - 1] : gesture.from;

	json_set_integer(pointer, "x", end.x);
	json_set_integer(pointer, "y", end.y);
	sender_dispatch(sender);
	sender_finish(sender);
}
