#include "script/script.h"

#include <ctype.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "script/words.h"

#define SCRIPT_VERBS                                                                               \
	"start", "stop", "expect", "wait", "key", "type", "mouse", "release", "window",            \
	    "screenshot", "clipboard", "put", "get", "exec", "with", "a11y", "windows", "status",  \
	    "audit"

/* The kernel takes no argument of 128 KiB. */
enum { LONG_WORD = 64 << 10 };

void script_die(const struct script *script, size_t line, int status, cJSON *error)
{
	json_set_string(error, "message",
	    format("%s, line %zu: %s", script->name, line, json_string(error, "message")));
	json_set_string(error, "script", script->name);
	json_set_integer(error, "line", (int64_t)line);
	json_die(status, error);
}

static noreturn void refuse(const struct script *script, size_t line, const char *problem)
{
	script_die(script, line, EXIT_USAGE, json_error("bad-script", problem));
}

static const char *lower_case(const char *word)
{
	char *lower = format("%.100s", word);

	for (char *at = lower; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	return lower;
}

/* Only options that take a value can be followed by one, and a text cannot be mistaken for one. */
static bool has_option(const struct step *step, const char *name)
{
	for (const char *const *word = step->words.items; *word && !text_equal(*word, "--"); word++)
		if (text_equal(*word, name) || text_starts_with(*word, format("%s=", name)))
			return true;
	return false;
}

static void arrange_input(struct step *step)
{
	const char **words = step->words.items, *last = words[step->words.count - 1];
	bool types = text_equal(words[0], "type");
	struct list changed = { 0 };

	step->needs_secret = !has_option(step, "--file") &&
	    (types ? has_option(step, "--secret") :
		     text_equal(words[0], "clipboard") && step->words.count == 2 &&
			text_equal(last, "set"));
	if (strlen(last) < LONG_WORD || !(types || text_equal(words[0], "clipboard")))
		return;
	buffer_append_string(&step->input, last);
	words[step->words.count - 1] = NULL;
	LIST_ADD(&changed, words[0], "--file", "-");
	list_extend(&changed, words + 1);
	step->words = changed;
}

static struct step make_step(const struct script *script, size_t line, struct list written)
{
	struct step step = { .line = line, .written = written };
	const char *const *words = written.items;

	/* As pasted from a shell script. */
	words += words[1] && text_equal(words[0], "xwitness");
	step.may_fail = words[1] && text_equal(lower_case(words[0]), "try");
	words += step.may_fail;
	if (text_equal(lower_case(words[0]), "fails")) {
		int64_t status;

		if (!words[1] || !words[2] || !parse_integer(words[1], 1, 255, &status))
			refuse(script, line, "usage: fails STATUS COMMAND...");
		step.status = (int)status;
		words += 2;
	}
	const char *verb = lower_case(words[0]), *nearest = text_nearest(verb, WORDS(SCRIPT_VERBS));

	if (!text_is_among(verb, WORDS(SCRIPT_VERBS)))
		refuse(script, line,
		    format("a script has no command \"%s\"; %s", verb,
			nearest ? format("did you mean %s?", nearest) : "see xwitness-script(5)"));
	if (text_equal(verb, "start") != (script->count == 0) ||
	    ((step.may_fail || step.status) && !script->count))
		refuse(script, line, "a script begins with start, and has only one");
	if (script->count && text_equal(script->steps[script->count - 1].words.items[0], "stop"))
		refuse(script, line, "nothing can follow stop");
	list_add(&step.words, verb);
	list_extend(&step.words, words + 1);
	if (has_option(&step, "--session") || has_option(&step, "--discard") ||
	    has_option(&step, "--stdout"))
		refuse(script, line, "--session, --discard and --stdout have no place in a script");
	arrange_input(&step);
	return step;
}

struct script script_parse(const char *name, struct buffer text)
{
	struct script script = { name, NULL, 0 };

	text_from_saved_file(&text);
	size_t good = strnlen(buffer_string(&text), text_valid_length(text.data, text.length)),
	       line = 1;

	for (size_t at = 0; at < good; at++)
		line += text.data[at] == '\n';
	if (good < text.length)
		refuse(&script, line, "this is not UTF-8 text; save the file as UTF-8");
	script.steps = allocate(MOST_STEPS, sizeof(*script.steps));
	for (struct reader reader = { text.data, 1 }; *reader.at;) {
		struct list words = { 0 };

		line = reader.line;
		const char *problem = words_read(&reader, &words);

		if (problem || (words.count && script.count == MOST_STEPS))
			refuse(&script, line,
			    problem ? problem : "a script can have at most 100,000 commands");
		if (words.count) {
			script.steps[script.count] = make_step(&script, line, words);
			script.count++;
		}
	}
	if (!script.count)
		refuse(&script, 1, "it has no commands; begin with one such as: start -- xterm");
	return script;
}
