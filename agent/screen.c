#include "agent/screen.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/session/session-folder.h"

static const char *decimal(int number)
{
	return format("%d", number);
}

bool answer_take(struct called called, struct answer *answer)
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

void screen_check_options(const struct arguments *arguments)
{
	option_choice(arguments, WORDS("--size", "--native"));
	requested_size(arguments);
	if (require_seconds("--settle-for", option_value(arguments, "--settle-for", "0.2")) >
	    require_seconds(
		"--settle-timeout", option_value(arguments, "--settle-timeout", SETTLE_SECONDS)))
		die_usage("--settle-timeout is shorter than --settle-for");
}

static struct size fit(const struct screen *screen, struct size native)
{
	if (option_given(screen->arguments, "--native"))
		return native;
	return option_given(screen->arguments, "--size") ?
	    size_within(native, requested_size(screen->arguments)) :
	    size_for_models(native);
}

struct size size_in(const cJSON *object)
{
	return (struct size){ (int)json_integer(object, "width", 1),
		(int)json_integer(object, "height", 1) };
}

/* The screen that the session was last started with; or NULL. */
static const cJSON *recorded_screen(const struct screen *screen)
{
	const cJSON *record =
	    json_read_file(AT_FDCWD, format("%s/" SESSION_RECORD, screen->folder));

	return json_first(
	    json_get(json_get(json_get(record, "provenance"), "x_server"), "screens"));
}

void screen_set_size(struct screen *screen, struct size native)
{
	screen->view = (struct view){ native, fit(screen, native) };
	screen->started_with = size_in(recorded_screen(screen));
}

bool screen_has_kept_size(const struct screen *screen, struct answer *answer)
{
	const cJSON *now = recorded_screen(screen);

	return !now ||
	    (size_in(now).width == screen->started_with.width &&
		size_in(now).height == screen->started_with.height) ||
	    answer_refuse(answer, "stale-frame", "the screen has changed its size");
}

bool screen_run(const struct screen *screen, const char *verb, const char *const *words,
    const struct buffer *input, struct answer *answer)
{
	struct list all = { 0 };

	LIST_ADD(&all, verb, "--session", screen->session);
	list_extend(&all, words);
	return answer_take(call("xwitness", all.items, input, false), answer);
}

bool screen_open(struct screen *screen, struct answer *answer)
{
	if (!screen_run(screen, "status", NULL, NULL, answer))
		return false;
	const cJSON *first = json_first(json_get(answer->said, "screens"));

	if (!text_equal(json_string(answer->said, "status"), "running") || !first)
		return answer_refuse(answer, "not-running",
		    format("session \"%s\" is not running", screen->session));
	snprintf(
	    screen->folder, sizeof(screen->folder), "%s", json_string(answer->said, "session_dir"));
	screen_set_size(screen, size_in(first));
	return true;
}

bool screen_send_aimed(struct screen *screen, const char *verb, const char *const *words,
    const struct buffer *input, struct answer *answer)
{
	struct list all = { 0 };

	LIST_ADD(&all, "--try-settle", "--settle-for",
	    option_value(screen->arguments, "--settle-for", "0.2"), "--settle-timeout",
	    option_value(screen->arguments, "--settle-timeout", SETTLE_SECONDS));
	list_extend(&all, words);
	screen->settled = true;
	return screen_run(screen, verb, all.items, input, answer);
}

bool screen_send(struct screen *screen, const char *verb, const char *const *words,
    const struct buffer *input, struct answer *answer)
{
	struct list all = { 0 };

	list_add(&all, "--root");
	list_add_option(&all, "--if-frame", screen->frame);
	list_extend(&all, words);
	return screen_send_aimed(screen, verb, all.items, input, answer);
}

static cJSON *pair(int first, int second)
{
	return cJSON_CreateIntArray((int[]){ first, second }, 2);
}

bool screen_log_view(
    const struct screen *screen, const char *action, cJSON *parameters, struct answer *answer)
{
	struct buffer text = { 0 };
	cJSON *facts = json_object();

	json_set(
	    parameters, "native_size", pair(screen->view.native.width, screen->view.native.height));
	json_set(
	    parameters, "shown_size", pair(screen->view.shown.width, screen->view.shown.height));
	json_set(facts, "parameters", parameters);
	buffer_append_string(&text, json_compact(facts));
	struct called called =
	    call("recordctl", WORDS("event", "--of-agent", screen->folder, action), &text, false);

	return called.ok || answer_take(called, answer);
}

