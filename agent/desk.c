#include "agent/desk.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/number.h"
#include "lib/base/text.h"

#define SETTLE_SECONDS "3"

static const char *decimal(int number)
{
	return format("%d", number);
}

static bool take(struct called called, struct answer *answer)
{
	*(called.ok ? &answer->said : &answer->error) = called.said;
	return called.ok;
}

static struct size requested_size(const struct arguments *arguments)
{
	const char *given = option_value(arguments, "--size", NULL);
	int size[2] = { 0, 0 };

	if (given && (!parse_integers(given, 'x', 2, size) || size[0] < 16 || size[1] < 16))
		die_usage("--size must be WIDTHxHEIGHT, each at least 16, not \"%s\"", given);
	return (struct size){ size[0], size[1] };
}

void desk_check_options(const struct arguments *arguments)
{
	option_choice(arguments, WORDS("--size", "--native"));
	requested_size(arguments);
	if (require_seconds("--settle-for", option_value(arguments, "--settle-for", "0.2")) >
	    require_seconds(
		"--settle-timeout", option_value(arguments, "--settle-timeout", SETTLE_SECONDS)))
		die_usage("--settle-timeout is shorter than the time of rest");
}

static struct size fit(const struct desk *desk, struct size native)
{
	if (option_given(desk->arguments, "--native"))
		return native;
	return option_given(desk->arguments, "--size") ?
	    size_within(native, requested_size(desk->arguments)) :
	    size_for_models(native);
}

bool desk_run(const struct desk *desk, const char *verb, const char *const *words,
    const struct buffer *input, struct answer *answer)
{
	struct list all = { 0 };

	LIST_ADD(&all, verb, "--session", desk->session);
	list_extend(&all, words);
	return take(call("xwitness", all.items, input, false), answer);
}

bool desk_open(struct desk *desk, struct answer *answer)
{
	if (!desk_run(desk, "status", NULL, NULL, answer))
		return false;
	const cJSON *screen = json_first(json_get(answer->said, "screens"));

	if (!text_equal(json_string(answer->said, "status"), "running") || !screen)
		return answer_refuse(
		    answer, "not-running", format("session \"%s\" is not running", desk->session));
	desk->folder = json_string(answer->said, "session_dir");
	desk->view.native = (struct size){ (int)json_integer(screen, "width", 1),
		(int)json_integer(screen, "height", 1) };
	desk->view.shown = fit(desk, desk->view.native);
	return true;
}

bool desk_send(struct desk *desk, const char *verb, const char *const *words,
    const struct buffer *input, struct answer *answer)
{
	struct list all = { 0 };

	LIST_ADD(&all, "--try-settle", "--settle-for",
	    option_value(desk->arguments, "--settle-for", "0.2"), "--settle-timeout",
	    option_value(desk->arguments, "--settle-timeout", SETTLE_SECONDS));
	/* A control is in a window of its own finding. */
	LIST_ADD(&all, text_is_among(words[0], WORDS("--role", "--name")) ? NULL : "--root");
	list_extend(&all, words);
	desk->settled = true;
	return desk_run(desk, verb, all.items, input, answer);
}

static cJSON *pair(int first, int second)
{
	return cJSON_CreateIntArray((int[]){ first, second }, 2);
}

/* The tools log the screen's pixels. This adds the model's. */
static bool log_view(
    const struct desk *desk, const char *action, cJSON *parameters, struct answer *answer)
{
	struct buffer text = { 0 };
	cJSON *facts = json_object();

	json_set(
	    parameters, "native_size", pair(desk->view.native.width, desk->view.native.height));
	json_set(parameters, "shown_size", pair(desk->view.shown.width, desk->view.shown.height));
	json_set(facts, "parameters", parameters);
	buffer_append_string(&text, json_compact(facts));
	struct called called =
	    call("recordctl", WORDS("event", desk->folder, action), &text, false);

	return called.ok || take(called, answer);
}

