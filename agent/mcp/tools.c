#include "agent/mcp/tools.h"

#include <string.h>

#include "agent/mcp/options.h"
#include "agent/mcp/sessions.h"
#include "lib/base/text.h"

enum { MOST_STEPS = 100, MOST_LINES = 200, TITLE_LIMIT = 120 };

typedef bool tool_function(struct screen *screen, struct fields *fields, struct answer *answer);

static struct screen *in_use;

static const char *quoted(const char *text)
{
	return text_json_string(text ?
		format("%.*s", (int)text_valid_length(text, strnlen(text, TITLE_LIMIT)), text) :
		"");
}

static struct point shown_at(const struct screen *screen, const cJSON *box, int halves)
{
	return view_to_shown(&screen->view,
	    (struct point){
		(int)(json_integer(box, "x", 0) + halves * json_integer(box, "width", 0) / 2),
		(int)(json_integer(box, "y", 0) + halves * json_integer(box, "height", 0) / 2) });
}

static void list_lines(struct list lines, const char *if_none, struct answer *answer)
{
	size_t total = lines.count;

	if (total > MOST_LINES)
		lines.items[lines.count = MOST_LINES] = NULL;
	answer->text = !total ?
	    if_none :
	    format("%s%s", untrusted(list_join(&lines, "\n")),
		total > MOST_LINES ? format("\nand %zu more", total - MOST_LINES) : "");
}

static bool use_windows(struct screen *screen, struct fields *fields, struct answer *answer)
{
	struct list lines = { 0 };

	(void)fields;
	if (!screen_run(screen, "windows", WORDS("--screen-number", "0"), NULL, answer))
		return false;
	json_each (window, json_get(answer->said, "windows")) {
		struct point from = shown_at(screen, json_get(window, "window_geometry"), 0),
			     to = shown_at(screen, json_get(window, "window_geometry"), 2);

		list_add(&lines,
		    format("%s %s from %d,%d to %d,%d", json_string(window, "window_kind"),
			quoted(json_string(window, "window_title")), from.x, from.y, to.x, to.y));
	}
	list_lines(lines, "There are no windows.", answer);
	return true;
}

static bool use_accessibility(struct screen *screen, struct fields *fields, struct answer *answer)
{
	const char *wanted = field_text(fields, "contains", false);
	struct list lines = { 0 };

	if (!answer_accepts(answer, fields) ||
	    !screen_run(screen, "a11y", WORDS("tree"), NULL, answer))
		return false;
	json_each (node, json_get(answer->said, "nodes")) {
		struct list states = json_strings(json_get(node, "states"));
		struct point middle = shown_at(screen, json_get(node, "extents"), 1);
		const char *words = format("%s %s", text_inert(json_string(node, "role")),
		    quoted(json_string(node, "name")));

		if (!wanted || strcasestr(words, wanted))
			list_add(&lines,
			    format("%s at %d,%d%s%s", words, middle.x, middle.y,
				states.count ? " " : "", list_join(&states, ",")));
	}
	list_lines(lines, "No such control is showing.", answer);
	return true;
}

static bool use_screenshot(struct screen *screen, struct fields *fields, struct answer *answer)
{
	return screen_look(screen, field(fields, "region"), answer);
}

static bool use_type(struct screen *screen, struct fields *fields, struct answer *answer)
{
	const char *text = field_text(fields, "text", true);
	struct list options = option_words(VERB_TYPE, fields);

	return answer_accepts(answer, fields) && screen_type(screen, text, options.items, answer);
}

static bool use_key(struct screen *screen, struct fields *fields, struct answer *answer)
{
	const char *keys = field_text(fields, "keys", true);
	int count = field_whole(fields, "repeat", 1, MOST_REPEATS, 1);

	return answer_accepts(answer, fields) && screen_keys(screen, keys, count, answer);
}

static void add_point(
    struct gesture *gesture, struct fields *fields, const char *x, const char *y, bool required)
{
	if (required || field(fields, x) || field(fields, y))
		gesture->points[gesture->point_count++] =
		    (struct point){ field_whole(fields, x, -INT16_MAX, INT16_MAX, REQUIRED),
			    field_whole(fields, y, -INT16_MAX, INT16_MAX, REQUIRED) };
}

static bool use_control(struct screen *screen, const struct gesture *gesture, struct fields *fields,
    struct answer *answer)
{
	struct list words = gesture->options;

