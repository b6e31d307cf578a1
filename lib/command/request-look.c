#include "lib/command/request.h"

#include <string.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/session/runtime.h"

#define ON_PIXELS "--stable-for", "--changed-from", "--same-as", "--text", "--image", "--image-fd"

struct request capture_request(const struct arguments *arguments)
{
	struct request request = { "screenshot", json_object(),
		.choice = choice_read(arguments, "main") };

	json_set(request.parameters, "region", json_text(NULL));
	json_set(request.parameters, "redact", json_array());
	json_merge(request.parameters, command_parameters(VERB_SCREENSHOT, arguments), NULL);
	return request;
}

static void set_timeout(cJSON *parameters, const struct arguments *arguments)
{
	const char *given = option_value(arguments, "--timeout", NULL);
	int64_t duration = json_integer(parameters, "duration_ms", 0);
	int64_t timeout = given ? require_seconds("--timeout", given) : WAIT_TIMEOUT_MS + duration;

	if (duration > timeout)
		die_usage("--timeout is shorter than the time that the condition itself takes");
	json_set_integer(parameters, "timeout_ms", timeout);
}

static const char *choose_condition(const struct arguments *arguments)
{
	const char *sight = option_choice(arguments, WORDS("--any", "--seconds", ON_PIXELS)),
		   *option = text_equal(sight, "--text") ?
	    sight :
	    option_choice(arguments, WORDS("--any", "--gone", "--seconds", ON_PIXELS));

	if (!text_equal(option, "--text"))
		option_choice(arguments, WORDS("--root", "--any", "--gone"));
	options_expect(arguments, 0, text_equal(option, "--image") ? ANY_NUMBER : 0);
	option_needs(arguments, WORDS("--region", "--ignore"),
	    text_is_among(option, WORDS(ON_PIXELS)),
	    "--stable-for, --changed-from, --same-as, --image or --text");
	if (option_given(arguments, "--gone"))
		return "gone";
	if (text_equal(option, "--image-fd"))
		return "image";
	return option ? option + strlen("--") : "window";
}

static void check_text(const struct arguments *arguments)
{
	const char *text = option_value(arguments, "--text", NULL),
		   *language = option_value(arguments, "--language", "eng");

	option_needs(arguments, WORDS("--loose", "--language"), text, "--text");
	if (text &&
	    (!text[strspn(text, " \t\r\n")] ||
		text_valid_length(text, strlen(text)) != strlen(text)))
		die(EXIT_USAGE, "bad-text", "--text must be UTF-8, and must not be blank");
	if (!*language || strlen(language) > PLAIN_NAME_LIMIT ||
	    language[strspn(language, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_+")])
		die_usage(
		    "--language must be a code such as deu or eng+chi_sim, not \"%s\"", language);
}

struct request wait_request(const struct arguments *arguments)
{
	const char *condition = choose_condition(arguments),
		   *same = option_value(arguments, "--same-as", NULL);
	bool compares = text_is_among(condition, WORDS("image", "same-as"));
	struct request request = { "wait", json_object(),
		.choice = choice_read(arguments, text_equal(condition, "any") ? NULL : "main") };

	option_needs(arguments, WORDS("--unique"), text_is_among(condition, WORDS("image", "text")),
	    "--image or --text");
	option_needs(arguments, WORDS("--tolerance"), compares, "--image or --same-as");
	option_needs(arguments, WORDS("--tolerance"), !same || !digest_is_valid(same),
	    "a PNG, not a digest");
	check_text(arguments);
	json_set_string(request.parameters, "condition", condition);
	if (compares)
		json_set_integer(request.parameters, "tolerance", 0);
	/* Even if false: a record without it was made when every match was loose. */
	if (option_given(arguments, "--text"))
		json_set_bool(request.parameters, "loose", false);
	json_merge(request.parameters, command_parameters(VERB_WAIT, arguments), NULL);
	set_timeout(request.parameters, arguments);
	return request;
}

struct request guest_wait_request(const struct arguments *arguments)
{
	const char *option = option_choice(arguments, WORDS("--exit", "--log", "--file")),
		   *file = option_value(arguments, "--file", NULL);
	struct list digests = option_values(arguments, "--sha256");
	cJSON *parameters = command_parameters(VERB_GUEST_WAIT, arguments);
	const char *text = json_string(parameters, "text");

	options_expect(arguments, 0, 0);
	if (!option)
		die_usage("--exit, --log or --file is needed");
	option_needs(arguments, WORDS("--text", "--sha256"), file, "--file");
	option_choice(arguments, WORDS("--text", "--sha256"));
	option_needs(arguments, WORDS("--count"), text, "a text to count");
	for (size_t i = 0; i < digests.count; i++)
		if (!digest_is_valid(digests.items[i]))
			die_usage("--sha256 needs 64 hexadecimal digits");
	if (text && !*text)
		die_usage("the text to wait for is empty");
	json_set_string(parameters, "condition", option + strlen("--"));
	if (file)
		json_set_string(parameters, "name", runtime_name(file));
	if (digests.count)
		json_set_strings(parameters, "sha256", &digests);
	if (text)
		json_set_integer(parameters, "count", json_integer(parameters, "count", 1));
	set_timeout(parameters, arguments);
	return (struct request){ .action = "wait", .parameters = parameters };
}

cJSON *a11y_request(const struct arguments *arguments)
{
	cJSON *query = json_get(command_parameters(VERB_A11Y, arguments), "node");

	if (!query && text_equal(arguments->operands.items[0], "find"))
		die_usage("find needs --role or --name");
	return query;
}
