/* agent-act: carry out a computer-use model's calls, one value a line, and answer each in its own
 * protocol. */
#include <signal.h>

#include "agent/act/vendors.h"
#include "agent/lines.h"
#include "lib/base/text.h"

static const struct syntax syntax = {
	"agent-act --session NAME [--size WxH | --native] [--settle-for S] [--settle-timeout S]",
	DESK_OPTIONS "session=", 0
};

static cJSON *answer_call(struct desk *desk, const cJSON *call, bool *failed)
{
	const char *type = json_string(call, "type");

	return type && !text_equal(type, "tool_use") ? openai_answer(desk, call, failed) :
						       anthropic_answer(desk, call, failed);
}

/* A whole turn may be given, in which the model also talks and thinks. */
static cJSON *answer_value(struct desk *desk, const cJSON *value)
{
	const cJSON *turn = json_get(value, "role") ? json_get(value, "content") : value;
	bool failed = false;

	if (!cJSON_IsArray(turn))
		return answer_call(desk, value, &failed);
	cJSON *results = json_array();

	json_each (call, turn)
		if (!text_is_among(json_string(call, "type"),
			WORDS("text", "thinking", "redacted_thinking", "reasoning", "message")))
			json_append(results, answer_call(desk, call, &failed));
	return results;
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	struct desk desk = { &arguments,
		.session = option_value(&arguments, "--session", "default") };
	struct answer opening = { 0 };
	struct lines lines = { 0 };
	struct line line;

	options_expect(&arguments, 0, 0);
	desk_check_options(&arguments);
	if (!desk_open(&desk, &opening))
		die(EXIT_REFUSED, json_string(opening.error, "error"), "%s",
		    json_string(opening.error, "message"));
	signal(SIGPIPE, SIG_IGN);
	while (!lines.ended) {
		lines_fill(&lines);
		while (lines_take(&lines, &line)) {
			cJSON *answer = line.value ? answer_value(&desk, line.value) :
						     anthropic_refusal("bad-json", line.problem);

			json_print(answer);
			cJSON_Delete(answer);
			cJSON_Delete(line.value);
		}
	}
	return EXIT_DONE;
}
