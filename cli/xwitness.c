/* xwitness: parse a command, plan it, compose the programs that carry it out, and report. */
#include <stdlib.h>

#include "cli/verbs.h"
#include "cli/xvfb-run.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

static noreturn void delegate(const char *program, const char *const *words, const char *session)
{
	struct list all = { 0 };

	list_add(&all, path_installed(format(LIBEXEC_FOLDER "/%s", program)));
	list_add_option(&all, "--session", session);
	list_extend(&all, words);
	process_become(&(struct command){ .words = all.items });
}

static struct arguments parse(enum verb verb, const char *const *words)
{
	if (verb_rows[verb].passes_status)
		die_as_runner();
	if (verb == VERB_RUN)
		words = xvfb_run_spell_out(command_syntax(verb, AS_COMMAND), words);
	if (verb == VERB_GET || verb == VERB_LOG || verb == VERB_MCP)
		die_without_json();
	return command_parse(verb, AS_COMMAND, words);
}

/* path is empty, or names the configuration of the session that is imagined. */
static int only_check(enum verb verb, const struct arguments *arguments, const char *path)
{
	const cJSON *given = *path ? json_read_input(path, "the file of XWITNESS_CHECK") : NULL;

	if (!handlers[verb].plan)
		return EXIT_DONE;
	struct plan plan = handlers[verb].plan(arguments, configuration_decode(given));

	if (plan.refusal)
		json_die(EXIT_REFUSED, plan.refusal);
	if (verb == VERB_START)
		json_print(configuration_encode(plan.configuration));
	return EXIT_DONE;
}

int main(int argc, char **argv)
{
	const char **words = (const char **)argv + (argc > 0), *name = NULL;

	fill_standard_descriptors();
	/* People put it before the command, too. */
	if (text_equal(words[0], "--session") && words[1]) {
		name = words[1];
		words += 2;
	}
	if (text_equal(words[0], "help") && words[1]) {
		words[0] = words[1];
		words[1] = "--help";
	}
	enum verb verb = verb_named(words[0]);

	if (verb == VERBS)
		verb_refuse(words[0]);
	die_name_command("xwitness", verb_rows[verb].name);
	if (verb_rows[verb].program)
		delegate(verb_rows[verb].program, words + 1, name);
	struct arguments arguments = parse(verb, words + 1);
	struct session session = session_named(option_value(&arguments, "--session", name));
	const char *checking = getenv("XWITNESS_CHECK");

	if (checking)
		return only_check(verb, &arguments, checking);
	if (!handlers[verb].plan)
		return handlers[verb].direct(&arguments, &session);
	if (option_given(&arguments, "--stdout") ||
	    (verb == VERB_CLIPBOARD && text_equal(arguments.operands.items[0], "get")))
		die_without_json();
	if (verb != VERB_START) {
		session_require(&session);
		/* recordctl sees to what is logged. Titles, controls and files tell as much. */
		session_refuse_if_taken_over(&session);
	}
	return handlers[verb].run(
	    handlers[verb].plan(&arguments, configuration_of(session.record)), &session);
}
