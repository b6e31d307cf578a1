#include "agent/act/vendors.h"

#include "lib/base/text.h"

#define POINTING "coordinate", "text", "key"
#define PARAMETERS                                                                                 \
	POINTING, "start_coordinate", "scroll_direction", "scroll_amount", "duration", "repeat",   \
	    "region"

/* Every action, with the parameters that go with it. */
static const struct action {
	const char *name;
	const char *const *takes;
} actions[] = {
	{ "screenshot", NULL },
	{ "zoom", WORDS("region") },
	{ "cursor_position", NULL },
	{ "wait", WORDS("duration") },
	{ "key", WORDS("text", "repeat") },
	{ "hold_key", WORDS("text", "duration") },
	{ "type", WORDS("text") },
	{ "mouse_move", WORDS(POINTING) },
	{ "left_click", WORDS(POINTING) },
	{ "middle_click", WORDS(POINTING) },
	{ "right_click", WORDS(POINTING) },
	{ "double_click", WORDS(POINTING) },
	{ "triple_click", WORDS(POINTING) },
	{ "left_click_drag", WORDS(POINTING, "start_coordinate") },
	{ "scroll", WORDS(POINTING, "scroll_direction", "scroll_amount") },
	{ "left_mouse_down", WORDS("text", "key") },
	{ "left_mouse_up", WORDS("text", "key") },
};

static const struct pointer_action {
	const char *name;
	enum motion motion;
	int button, count;
} pointer_actions[] = {
	{ "mouse_move", MOVE, 0, 0 },
	{ "left_click", CLICK, 1, 1 },
	{ "middle_click", CLICK, 2, 1 },
	{ "right_click", CLICK, 3, 1 },
	{ "double_click", CLICK, 1, 2 },
	{ "triple_click", CLICK, 1, 3 },
	{ "left_click_drag", DRAG, 1, 0 },
	{ "scroll", SCROLL, 0, 0 },
	{ "left_mouse_down", DOWN, 1, 0 },
	{ "left_mouse_up", UP, 1, 0 },
};

static const struct action *action_named(const char *name)
{
	for (size_t i = 0; i < LENGTH(actions); i++)
		if (text_equal(name, actions[i].name))
			return &actions[i];
	return NULL;
}

bool anthropic_is_call(const cJSON *block)
{
	const char *name = json_string(block, "name"),
		   *toolset = json_string(block, "toolset_name");

	if (toolset)
		return text_equal(toolset, "computer");
	if (name)
		return text_equal(name, "computer") || action_named(name);
	return !json_get(block, "role");
}

static void add_point(struct gesture *gesture, struct fields *input, const char *key, bool required)
{
	if (required || field(input, key))
		gesture->points[gesture->point_count++] =
		    read_point(input, field(input, key), format("\"%s\"", key));
}

static bool use_pointer(struct screen *screen, const struct pointer_action *action,
    struct fields *input, struct answer *answer)
{
	const char *const *directions = WORDS("up", "down", "left", "right");
	struct gesture gesture = { action->motion, .button = action->button, .count = action->count,
		.hold = field_text(input, field(input, "key") ? "key" : "text", false) };

	if (action->motion == DRAG)
		add_point(&gesture, input, "start_coordinate", false);
	if (action->motion < DOWN)
		add_point(&gesture, input, "coordinate",
		    action->motion == MOVE || action->motion == DRAG);
	if (field(input, "key") && field(input, "text"))
		fields_refuse(
		    input, "give the keys to hold as \"text\" or as \"key\", and not both");
	if (action->motion == SCROLL) {
		gesture.direction =
		    directions[field_choice(input, "scroll_direction", directions, -1)];
		gesture.count = field_whole(input, "scroll_amount", 0, MOST_REPEATS, REQUIRED);
		gesture.motion = gesture.count ? SCROLL : MOVE;
	}
	return answer_accepts(answer, input) && screen_gesture(screen, &gesture, answer);
}

static bool use_keys(
    struct screen *screen, const char *name, struct fields *input, struct answer *answer)
{
	const char *text = field_text(input, "text", true);
	bool holds = text_equal(name, "hold_key");
	double seconds =
	    holds ? field_number(input, "duration", 0, LONGEST_WAIT_SECONDS, REQUIRED) : 0;
	int count = field_whole(input, "repeat", 1, MOST_REPEATS, 1);

