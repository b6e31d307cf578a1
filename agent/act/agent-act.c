/* agent-act: carry out a computer-use model's calls, one value a line, and answer each in its own
 * protocol. */
#include <signal.h>

#include "agent/act/vendors.h"
#include "agent/lines.h"
#include "lib/base/text.h"
#include "lib/session/origin.h"

static const struct syntax syntax = {
	"agent-act --session NAME [--size WxH | --native] [--settle-for S] [--settle-timeout S]",
	SCREEN_OPTIONS "session=", .command_at = 0
};

enum vendor { NOBODY, ANTHROPIC, OPENAI };

/* Whose computer tool it is for. What has no type at all is the bare input of Anthropic's. */
static enum vendor vendor_of(const cJSON *block, bool among_actions)
{
	const char *type = json_string(block, "type");

	if (!type || text_equal(type, "tool_use"))
		return anthropic_is_call(block) ? ANTHROPIC : NOBODY;
	return text_equal(type, "computer_call") || openai_is_action(block) || among_actions ?
	    OPENAI :
	    NOBODY;
}

static cJSON *answer_call(
    struct screen *screen, const cJSON *call, enum vendor vendor, bool *failed)
{
	origin_set_call(json_string(call, vendor == OPENAI ? "call_id" : "id"));
	return (vendor == OPENAI ? openai_answer : anthropic_answer)(screen, call, failed);
}

/* It has no id, so that it cannot be taken for the result of the tool that was meant. */
static cJSON *passed_over(void)
{
	cJSON *answer = json_error("not-computer", "this is not a call of the computer tool");

	json_set_string(answer, "type", "passed_over");
	return answer;
}

/* A whole turn may be given, in which the model also talks, thinks and uses other tools. */
static cJSON *answer_turn(struct screen *screen, const cJSON *turn)
{
	cJSON *results = json_array();
	bool failed = false, among_actions = false;

	/* In a list of bare actions, an unknown type is a mistake that later ones must not follow.
	 */
	json_each (block, turn)
		among_actions |= openai_is_action(block);
	json_each (block, turn) {
		enum vendor vendor = vendor_of(block, among_actions);

		if (vendor != NOBODY)
			json_append(results, answer_call(screen, block, vendor, &failed));
	}
	return results;
}

static cJSON *answer_text(struct screen *screen, struct line line)
{
	struct json_error error;

	if (line.too_long)
		return anthropic_refusal("bad-json", LINE_TOO_LONG);
	const cJSON *value = json_parse(line.text.data, line.text.length, &error);

	if (!value)
		return anthropic_refusal(
		    "bad-json", format("the line is not JSON: %s", error.problem));
	if (json_get(value, "role"))
		return answer_turn(screen, json_get(value, "content"));
	if (cJSON_IsArray(value))
		return answer_turn(screen, value);
	enum vendor vendor = vendor_of(value, false);

	return vendor == NOBODY ? passed_over() :
				  answer_call(screen, value, vendor, &(bool){ false });
}

/* False if no whole line has come. */
static bool answer_line(struct screen *screen, struct lines *lines)
{
	struct arena arena = { 0 }, *outer = arena_use(&arena);
	struct line line;
	bool taken = lines_take(lines, &line);

	if (taken)
		json_print(answer_text(screen, line));
	arena_use(outer);
	arena_free(&arena);
	return taken;
}

int main(int argc, char **argv)
{
	/* What lasts until the end is in an arena too, so that a leak checker can judge the rest.
	 */
	static struct arena lasting;

	json_use_arenas();
	arena_use(&lasting);
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	struct screen screen = { &arguments,
		.session = option_value(&arguments, "--session", "default") };
	struct answer opening = { 0 };
	static struct lines lines;

	options_expect(&arguments, 0, 0);
	origin_set_operator(false);
	screen_check_options(&arguments);
	if (!screen_open(&screen, &opening))
		die(EXIT_REFUSED, json_string(opening.error, "error"), "%s",
		    json_string(opening.error, "message"));
	signal(SIGPIPE, SIG_IGN);
	while (!lines.ended) {
		lines_fill(&lines);
		while (answer_line(&screen, &lines))
			continue;
	}
	return EXIT_DONE;
}
