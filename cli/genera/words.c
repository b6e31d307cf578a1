/* The museum's flags and defaults. Whether the values are good is for xwitness to say. */
#include "cli/genera/genera.h"

#include <stdlib.h>

#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/command/request.h"

bool is_translated(enum verb verb)
{
	return verb == VERB_STATUS || verb == VERB_STOP || verb == VERB_WAIT ||
	    verb == VERB_SCREENSHOT || verb == VERB_KEY || verb == VERB_TYPE || verb == VERB_MOUSE;
}

static struct arguments parse(enum verb verb, const char *const *words)
{
	struct syntax *syntax = allocate(1, sizeof(*syntax));

	*syntax = *command_syntax(verb, AS_COMMAND);
	if (verb == VERB_WAIT) {
		syntax->options = format("%s--interval= ", syntax->options);
		syntax->usage = format("%s\n  %-22s %s", syntax->usage, "--interval S",
		    "accepted and not needed, since a wait is woken by events");
	}
	return options_parse(syntax, (char *const *)words);
}

/* They go before the caller's options, which so override them. */
static void add_defaults(struct list *words, enum verb verb, const struct arguments *arguments)
{
	/* A wait for time to pass cannot time out, however long it is. */
	if (verb == VERB_WAIT && !option_given(arguments, "--seconds"))
		LIST_ADD(words, "--timeout", "180");
	if (verb == VERB_SCREENSHOT)
		LIST_ADD(words, "--label", "screen");
	if (verb == VERB_MOUSE && arguments->operands.count &&
	    text_equal(arguments->operands.items[0], "drag"))
		LIST_ADD(words, "--steps", "10", "--duration-ms", "500");
}

/* A pipe can be read only once, so xwitness is given a copy. A secret is left to it alone. */
static void take_text(struct translated *command)
{
	if (option_given(&command->arguments, "--secret"))
		return;
	struct buffer text = request_text(VERB_TYPE, &command->arguments);

	command->text = buffer_string(&text);
	command->text_length = text.length;
	if (option_given(&command->arguments, "--file")) {
		command->input = memory_file(text.data, text.length);
		LIST_ADD(&command->words, "--file", "-");
	}
}

static const char *usual_session(void)
{
	const char *name = getenv("XWITNESS_SESSION");

	return name && *name ? name : "default";
}

struct translated translate_words(enum verb verb, const char *const *words, const char *session)
{
	struct translated command = { .verb = verb, .arguments = parse(verb, words), .input = -1 };
	const struct arguments *arguments = &command.arguments;

	session = option_value(arguments, "--session", session);
	command.session = session ? session : usual_session();
	list_add(&command.words, verb_rows[verb].name);
	list_add_option(&command.words, "--session", session);
	add_defaults(&command.words, verb, arguments);
	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_use *use = &arguments->uses[i];

		if (text_equal(use->name, "--interval"))
			require_seconds(use->name, use->value);
		else
			LIST_ADD(&command.words, use->name, use->value, use->second);
	}
	if (verb == VERB_TYPE)
		take_text(&command);
	list_add(&command.words, "--");
	list_extend(&command.words, arguments->operands.items);
	return command;
}