	if (!answer_accepts(answer, input))
		return false;
	if (holds)
		return screen_send(screen, "key",
		    WORDS(
			"--hold-ms", format("%.0f", 1000 * seconds), "--", format("%.1000s", text)),
		    NULL, answer);
	return text_equal(name, "type") ? screen_type(screen, text, NULL, answer) :
					  screen_keys(screen, text, count, answer);
}

static bool perform(
    struct screen *screen, const char *name, struct fields *input, struct answer *answer)
{
	const struct action *action = action_named(name);
	struct point pointer;

	if (!action)
		return answer_refuse(answer, "bad-action",
		    name ? format("there is no action \"%.100s\"", name) :
			   "the call names no action");
	fields_fit(input, name, WORDS(PARAMETERS), action->takes);
	if (!answer_accepts(answer, input))
		return false;
	for (size_t i = 0; i < LENGTH(pointer_actions); i++)
		if (text_equal(name, pointer_actions[i].name))
			return use_pointer(screen, &pointer_actions[i], input, answer);
	if (text_is_among(name, WORDS("key", "type", "hold_key")))
		return use_keys(screen, name, input, answer);
	if (text_equal(name, "screenshot"))
		return screen_look(screen, NULL, answer);
	if (text_equal(name, "zoom"))
		return screen_look(
		    screen, field(input, "region") ? field(input, "region") : json_array(), answer);
	if (text_equal(name, "wait")) {
		double seconds = field_number(input, "duration", 0, LONGEST_WAIT_SECONDS, REQUIRED);

		return answer_accepts(answer, input) && screen_wait(screen, seconds, answer);
	}
	if (screen_pointer(screen, &pointer, answer))
		answer->text = format("X=%d,Y=%d", pointer.x, pointer.y);
	return !answer->error;
}

static cJSON *tool_result(const cJSON *call, struct answer *answer, bool is_error)
{
	cJSON *result = json_object(), *block = json_object();

	json_set_string(result, "type", "tool_result");
	if (json_string(call, "id"))
		json_set_string(result, "tool_use_id", json_string(call, "id"));
	json_merge(result, call, WORDS("toolset_name"));
	json_append(json_set(result, "content", json_array()), block);
	json_set_bool(result, "is_error", is_error);
	if (is_error || !answer->png.length) {
		json_set_string(block, "type", "text");
		json_set_string(block, "text",
		    answer->error    ? error_wording(answer->error) :
			answer->text ? answer->text :
				       "OK");
		return result;
	}
	json_set_string(block, "type", "image");
	cJSON *source = json_set(block, "source", json_object());

	json_set_string(source, "type", "base64");
	json_set_string(source, "media_type", "image/png");
	json_set(source, "data", json_base64("", &answer->png));
	return result;
}

cJSON *anthropic_refusal(const char *code, const char *message)
{
	struct answer answer = { 0 };

	answer_refuse(&answer, code, message);
	return tool_result(NULL, &answer, true);
}

/* The older tools expect a picture after each action. In the toolset, the model asks for one. */
cJSON *anthropic_answer(struct screen *screen, const cJSON *call, bool *failed)
{
	struct fields input = { json_get(call, "name") ? json_get(call, "input") : call, NULL };
	bool older = !json_get(call, "name") || text_equal(json_string(call, "name"), "computer");
	struct answer answer = { 0 };

	if (*failed)
		return tool_result(call, &(struct answer){ .text = NOT_EXECUTED }, true);
	if (!older && field(&input, "action"))
		fields_refuse(&input, "the tool's name is the action, so it takes no \"action\"");
	if (input.object && !cJSON_IsObject(input.object))
		fields_refuse(&input, "a call and its input must be objects");
	*failed = !answer_accepts(&answer, &input) ||
	    !perform(screen,
		older ? json_string(input.object, "action") : json_string(call, "name"), &input,
		&answer);
	/* The action stands even if it has ended the session, and left nothing to see. */
	if (!*failed && older && !answer.png.length && !answer.text &&
	    !screen_look(screen, NULL, &answer)) {
		answer.text =
		    format("OK, but there is no picture. %s", error_wording(answer.error));
		answer.error = NULL;
	}
	return tool_result(call, &answer, *failed);
}
