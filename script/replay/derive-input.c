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

	list_add_if(words, text_equal(motion, "down"), "--down");
	list_add_if(words, text_equal(motion, "up"), "--up");
	LIST_ADD(&operands, json_string(parameters, "text"));
	return operands;
}

/* The same serves for a window, whose numbers have the same names. */
static struct list pointer_operands(const cJSON *parameters, const char *gesture)
{
	struct list operands = { 0 }, keys = { 0 };

	if (json_get(parameters, "x"))
		LIST_ADD(&operands, text_of(parameters, "x"), text_of(parameters, "y"));
	json_each (point, json_get(parameters, "via"))
		LIST_ADD(&operands, text_of(point, "x"), text_of(point, "y"));
	LIST_ADD(&keys, "to_x", "to_y", "width", "height", "direction");
	list_add_if(&keys, text_equal(gesture, "scroll"), "count");
	list_add_if(&keys, text_is_among(gesture, WORDS("down", "up")), "button");
	for (size_t i = 0; i < keys.count; i++)
		if (json_get(parameters, keys.items[i]))
			list_add(&operands, text_of(parameters, keys.items[i]));
	return operands;
}

void derive_input(struct walk *walk, enum verb verb, const char *word)
{
	cJSON *parameters = json_copy(walk->parameters);

	/* What was typed is in the outcome, if only then was it known to be no password. */
	json_merge(parameters, json_get(json_get(walk->ending, "result"), "disclosed"), NULL);
	walk->parameters = parameters;
	if (verb == VERB_KEY && json_true(parameters, "secret")) {
		derive_lack(walk->derivation, "no-secret",
		    format("step %lld pressed keys in a password field, and they were not recorded",
			(long long)walk->seq));
		return;
	}
	struct list words = walk_begin(walk, WORDS(verb_rows[verb].name, word));

	add_recorded(&words, walk, verb, word);
	struct list operands =
	    word ? pointer_operands(walk->parameters, word) : keyboard_operands(walk, &words);

	add_settling(walk, &words);
	add_operands(&words, operands.items);
	derive_line(walk->derivation, walk->seq, words.items);
}
