#include "agent/act/vendors.h"

#include <stdlib.h>
#include <sys/param.h>

#include "lib/base/text.h"

enum { NOTCH = 100, WAIT_SECONDS = 1 };
enum type {
	TYPE_CLICK,
	TYPE_DOUBLE_CLICK,
	TYPE_MOVE,
	TYPE_SCROLL,
	TYPE_DRAG,
	TYPE_KEYPRESS,
	TYPE_TYPE,
	TYPE_WAIT,
	TYPE_SCREENSHOT
};

#define TYPE_NAMES                                                                                 \
	"click", "double_click", "move", "scroll", "drag", "keypress", "type", "wait", "screenshot"
#define PARAMETERS "x", "y", "keys", "button", "scroll_x", "scroll_y", "path", "text"

static const char *const *const parameters_of[] = {
	[TYPE_CLICK] = WORDS("x", "y", "keys", "button"),
	[TYPE_DOUBLE_CLICK] = WORDS("x", "y", "keys", "button"),
	[TYPE_MOVE] = WORDS("x", "y", "keys"),
	[TYPE_SCROLL] = WORDS("x", "y", "keys", "scroll_x", "scroll_y"),
	[TYPE_DRAG] = WORDS("path", "keys", "button"),
	[TYPE_KEYPRESS] = WORDS("keys"),
	[TYPE_TYPE] = WORDS("text"),
	[TYPE_WAIT] = NULL,
	[TYPE_SCREENSHOT] = NULL,
};

bool openai_is_action(const cJSON *block)
{
	return text_is_among(json_string(block, "type"), WORDS(TYPE_NAMES));
}

static bool scroll(
    struct screen *screen, struct gesture *gesture, struct fields *action, struct answer *answer)
{
	int distances[] = { (int)field_number(
				action, "scroll_y", -NOTCH * MOST_REPEATS, NOTCH * MOST_REPEATS, 0),
		(int)field_number(
		    action, "scroll_x", -NOTCH * MOST_REPEATS, NOTCH * MOST_REPEATS, 0) };
	bool done = answer_accepts(answer, action);

	if (done && !distances[0] && !distances[1]) {
		gesture->motion = MOVE;
		return screen_gesture(screen, gesture, answer);
	}
	for (int axis = 0; axis < 2 && done; axis++) {
		gesture->motion = SCROLL;
		gesture->direction =
		    WORDS("up", "down", "left", "right")[2 * axis + (distances[axis] > 0)];
		gesture->count = MAX(1, (abs(distances[axis]) + NOTCH / 2) / NOTCH);
		done = !distances[axis] || screen_gesture(screen, gesture, answer);
	}
	return done;
}

static bool use_pointer(
    struct screen *screen, enum type type, struct fields *action, struct answer *answer)
{
	static const int buttons[] = { 1, 2, 3, 8, 9, 2 };
	const cJSON *path = field(action, "path");
	struct gesture gesture = { type == TYPE_MOVE ? MOVE :
		    type == TYPE_DRAG		     ? DRAG :
						       CLICK,
		.button = buttons[field_choice(action, "button",
		    WORDS("left", "wheel", "right", "back", "forward", "middle"), 0)],
		.count = type == TYPE_DOUBLE_CLICK ? 2 : 1, .hold = field_chord(action, "keys") };

	if (type != TYPE_DRAG)
		gesture.points[gesture.point_count++] =
		    read_point(action, action->object, "the action's point");
	else if (!cJSON_IsArray(path) || cJSON_GetArraySize(path) < 2 ||
	    cJSON_GetArraySize(path) > MOST_REPEATS)
		fields_refuse(action, "\"path\" must be a list of 2 to %d points", MOST_REPEATS);
	else
		json_each (point, path)
			gesture.points[gesture.point_count++] =
			    read_point(action, point, "each point of \"path\"");
	if (type == TYPE_SCROLL)
		return scroll(screen, &gesture, action, answer);
	return answer_accepts(answer, action) && screen_gesture(screen, &gesture, answer);
}

static bool perform(struct screen *screen, const cJSON *object, struct answer *answer)
{
	struct fields action = { object, NULL };
	enum type type = (enum type)field_choice(&action, "type", WORDS(TYPE_NAMES), -1);

	fields_fit(&action, WORDS(TYPE_NAMES)[type], WORDS(PARAMETERS), parameters_of[type]);
	if (type <= TYPE_DRAG)
		return use_pointer(screen, type, &action, answer);
	const char *text =
	    type == TYPE_TYPE ? field_text(&action, "text", true) : field_chord(&action, "keys");

	if (type == TYPE_KEYPRESS && !text)
		fields_refuse(&action, "\"keys\" must name at least one key");
	if (!answer_accepts(answer, &action))
		return false;
	if (type == TYPE_TYPE)
		return screen_type(screen, text, NULL, answer);
	/* Names come in upper case, and a letter alone is the key, not the capital. */
	if (type == TYPE_KEYPRESS && text)
		return screen_keys(screen,
		    *text >= 'A' && *text <= 'Z' && !text[1] ? format("%c", *text - 'A' + 'a') :
							       text,
		    1, answer);
	return type == TYPE_SCREENSHOT || screen_wait(screen, WAIT_SECONDS, answer);
}

/* The caller's harness adds these once a person has agreed. */
static bool checks_are_acknowledged(const cJSON *call, struct answer *answer)
{
	json_each (check, json_get(call, "pending_safety_checks")) {
		bool acknowledged = false;

		json_each (other, json_get(call, "acknowledged_safety_checks"))
			acknowledged |=
			    text_equal(json_string(other, "id"), json_string(check, "id"));
		if (!acknowledged)
			return answer_refuse(answer, "needs-approval",
			    "a person must agree to the call's pending_safety_checks; then repeat "
			    "them as acknowledged_safety_checks");
	}
	return true;
}

/* Returns how many were carried out. */
static int perform_all(struct screen *screen, const cJSON *call, struct answer *answer)
{
	struct fields fields = { call, NULL };
	const cJSON *actions = field(&fields, "actions");
	int count = 0;

	if (!text_equal(json_string(call, "type"), "computer_call"))
		return perform(screen, call, answer);
	if (actions && !cJSON_IsArray(actions))
		fields_refuse(&fields, "\"actions\" must be a list");
	if (!answer_accepts(answer, &fields) || !checks_are_acknowledged(call, answer))
		return 0;
	if (!actions)
		return perform(screen, field(&fields, "action"), answer);
	for (const cJSON *action = json_first(actions); action && perform(screen, action, answer);
	     action = action->next)
		count++;
	return count;
}

/* The protocol has no place for an error, so those fields are ours, and are there only after one.
 */
cJSON *openai_answer(struct screen *screen, const cJSON *call, bool *failed)
{
	struct answer answer = { 0 }, picture = { 0 };
	cJSON *result = json_object(), *output = json_object();
	int count = *failed ? answer_refuse(&answer, "not-executed", NOT_EXECUTED) :
			      perform_all(screen, call, &answer);

	json_set_string(result, "type", "computer_call_output");
	json_merge(result, call, WORDS("call_id", "acknowledged_safety_checks"));
	json_set_string(output, "type", "computer_screenshot");
	if (screen_look(screen, NULL, &picture))
		json_set(output, "image_url", json_base64("data:image/png;base64,", &picture.png));
	json_set(result, "output", output);
	answer.error = answer.error ? answer.error : picture.error;
	if ((*failed = answer.error != NULL)) {
		json_merge(result, answer.error, WORDS("error"));
		json_set_string(result, "message", error_wording(answer.error));
		json_set_integer(result, "actions_done", count);
	}
	return result;
}
