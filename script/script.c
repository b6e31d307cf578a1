#include "script/script.h"

#include <ctype.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/encoding.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "script/words.h"

void script_die(const struct script *script, size_t line, int status, cJSON *error)
{
	cJSON_DeleteItemFromObjectCaseSensitive(error, "script");
	die_at(script->name, line);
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

static enum verb require_verb(const struct script *script, size_t line, const char *name)
{
	struct list known = { 0 };

	for (enum verb verb = 0; verb < VERBS; verb++) {
		if (verb_rows[verb].in_script && text_equal(verb_rows[verb].name, name))
			return verb;
		list_add_if(&known, verb_rows[verb].in_script, verb_rows[verb].name);
	}
	const char *nearest =
	    verb_owning(name) ? verb_owning(name) : text_nearest(name, known.items);

	refuse(script, line,
	    format("a script has no command \"%s\"; %s", name,
		nearest ? format("did you mean %s?", nearest) : "see xwitness-script(5)"));
}

/* A text comes from a secret, or goes by standard input, where ps cannot see it. */
static void arrange_input(struct step *step)
{
	const struct list *operands = &step->arguments.operands;
	bool copies = step->verb == VERB_CLIPBOARD && text_equal(operands->items[0], "set");
	size_t place = copies ? 1 : 0;

	if ((step->verb != VERB_TYPE && step->verb != VERB_FILL && !copies) ||
	    option_given(&step->arguments, "--file"))
		return;
	step->needs_secret =
	    copies ? operands->count == 1 : option_given(&step->arguments, "--secret");
	if (operands->count != place + 1)
		return;
	/* One mark is dropped on reading, so any that the text has stays. */
	buffer_append_string(&step->input, BYTE_ORDER_MARK);
	buffer_append_string(&step->input, operands->items[place]);
	step->words = (struct list){ 0 };
	LIST_ADD(&step->words, verb_rows[step->verb].name, "--file", "-");
	add_uses(&step->words, &step->arguments);
	list_add_if(&step->words, copies, "set");
}

static void require_in_place(const struct script *script, const struct step *step)
{
	bool first = !script->count && !script->attached;

	if (script->attached && (step->verb == VERB_START || step->verb == VERB_STOP))
		refuse(script, step->line,
		    "with --attach the session is neither started nor stopped; leave this line "
		    "out");
	if ((step->verb == VERB_START) != first || ((step->may_fail || step->status) && first))
		refuse(script, step->line,
		    "a script must begin with start, and can have only one; a script without it "
		    "needs play --attach");
	if (script->count && script->steps[script->count - 1].verb == VERB_STOP)
		refuse(script, step->line, "nothing can follow stop");
}

static struct step make_step(const struct script *script, size_t line, struct list written)
{
	struct step step = { .line = line, .written = written };
	const char *const *words = written.items;

	/* As pasted from a shell script. */
	if (words[1] && text_equal(words[0], "xwitness"))
		words++;
	step.may_fail = words[1] && text_equal(lower_case(words[0]), "try");
	if (step.may_fail)
		words++;
	if (text_equal(lower_case(words[0]), "fails")) {
		int64_t status;

		if (!words[1] || !words[2] || !parse_integer(words[1], 1, 255, &status))
			refuse(script, line, "usage: fails STATUS COMMAND...");
		step.status = (int)status;
		words += 2;
	}
	step.verb = require_verb(script, line, lower_case(words[0]));
	require_in_place(script, &step);
	list_add(&step.words, verb_rows[step.verb].name);
	list_extend(&step.words, words + 1);
	die_at(script->name, line);
	step.arguments = command_parse(step.verb, AS_SCRIPT, words + 1);
	die_at(NULL, 0);
	arrange_input(&step);
	return step;
}

static void require_utf8(const struct script *script, struct buffer text)
{
	const char *encoding = encoding_foreign(text.data, text.length);
	size_t line = encoding_faulty_line(text.data, text.length);

	if (encoding)
		refuse(script, line,
		    format("the script seems to be in %s; " ENCODING_ADVICE, encoding));
	if (strnlen(text.data, text_valid_length(text.data, text.length)) < text.length)
		refuse(script, line, "this is not UTF-8 text; a script is a plain text file");
}

struct script script_parse(const char *name, struct buffer text)
{
	return script_parse_attached(name, text, NULL);
}

struct script script_parse_attached(const char *name, struct buffer text, const char *session)
{
	struct script script = { name, .attached = session };

	text_from_saved_file(&text);
	require_utf8(&script, text);
	script.steps = allocate(MOST_STEPS, sizeof(*script.steps));
	for (struct reader reader = { text.data, 1 }; *reader.at;) {
		struct list words = { 0 };
		size_t line = reader.line;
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
		refuse(&script, 1,
		    session ? "it has no commands" :
			      "it has no commands; begin with one such as: start -- xterm");
	return script;
}
