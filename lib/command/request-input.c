#include "lib/command/request.h"

#include <strings.h>
#include <sys/param.h>

#include "lib/base/box.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/number.h"
#include "lib/base/text.h"

enum { MOST_REPEATS = 1000, SETTLE_MS = 10000 };

static void add_chord(struct request *request, const char *chord, const struct key_names *names)
{
	const char *problem = presses_add_chord(&request->presses, chord, names);

	if (problem)
		die(EXIT_USAGE, "bad-key", "%s", problem);
}

static void read_keys(struct request *request, const struct arguments *arguments)
{
	struct key_names names = { option_values(arguments, "--alias"),
		option_given(arguments, "--xdotool-keys") };
	const char *motion = option_choice(arguments, WORDS("--down", "--up"));

	option_choice(arguments, WORDS("--down", "--up", "--hold-ms"));
	for (size_t i = 0; i < arguments->operands.count; i++)
		add_chord(request, arguments->operands.items[i], &names);
	json_set_strings(request->parameters, "keys", &arguments->operands);
	json_set_string(request->parameters, "motion", motion ? motion + 2 : "tap");
}

static void read_typing(struct request *request, struct buffer text)
{
	bool secret = json_true(request->parameters, "secret");
	const char *problem = presses_add_text(&request->presses, text.data, text.length);

	if (problem)
		die(EXIT_USAGE, "bad-text", "%s",
		    secret ? "the secret is too long, is not UTF-8, or has a control character" :
			     problem);
	if (json_true(request->parameters, "enter"))
		presses_add_text(&request->presses, "\n", 1);
	/* Not even a digest or a length, with which a short secret could be guessed. */
	cJSON *parameters = json_object();

	json_set_string(parameters, "text", secret ? NULL : text.data);
	json_merge(parameters, request->parameters, NULL);
	request->parameters = parameters;
}

static void read_point(cJSON *object, const char *const *words, const char *x, const char *y)
{
	json_set_integer(
	    object, x, require_int("X", words[0], -COORDINATE_LIMIT, COORDINATE_LIMIT));
	json_set_integer(
	    object, y, require_int("Y", words[1], -COORDINATE_LIMIT, COORDINATE_LIMIT));
}

static void read_drag(cJSON *parameters, const struct arguments *arguments)
{
	size_t count = MAX(5, arguments->operands.count | 1), legs = (count - 3) / 2;
	const char *const *words = arguments->operands.items;

	options_expect(arguments, count, count);
	if (legs > MOST_REPEATS)
		die_usage("a drag can have at most %d points", MOST_REPEATS);
	read_point(parameters, words + 1, "x", "y");
	if (legs > 1)
		json_set(parameters, "via", json_array());
	for (size_t at = 3; at < count - 2; at += 2)
		read_point(
		    json_append(json_get(parameters, "via"), json_object()), words + at, "x", "y");
	read_point(parameters, words + count - 2, "to_x", "to_y");
}

/* Returns the button that scrolls that way. */
static int read_scroll(cJSON *parameters, const struct arguments *arguments)
{
	const char *const *words = arguments->operands.items,
			  *const *directions = WORDS("up", "down", "left", "right");

	options_expect(arguments, 5, 5);
	read_point(parameters, words + 1, "x", "y");
	json_set_integer(parameters, "count", require_int("the count", words[4], 1, MOST_REPEATS));
	for (int i = 0; directions[i]; i++) {
		if (strcasecmp(words[3], directions[i]) == 0) {
			json_set_string(parameters, "direction", directions[i]);
			return 4 + i;
		}
	}
	die_usage("the direction must be up, down, left or right, not \"%s\"", words[3]);
}

