/* command-check: plan each of a script's commands, and run none. */
#include <string.h>
#include <unistd.h>

#include "cli/verbs.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

enum { INPUT_LIMIT = 256 << 20 };

static const struct syntax syntax = { "command-check [--session NAME] [--] SCRIPT-NAME < COMMANDS",
	.options = "session=" };

/* Decoding takes a process, so each file gets only one. */
static void check_pictures(struct list paths, cJSON *decoded)
{
	for (size_t i = 0; i < paths.count; i++) {
		if (json_get(decoded, paths.items[i]))
			continue;
		anchor_measure(json_object(), paths.items[i]);
		struct arena *current = arena_use(NULL);

		json_set_bool(decoded, paths.items[i], true);
		arena_use(current);
	}
}

/* Returns the configuration for the commands after it. */
static const struct configuration *check(
    const cJSON *command, const struct configuration *configuration, cJSON *decoded)
{
	struct list words = json_strings(json_get(command, "words"));
	enum verb verb = verb_named(words.count ? words.items[0] : NULL);

	if (verb == VERBS)
		die(EXIT_USAGE, "bad-json", "each line must have the \"words\" of a command");
	struct arguments arguments = command_parse(verb, AS_SCRIPT, words.items + 1);

	if (!handlers[verb].plan)
		return configuration;
	struct plan plan = handlers[verb].plan(&arguments, configuration);

	if (plan.refusal)
		json_die(EXIT_REFUSED, plan.refusal);
	check_pictures(plan.pictures, decoded);
	plan_discard(&plan);
	return plan.configuration;
}

/* That of a running session, for a script that does not start its own. */
static const struct configuration *first_configuration(const struct arguments *arguments)
{
	if (!option_given(arguments, "--session"))
		return configuration_decode(NULL);
	struct session session = session_named(option_value(arguments, "--session", NULL));

	session_require(&session);
	close(session_namespaces(&session));
	return configuration_of(session.record);
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));

	options_expect(&arguments, 1, 1);
	json_use_arenas();
	/* All of it first, so that a command that reads standard input finds nothing there. */
	struct buffer input = read_input("-", INPUT_LIMIT, "the script");
	struct list lines = text_lines(buffer_string(&input));
	const struct configuration *configuration = first_configuration(&arguments);
	cJSON *decoded = json_object();

	for (size_t i = 0; i < lines.count; i++) {
		struct arena arena = { 0 };

		/* The first is the start, whose configuration must last. */
		arena_use(i ? &arena : NULL);
		const cJSON *command = json_parse_object(lines.items[i], strlen(lines.items[i]));

		die_at(arguments.operands.items[0], (size_t)json_integer(command, "line", 0));
		const struct configuration *planned = check(command, configuration, decoded);

		configuration = i ? configuration : planned;
		arena_use(NULL);
		arena_free(&arena);
	}
	json_print(json_object());
	return EXIT_DONE;
}
