/* All that is done to a script before its session starts. */
#include "script/script.h"

#include <stdlib.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/call.h"

/* False if it is to be left out: its reference is yet to be made. */
static bool compose_expectation(const struct script *script, struct step *step, bool updating)
{
	die_at(script->name, step->line);
	cJSON *error = expect_compose(step);
	const char *reference = expect_reference(step);
	bool missing = reference && access(reference, F_OK) < 0;

	if (error)
		json_die(EXIT_USAGE, error);
	if (missing && !updating)
		die(EXIT_USAGE, "bad-file", "there is no %s; play --update makes it", reference);
	die_at(NULL, 0);
	return !missing;
}

static void add_command(struct buffer *commands, const struct step *step)
{
	cJSON *command = json_object();
	struct list words = step->words;

	/* Here no command line holds the words, so a text can be among them. */
	if (step->input.length) {
		words = (struct list){ 0 };
		list_add(&words, verb_rows[step->verb].name);
		add_uses(&words, &step->arguments);
		list_add(&words, "--");
		list_extend(&words, step->arguments.operands.items);
	}
	json_set_integer(command, "line", (int64_t)step->line);
	json_set_strings(command, "words", &words);
	char *text = json_compact(command);

	buffer_append_string(commands, text);
	buffer_append_string(commands, "\n");
	free(text);
	cJSON_Delete(command);
}

void script_check(struct script *script, bool updating)
{
	struct buffer commands = { 0 };
	struct list words = { 0 };

	for (struct step *step = script->steps; step < script->steps + script->count; step++)
		if (step->verb != VERB_EXPECT || compose_expectation(script, step, updating))
			add_command(&commands, step);
	list_add_option(&words, "--session", script->attached);
	LIST_ADD(&words, "--", script->name);
	struct called checked =
	    call(LIBEXEC_FOLDER "/command-check", words.items, &commands, false);

	if (text_equal(json_string(checked.said, "error"), "not-running"))
		json_die(checked.status, checked.said);
	if (!checked.ok)
		json_die(
		    checked.status == EXIT_REFUSED ? EXIT_USAGE : checked.status, checked.said);
}

void script_gather_secrets(struct script *script, struct list files)
{
	size_t used = 0;

	for (struct step *step = script->steps; step < script->steps + script->count; step++) {
		const char *typed;

		if (!step->needs_secret)
			continue;
		if (used < files.count)
			step->input =
			    read_input(files.items[used++], CLIPBOARD_LIMIT, "the secret");
		else if (isatty(STDIN_FILENO) &&
		    (typed = getpass(
			 format("Text for line %zu (%s): ", step->line, step->words.items[0]))))
			buffer_append_string(&step->input, typed);
		else
			script_die(script, step->line, EXIT_USAGE,
			    json_error("no-secret",
				format("%s needs a secret, which no script or record holds; give "
				       "--secret FILE, "
				       "once for each such line, or run this on a terminal",
				    step->words.items[0])));
	}
	if (used < files.count)
		die_usage(
		    "more secrets were given (%zu) than the script needs (%zu)", files.count, used);
}