	if (gesture->motion > CLICK || gesture->point_count)
		fields_refuse(
		    fields, "\"role\" and \"name\" take the place of x and y, for move and click");
	if (gesture->motion == CLICK)
		LIST_ADD(&words, "--button", format("%d", gesture->button), "--count",
		    format("%d", gesture->count));
	list_add(&words, gesture->motion == CLICK ? "click" : "move");
	return answer_accepts(answer, fields) &&
	    screen_send_aimed(screen, "mouse", words.items, NULL, answer);
}

static bool use_mouse(struct screen *screen, struct fields *fields, struct answer *answer)
{
	const char *const *directions = WORDS("up", "down", "left", "right");
	struct gesture gesture = { (enum motion)field_choice(fields, "action",
				       WORDS("move", "click", "drag", "scroll", "down", "up"),
				       CLICK),
		.button = 1 + field_choice(fields, "button", WORDS("left", "middle", "right"), 0),
		.count = field_whole(fields, "count", 1, MOST_REPEATS, 1),
		.options = option_words(VERB_MOUSE, fields) };

	add_point(&gesture, fields, "x", "y", false);
	if (field(fields, "role") || field(fields, "name"))
		return use_control(screen, &gesture, fields, answer);
	if (gesture.motion == DRAG)
		add_point(&gesture, fields, "to_x", "to_y", true);
	if (gesture.motion == SCROLL)
		gesture.direction = directions[field_choice(fields, "direction", directions, -1)];
	if (gesture.motion >= DOWN && gesture.point_count)
		fields_refuse(fields, "down and up act where the pointer is; move it first");
	return answer_accepts(answer, fields) && screen_gesture(screen, &gesture, answer);
}

static bool use_wait(struct screen *screen, struct fields *fields, struct answer *answer)
{
	const char *window = field_word(fields, "window"), *gone = field_word(fields, "gone"),
		   *text = field_word(fields, "text");
	double still = field_number(fields, "still", 0, LONGEST_WAIT_SECONDS, -1),
	       seconds = field_number(fields, "seconds", 0, LONGEST_WAIT_SECONDS, -1);
	double timeout = field_number(fields, "timeout", 0, LONGEST_WAIT_SECONDS, 30);
	struct list words = option_words(VERB_WAIT, fields);

	if (!!window + !!gone + !!text + (still >= 0) + (seconds >= 0) != 1)
		fields_refuse(fields, "give exactly one of window, gone, text, still and seconds");
	if (!answer_accepts(answer, fields))
		return false;
	if (seconds >= 0)
		return screen_wait(screen, seconds, answer);
	if (window || gone)
		LIST_ADD(&words, window ? "--any" : "--gone", "--title", window ? window : gone);
	else
		list_add(&words, "--root");
	if (still >= 0)
		LIST_ADD(&words, "--stable-for", format("%.3f", still));
	LIST_ADD(&words, "--timeout", format("%.3f", timeout + (still > 0 ? still : 0)));
	if (!screen_run(screen, "wait", words.items, NULL, answer))
		return false;
	struct point middle = shown_at(screen, json_get(answer->said, "match"), 1);

	answer->text = text ? format("It is at %d,%d.", middle.x, middle.y) : NULL;
	return true;
}

static const struct {
	const char *name;
	tool_function *use;
} steps[] = { { "windows", use_windows }, { "accessibility", use_accessibility },
	{ "screenshot", use_screenshot }, { "type", use_type }, { "key", use_key },
	{ "mouse", use_mouse }, { "wait", use_wait } };

/* A misspelt argument that was passed over would make a different action. */
static struct fields check_arguments(const char *name, const cJSON *arguments)
{
	const cJSON *known = json_get(json_get(tool_described(name), "inputSchema"), "properties");
	struct fields fields = { arguments, NULL };

	if (arguments && !cJSON_IsObject(arguments))
		fields_refuse(&fields, "the arguments must be an object");
	else
		json_each (argument, arguments)
			if (!json_get(known, argument->string))
				fields_refuse(&fields, "%s has no argument %s", name,
				    quoted(argument->string));
	field_truth(&fields, "screenshot");
	return fields;
}

static void add_text(cJSON *content, const char *text)
{
	cJSON *block = json_append(content, json_object());

	json_set_string(block, "type", "text");
	json_set_string(block, "text", text);
}

