/* Recorded input, as the command that sends it again. */
#include "script/replay/walk.h"

#include <string.h>

#include "lib/base/clock.h"
#include "lib/base/text.h"

/* A pause this long before the next input was someone's wait for the program. */
enum { PAUSE_MS = 200 };

static void add_operands(struct list *words, const char *const *operands)
{
	for (const char *const *operand = operands; operand && *operand; operand++) {
		if (**operand == '-') {
			list_add(words, "--");
			break;
		}
	}
	list_extend(words, operands);
}

static void add_settling(const struct walk *walk, struct list *words)
{
	const cJSON *settle = json_get(walk->parameters, "settle"),
		    *next = entry_following(walk->entry);
	bool paused = text_equal(json_string(next, "phase"), "intent") &&
	    clock_of_utc(json_string(next, "time")) -
		    clock_of_utc(json_string(walk->ending, "time")) >
		PAUSE_MS;

	if (!settle && !paused)
		return;
	list_add(words, "--try-settle");
	if (json_integer(settle, "for_ms", PAUSE_MS) != PAUSE_MS)
		add_seconds(words, "--settle-for", json_integer(settle, "for_ms", 0));
	if (!settle || !json_true(json_get(walk->ending, "result"), "settled"))
		add_seconds(words, "--settle-timeout", json_integer(settle, "timeout_ms", 3000));
	add_boxes(words, "--ignore", json_get(walk->parameters, "ignore"));
}

static struct list keyboard_operands(const struct walk *walk, struct list *words)
{
	const cJSON *parameters = walk->parameters;
	const char *motion = json_string(parameters, "motion");
	struct list operands = json_strings(json_get(parameters, "keys"));

	if (json_integer(parameters, "delay_ms", 0))
		add_option(words, "--delay-ms", parameters, "delay_ms");
	add_option(words, "--hold-ms", parameters, "hold_ms");
	LIST_ADD(words,
	    text_equal(motion, "down")	 ? "--down" :
		text_equal(motion, "up") ? "--up" :
					   NULL);
	LIST_ADD(words, json_true(parameters, "enter") ? "--enter" : NULL);
	LIST_ADD(words, json_true(parameters, "secret") ? "--secret" : NULL);
	LIST_ADD(&operands, json_string(parameters, "text"));
	return operands;
}

/* The same serves for a window, whose numbers have the same names. */
static struct list pointer_operands(
    const struct walk *walk, const char *gesture, struct list *words)
{
	const cJSON *parameters = walk->parameters;
	bool placed = json_get(parameters, "x") || json_get(parameters, "node"),
	     scrolls = json_get(parameters, "direction");
	struct list operands = { 0 };

	if (json_get(parameters, "x"))
		LIST_ADD(&operands, text_of(parameters, "x"), text_of(parameters, "y"));
	json_each (point, json_get(parameters, "via"))
		LIST_ADD(&operands, text_of(point, "x"), text_of(point, "y"));
	for (const char *const *key = WORDS("to_x", "to_y", "width", "height", "direction",
		 scrolls    ? "count" :
		     placed ? NULL :
			      "button");
	     *key; key++)
		LIST_ADD(&operands, json_get(parameters, *key) ? text_of(parameters, *key) : NULL);
	if (placed && json_integer(parameters, "button", 1) != 1)
		add_option(words, "--button", parameters, "button");
	if (text_equal(gesture, "click") && json_integer(parameters, "count", 1) != 1)
		add_option(words, "--count", parameters, "count");
	add_option(words, "--steps", parameters, "steps");
	add_option(words, "--duration-ms", parameters, "duration_ms");
	add_option(words, "--hold", parameters, "hold");
	add_option(words, "--role", json_get(parameters, "node"), "role");
	add_option(words, "--name", json_get(parameters, "node"), "name");
	return operands;
}

void derive_input(struct walk *walk)
{
	const char *dash = strchr(walk->action, '-');
	struct list words = walk_begin(walk,
	    WORDS(format("%.*s", (int)strcspn(walk->action, "-"), walk->action),
		dash ? dash + 1 : NULL));
	struct list operands =
	    dash ? pointer_operands(walk, dash + 1, &words) : keyboard_operands(walk, &words);

	add_settling(walk, &words);
	add_operands(&words, operands.items);
	derive_line(walk->derivation, walk->seq, words.items);
}
