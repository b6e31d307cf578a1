/* From a call of a tool to its result: the session, the steps, and the content of the reply. */
#include "agent/mcp/tools.h"

#include "agent/mcp/sessions.h"
#include "agent/mcp/uses.h"
#include "lib/base/text.h"

enum { MOST_STEPS = 100 };

static const struct step {
	const char *name;
	tool_function *use;
} steps[] = {
	{ "windows", use_windows },
	{ "accessibility", use_accessibility },
	{ "screenshot", use_screenshot },
	{ "type", use_type },
	{ "key", use_key },
	{ "mouse", use_mouse },
	{ "window", use_window },
	{ "clipboard", use_clipboard },
	{ "fill", use_fill },
	{ "choose", use_choose },
	{ "check", use_check },
	{ "menu", use_menu },
	{ "wait", use_wait },
	{ "wait_for_control", use_wait_for_control },
	{ "ask_for_help", use_ask_for_help },
};

static struct screen *in_use;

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

static void add_line(cJSON *content, const char *line)
{
	cJSON *last = cJSON_GetArrayItem(content, cJSON_GetArraySize(content) - 1);

	if (json_string(last, "text"))
		json_set_string(last, "text", format("%s\n%s", json_string(last, "text"), line));
	else
		add_text(content, line);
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
		add_text(
		    content, answer->error ? error_wording(answer->error) : word_success(answer));
		return !answer->error;
	}
	cJSON *block = json_append(content, json_object());

	json_set_string(block, "type", "image");
	json_set_string(block, "mimeType", "image/png");
	json_set(block, "data", json_base64("", &answer->png));
	return true;
}

static const char *picture_label(const struct answer *answer)
{
	return format("Picture %d.", answer->picture);
}

/* Its number joins the text before it, so that the picture stays the reply's last block. */
static bool add_picture_if_asked(cJSON *content, struct screen *screen, const struct fields *fields)
{
	struct answer answer = { 0 };

	if (json_true(fields->object, "screenshot")) {
		if (screen_look(screen, NULL, &answer))
			add_line(content, picture_label(&answer));
		add_answer(content, &answer);
	}
	return true;
}

/* NULL, having refused, if there is none of that name. */
static const struct step *step_named(const char *name, struct fields *fields)
{
	struct list names = { 0 };

	for (const struct step *step = steps; step < steps + LENGTH(steps); step++) {
		if (text_equal(name, step->name))
			return step;
		list_add(&names, step->name);
	}
	fields->problem = format("a step's \"tool\" must be one of: %s", list_join(&names, ", "));
	return NULL;
}

static bool take_step(
    cJSON *content, struct screen *screen, const char *name, const cJSON *arguments)
{
	struct fields fields = check_arguments(name, cJSON_IsNull(arguments) ? NULL : arguments);
	const struct step *step = step_named(name, &fields);
	const char *session = field_text(&fields, "session", false);
	int picture = field_whole(&fields, "picture", 1, INT32_MAX, 0);
	struct answer answer = { 0 };

	if (session && !text_equal(session, screen->session))
		fields_refuse(&fields, "all the steps of a batch are in its one session");
	if (answer_accepts(&answer, &fields) && step &&
	    (!picture || screen_expect(screen, picture, &answer)) &&
	    step->use(screen, &fields, &answer))
		/* The model has moved on, so its next request for help is a new one. */
		screen->awaits_help = false;
	screen->frame = NULL;
	if (!add_answer(content, &answer))
		return false;
	if (answer.picture)
		add_text(content, picture_label(&answer));
	return add_picture_if_asked(content, screen, &fields);
}

/* Arguments beside "tool" would be passed over, and the step would act where the pointer is. */
static void check_step(const cJSON *step, struct fields *batch)
{
	json_each (member, cJSON_IsObject(step) ? step : NULL)
		if (!text_is_among(member->string, WORDS("tool", "arguments")))
			fields_refuse(batch,
			    "a step has only \"tool\" and \"arguments\"; put %s in the latter",
			    quoted(member->string));
}

static bool use_batch(cJSON *content, struct screen *screen, struct fields *fields)
{
	const cJSON *listed = field(fields, "steps");
	struct answer answer = { 0 };
	int done = 0, count = cJSON_GetArraySize(listed);

	if (!cJSON_IsArray(listed) || count < 1 || count > MOST_STEPS)
		fields_refuse(fields, "\"steps\" must be a list of 1 to %d steps", MOST_STEPS);
	json_each (step, listed)
		check_step(step, fields);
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