static const char *word_success(const struct answer *answer)
{
	if (answer->text || !json_get(answer->said, "settled"))
		return answer->text ? answer->text : "OK";
	if (!json_true(answer->said, "settled"))
		return "OK; the screen is still changing.";
	return cJSON_IsNull(json_get(answer->said, "changed")) ?
	    "OK; nothing on the screen changed." :
	    "OK";
}

static bool add_answer(cJSON *content, struct answer *answer)
{
	if (answer->error || !answer->png.length) {
		add_text(content, answer->error ? answer_wording(answer) : word_success(answer));
		return !answer->error;
	}
	cJSON *block = json_append(content, json_object());

	json_set_string(block, "type", "image");
	json_set_string(block, "mimeType", "image/png");
	json_set(block, "data", json_base64("", &answer->png));
	return true;
}

static bool add_picture_if_asked(cJSON *content, struct screen *screen, const struct fields *fields)
{
	struct answer answer = { 0 };

	if (json_true(fields->object, "screenshot")) {
		screen_look(screen, NULL, &answer);
		add_answer(content, &answer);
	}
	return true;
}

static bool take_step(
    cJSON *content, struct screen *screen, const char *name, const cJSON *arguments)
{
	struct fields fields = check_arguments(name, arguments);
	struct answer answer = { 0 };
	size_t i = 0;

	while (i < LENGTH(steps) && !text_equal(name, steps[i].name))
		i++;
	if (i == LENGTH(steps))
		answer_refuse(&answer, "bad-action",
		    "a step's \"tool\" must be type, key, mouse, wait, windows, accessibility or "
		    "screenshot");
	else if (json_string(arguments, "session") &&
	    !text_equal(json_string(arguments, "session"), screen->session))
		answer_refuse(
		    &answer, "bad-action", "all the steps of a batch are in its one session");
	else if (answer_accepts(&answer, &fields))
		steps[i].use(screen, &fields, &answer);
	return add_answer(content, &answer) && add_picture_if_asked(content, screen, &fields);
}

static bool use_batch(cJSON *content, struct screen *screen, struct fields *fields)
{
	const cJSON *listed = field(fields, "steps");
	struct answer answer = { 0 };
	int done = 0, count = cJSON_GetArraySize(listed);

	if (!cJSON_IsArray(listed) || count < 1 || count > MOST_STEPS)
		fields_refuse(fields, "\"steps\" must be a list of 1 to %d steps", MOST_STEPS);
	if (!answer_accepts(&answer, fields))
		return add_answer(content, &answer);
	for (const cJSON *step = json_first(listed); step &&
	     take_step(content, screen, json_string(step, "tool"), json_get(step, "arguments"));
	     step = step->next)
		done++;
	if (done < count)
		add_text(content,
		    format("Step %d of %d failed, and no later one was tried.", done + 1, count));
	return add_picture_if_asked(content, screen, fields) && done == count;
}

static bool dispatch(cJSON *content, const char *name, const cJSON *arguments)
{
	struct fields fields = check_arguments(name, arguments);
	struct answer answer = { 0 };
	bool starts = text_equal(name, "start");
	struct screen *screen = in_use =
	    starts ? sessions_start(&fields, &answer) : sessions_find(&fields, &answer);

	if (!screen)
		return add_answer(content, &answer);
	if (starts) {
		add_text(content,
		    format("Session %s is running. Its screen is %dx%d.", screen->session,
			screen->view.shown.width, screen->view.shown.height));
		return add_picture_if_asked(content, screen, &fields);
	}
	if (text_equal(name, "stop")) {
		in_use = NULL;
		sessions_stop(screen, &answer);
		return add_answer(content, &answer);
	}
	return text_equal(name, "batch") ? use_batch(content, screen, &fields) :
					   take_step(content, screen, name, arguments);
}

cJSON *tool_call(const char *name, const cJSON *arguments)
{
	cJSON *result = json_object();

	json_set_bool(result, "isError",
	    !dispatch(json_set(result, "content", json_array()), name,
		cJSON_IsNull(arguments) ? NULL : arguments));
	return result;
}

void tools_release(void)
{
	if (in_use)
		screen_run(in_use, "release", WORDS("--timeout", "2"), NULL, &(struct answer){ 0 });
}