static void read_gesture(struct request *request, const struct arguments *arguments)
{
	const char *const *words = arguments->operands.items;
	cJSON *parameters = request->parameters;
	int last = require_int(
		"--last-button", option_value(arguments, "--last-button", "9"), 1, LAST_BUTTON),
	    wheel = 0;

	if (text_equal(words[0], "drag")) {
		read_drag(parameters, arguments);
	} else if (text_equal(words[0], "scroll")) {
		wheel = read_scroll(parameters, arguments);
	} else if (text_is_among(words[0], WORDS("down", "up"))) {
		options_expect(arguments, 2, 2);
		json_set_integer(
		    parameters, "button", require_int("the button", words[1], 1, LAST_BUTTON));
	} else if (json_get(parameters, "node")) {
		options_expect(arguments, 1, 1);
	} else {
		options_expect(arguments, 3, 3);
		read_point(parameters, words + 1, "x", "y");
	}
	int button = (int)json_integer(parameters, "button", wheel);

	if (button > last)
		die_usage("that needs button %d, but this program has only buttons 1 to %d", button,
		    last);
	if (json_string(parameters, "hold"))
		add_chord(request, json_string(parameters, "hold"), &(struct key_names){ 0 });
}

static void read_change(cJSON *parameters, const struct arguments *arguments)
{
	const char *const *words = arguments->operands.items;
	size_t count = text_is_among(words[0], WORDS("move", "resize")) ? 3 : 1;

	options_expect(arguments, count, count);
	if (text_equal(words[0], "move"))
		read_point(parameters, words + 1, "x", "y");
	if (text_equal(words[0], "resize")) {
		json_set_integer(
		    parameters, "width", require_int("width", words[1], 2, COORDINATE_LIMIT));
		json_set_integer(
		    parameters, "height", require_int("height", words[2], 2, COORDINATE_LIMIT));
	}
	if (option_given(arguments, "--root"))
		die_usage("a screen cannot be raised, moved, resized or closed");
}

static void read_settling(cJSON *parameters, const struct arguments *arguments)
{
	bool asked = option_choice(arguments, WORDS("--settle", "--try-settle")) != NULL;
	const char *given = option_value(arguments, "--settle-timeout", NULL),
		   *rest = option_value(arguments, "--settle-for", NULL);

	option_needs(arguments, WORDS("--settle-for", "--settle-timeout"), asked, "--settle");
	option_needs(arguments, WORDS("--ignore"), asked || option_given(arguments, "--if-pixels"),
	    "--settle, or --if-frame with a picture");
	if (!asked)
		return;
	int64_t quiet = rest ? require_seconds("--settle-for", rest) : USUAL_REST_MS;
	int64_t limit = given ? require_seconds("--settle-timeout", given) : SETTLE_MS + quiet;
	cJSON *settle = json_set(parameters, "settle", json_object());

	if (limit < quiet)
		die_usage("--settle-timeout is shorter than --settle-for");
	json_set_integer(settle, "for_ms", quiet);
	json_set_integer(settle, "timeout_ms", limit);
}

struct request input_request(enum verb verb, const struct arguments *arguments, struct buffer text)
{
	command_expect_operands(verb, arguments);
	struct request request = { .action = verb_rows[verb].name,
		.parameters = command_parameters(verb, arguments),
		.choice = choice_read(arguments, "main") };
	const char *frame = option_value(arguments, "--if-frame", NULL);

	if (verb_rows[verb].words)
		request.action = format("%s-%s", request.action, arguments->operands.items[0]);
	if (verb == VERB_KEY)
		read_keys(&request, arguments);
	if (verb == VERB_TYPE)
		read_typing(&request, text);
	if (verb == VERB_MOUSE)
		read_gesture(&request, arguments);
	if (verb == VERB_WINDOW)
		read_change(request.parameters, arguments);
	read_settling(request.parameters, arguments);
	option_choice(arguments, WORDS("--if-frame", "--if-pixels"));
	if (frame && !digest_is_valid(frame))
		die_usage("--if-frame needs a pixel digest of 64 hexadecimal digits");
	return request;
}
