/* agent-act: carry out a computer-use model's calls, one value a line, and answer each in its own
 * protocol. */
#include <signal.h>

#include "agent/act/vendors.h"
#include "agent/lines.h"
#include "lib/base/text.h"

static const struct syntax syntax = {
	"agent-act --session NAME [--size WxH | --native] [--settle-for S] [--settle-timeout S]",
	SCREEN_OPTIONS "session=", .command_at = 0
};

static cJSON *answer_call(struct screen *screen, const cJSON *call, bool *failed)
{
	const char *type = json_string(call, "type");

	return type && !text_equal(type, "tool_use") ? openai_answer(screen, call, failed) :
						       anthropic_answer(screen, call, failed);
}

/* A whole turn may be given, in which the model also talks and thinks. */
static cJSON *answer_value(struct screen *screen, const cJSON *value)
{
	const cJSON *turn = json_get(value, "role") ? json_get(value, "content") : value;
	bool failed = false;

	if (!cJSON_IsArray(turn))
		return answer_call(screen, value, &failed);
	cJSON *results = json_array();

	json_each (call, turn)
		if (!text_is_among(json_string(call, "type"),
			WORDS("text", "thinking", "redacted_thinking", "reasoning", "message")))
			json_append(results, answer_call(screen, call, &failed));
	return results;
}

/* False if no whole line has come. */
static bool answer_line(struct screen *screen, struct lines *lines)
{
	struct arena arena = { 0 }, *outer = arena_use(&arena);
	struct line line;
	bool taken = lines_take(lines, &line);

	if (taken)
		json_print(line.value ? answer_value(screen, line.value) :
					anthropic_refusal("bad-json", line.problem));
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