static bool find_pointer(const struct desk *desk, struct point *native, struct answer *answer)
{
	if (!desk_run(desk, "windows", WORDS("--root"), NULL, answer))
		return false;
	const cJSON *pointer = json_get(answer->said, "pointer");

	*native = (struct point){ (int)json_integer(pointer, "x", 0),
		(int)json_integer(pointer, "y", 0) };
	return true;
}

bool desk_pointer(const struct desk *desk, struct point *shown, struct answer *answer)
{
	struct point native;

	if (!find_pointer(desk, &native, answer))
		return false;
	*shown = view_to_shown(&desk->view, native);
	return true;
}

static bool add_points(const struct desk *desk, const struct gesture *gesture, struct list *words,
    struct answer *answer)
{
	cJSON *parameters = json_object(), *shown = json_set(parameters, "shown", json_array());
	cJSON *mapped = json_set(parameters, "native", json_array());
	struct point native;

	if (gesture->point_count < (gesture->motion == DRAG ? 2 : 1)) {
		if (!find_pointer(desk, &native, answer))
			return false;
		LIST_ADD(words, decimal(native.x), decimal(native.y));
	}
	for (const struct point *point = gesture->points;
	     point < gesture->points + gesture->point_count; point++) {
		if (!view_contains(&desk->view, *point))
			return answer_refuse(answer, "off-screen",
			    format("%d,%d is off the screen, which is %dx%d", point->x, point->y,
				desk->view.shown.width, desk->view.shown.height));
		native = view_to_native(&desk->view, *point);
		LIST_ADD(words, decimal(native.x), decimal(native.y));
		json_append(shown, pair(point->x, point->y));
		json_append(mapped, pair(native.x, native.y));
	}
	return !gesture->point_count || desk->view.shown.width == desk->view.native.width ||
	    log_view(desk, "agent-points", parameters, answer);
}

bool desk_gesture(struct desk *desk, const struct gesture *gesture, struct answer *answer)
{
	struct list words = { 0 };

	list_add(&words, WORDS("move", "click", "drag", "scroll", "down", "up")[gesture->motion]);
	if (gesture->motion >= DOWN)
		list_add(&words, decimal(gesture->button));
	else if (!add_points(desk, gesture, &words, answer))
		return false;
	if (gesture->motion == SCROLL)
		LIST_ADD(&words, gesture->direction, decimal(gesture->count));
	if (gesture->motion == CLICK)
		LIST_ADD(&words, "--count", decimal(gesture->count));
	if (gesture->motion == CLICK || gesture->motion == DRAG)
		LIST_ADD(&words, "--button", decimal(gesture->button));
	if (gesture->hold && *gesture->hold)
		LIST_ADD(&words, "--hold", gesture->hold);
	return desk_send(desk, "mouse", words.items, NULL, answer);
}

bool desk_type(struct desk *desk, const char *text, struct answer *answer)
{
	return desk_send(desk, "type", WORDS("--file", "-"),
	    &(struct buffer){ (char *)text, strlen(text), 0 }, answer);
}

/* A space may also lie inside a name, or around a plus, so the whole is tried first. */
bool desk_keys(struct desk *desk, const char *keys, int count, struct answer *answer)
{
	struct list whole = { 0 }, apart = { 0 };

	if (strlen(keys) > MOST_REPEATS)
		return answer_refuse(answer, "bad-key",
		    "that is too long for the names of keys; text is sent with type");
	LIST_ADD(&whole, "--");
	LIST_ADD(&apart, "--");
	for (int i = 0; i < count; i++) {
		list_add(&whole, keys);
		for (char *rest = copy_string(keys), *word; (word = strsep(&rest, " "));)
			LIST_ADD(&apart, *word ? word : NULL);
	}
	if (desk_send(desk, "key", whole.items, NULL, answer) || apart.count <= whole.count ||
	    apart.count > MOST_REPEATS + 1 ||
	    !text_equal(json_string(answer->error, "error"), "bad-key"))
		return !answer->error;
	answer->error = NULL;
	return desk_send(desk, "key", apart.items, NULL, answer);
}