static bool find_pointer(const struct screen *screen, struct point *native, struct answer *answer)
{
	if (!screen_run(screen, "windows", WORDS("--root"), NULL, answer))
		return false;
	const cJSON *pointer = json_get(answer->said, "pointer");

	*native = (struct point){ (int)json_integer(pointer, "x", 0),
		(int)json_integer(pointer, "y", 0) };
	return true;
}

bool screen_pointer(const struct screen *screen, struct point *shown, struct answer *answer)
{
	struct point native;

	if (!find_pointer(screen, &native, answer))
		return false;
	*shown = view_to_shown(&screen->view, native);
	return true;
}

static bool add_points(const struct screen *screen, const struct gesture *gesture,
    struct list *words, struct answer *answer)
{
	cJSON *parameters = json_object(), *shown = json_set(parameters, "shown", json_array());
	cJSON *mapped = json_set(parameters, "native", json_array());
	struct point native;

	if (gesture->point_count && !screen_has_kept_size(screen, answer))
		return false;
	if (gesture->point_count < (gesture->motion == DRAG ? 2 : 1)) {
		if (!find_pointer(screen, &native, answer))
			return false;
		LIST_ADD(words, decimal(native.x), decimal(native.y));
	}
	for (const struct point *point = gesture->points;
	     point < gesture->points + gesture->point_count; point++) {
		if (!view_contains(&screen->view, *point))
			return answer_refuse(answer, "off-screen",
			    format("%d,%d is off the screen, which is %dx%d", point->x, point->y,
				screen->view.shown.width, screen->view.shown.height));
		native = view_to_native(&screen->view, *point);
		LIST_ADD(words, decimal(native.x), decimal(native.y));
		json_append(shown, pair(point->x, point->y));
		json_append(mapped, pair(native.x, native.y));
	}
	return !gesture->point_count || screen->view.shown.width == screen->view.native.width ||
	    screen_log_view(screen, "agent-points", parameters, answer);
}

bool screen_gesture(struct screen *screen, const struct gesture *gesture, struct answer *answer)
{
	struct list words = { 0 };

	list_add(&words, WORDS("move", "click", "drag", "scroll", "down", "up")[gesture->motion]);
	if (gesture->motion >= DOWN)
		list_add(&words, decimal(gesture->button));
	else if (!add_points(screen, gesture, &words, answer))
		return false;
	if (gesture->motion == SCROLL)
		LIST_ADD(&words, gesture->direction, decimal(gesture->count));
	if (gesture->motion == CLICK)
		LIST_ADD(&words, "--count", decimal(gesture->count));
	if (gesture->motion == CLICK || gesture->motion == DRAG)
		LIST_ADD(&words, "--button", decimal(gesture->button));
	if (gesture->hold && *gesture->hold)
		LIST_ADD(&words, "--hold", gesture->hold);
	list_extend(&words, gesture->options.items);
	return screen_send(screen, "mouse", words.items, NULL, answer);
}

bool screen_type(
    struct screen *screen, const char *text, const char *const *options, struct answer *answer)
{
	struct list words = { 0 };

	LIST_ADD(&words, "--file", "-");
	list_extend(&words, options);
	return screen_send(
	    screen, "type", words.items, &(struct buffer){ (char *)text, strlen(text), 0 }, answer);
}

/* A space may also lie inside a name, or around a plus, so the whole is tried first. */
bool screen_keys(struct screen *screen, const char *keys, int count, struct answer *answer)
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
			list_add_if(&apart, *word, word);
	}
	if (screen_send(screen, "key", whole.items, NULL, answer) || apart.count <= whole.count ||
	    apart.count > MOST_REPEATS + 1 ||
	    !text_equal(json_string(answer->error, "error"), "bad-key"))
		return !answer->error;
	answer->error = NULL;
	return screen_send(screen, "key", apart.items, NULL, answer);
}

bool screen_wait(const struct screen *screen, double seconds, struct answer *answer)
{
	return screen_run(
	    screen, "wait", WORDS("--seconds", format("%.3f", seconds)), NULL, answer);
}