bool desk_wait(const struct desk *desk, double seconds, struct answer *answer)
{
	return desk_run(desk, "wait", WORDS("--seconds", format("%.3f", seconds)), NULL, answer);
}

/* The edges go outwards, so that all that the model marked is in it. */
static const char *native_region(
    const struct view *view, const cJSON *region, struct answer *answer)
{
	int64_t edges[4];
	int count = 0;

	json_each (edge, cJSON_IsArray(region) && cJSON_GetArraySize(region) == 4 ? region : NULL)
		if (cJSON_IsNumber(edge) && edge->valuedouble >= 0 &&
		    edge->valuedouble <= (count % 2 ? view->shown.height : view->shown.width))
			edges[count++] = (int64_t)edge->valuedouble;
	if (count < 4 || edges[0] >= edges[2] || edges[1] >= edges[3]) {
		answer_refuse(answer, "bad-action",
		    format("\"region\" must be [left, top, right, bottom], within %dx%d",
			view->shown.width, view->shown.height));
		return NULL;
	}
	for (int i = 0; i < 4; i++) {
		int native = i % 2 ? view->native.height : view->native.width,
		    shown = i % 2 ? view->shown.height : view->shown.width;

		edges[i] = (edges[i] * native + (i < 2 ? 0 : shown - 1)) / shown;
	}
	return format("%d,%d,%d,%d", (int)edges[0], (int)edges[1], (int)(edges[2] - edges[0]),
	    (int)(edges[3] - edges[1]));
}

static bool shrink(
    const struct desk *desk, struct called shot, struct size size, struct answer *answer)
{
	struct called scaled = call("xshot",
	    WORDS("scale", format("%dx%d", size.width, size.height), "-", "-"), &shot.bytes, true);
	cJSON *parameters = json_object();

	free(shot.bytes.data);
	if (!scaled.ok)
		return take(scaled, answer);
	json_set_string(parameters, "native_pixel_sha256", json_string(shot.said, "pixel_sha256"));
	json_merge(parameters, scaled.said, WORDS("width", "height", "png_sha256", "pixel_sha256"));
	answer->png = scaled.bytes;
	return log_view(desk, "agent-picture", parameters, answer);
}

bool desk_look(struct desk *desk, const cJSON *region, struct answer *answer)
{
	const char *box = region ? native_region(&desk->view, region, answer) : NULL;

	if (region && !box)
		return false;
	/* A program that has just started may not have drawn yet. */
	if (!desk->settled)
		desk_run(desk, "wait",
		    WORDS("--root", "--stable-for",
			option_value(desk->arguments, "--settle-for", "0.2"), "--timeout",
			option_value(desk->arguments, "--settle-timeout", SETTLE_SECONDS)),
		    NULL, &(struct answer){ 0 });
	desk->settled = true;
	struct called shot = call("xwitness",
	    WORDS("screenshot", "--session", desk->session, "--root", "--stdout", "--label",
		region ? "zoom" : "agent", box ? "--region" : NULL, box),
	    NULL, true);

	if (!shot.ok && desk_run(desk, "windows", WORDS("--root"), NULL, &(struct answer){ 0 }))
		return take(shot, answer);
	if (!shot.ok)
		return answer_refuse(
		    answer, "not-running", "the program has ended, or its display does not answer");
	struct size native = { (int)json_integer(shot.said, "width", 1),
		(int)json_integer(shot.said, "height", 1) };
	struct size size = region ? size_within(native, desk->view.shown) : desk->view.shown;

	if (!region &&
	    (native.width != desk->view.native.width || native.height != desk->view.native.height))
		return answer_refuse(answer, "stale-frame", "the screen has changed its size");
	if (size.width != native.width || size.height != native.height)
		return shrink(desk, shot, size, answer);
	answer->png = shot.bytes;
	return true;
}
