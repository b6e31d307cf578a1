/* All that is done to a script before its session starts. */
#include "script/script.h"

#include <stdlib.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/command/call.h"
#include "lib/session/attended.h"

/* These pass their program's status on, and have a status of their own for bad usage. */
static bool is_refused(const struct step *step, struct called called)
{
	return called.status == EXIT_USAGE ||
	    (called.status == EXIT_RUNNER &&
		text_is_among(step->words.items[0], WORDS("exec", "with"))) ||
	    text_equal(json_string(called.said, "error"), "no-a11y");
}

static void check_step(const struct script *script, struct step *step, bool updating)
{
	bool expects = text_equal(step->words.items[0], "expect");
	cJSON *error = expects ? expect_compose(step) : NULL;
	const char *reference = expect_reference(step);

	if (reference && access(reference, F_OK) < 0) {
		if (updating)
			return;
		error = json_error(
		    "bad-file", format("there is no %s; play --update makes it", reference));
	}
	if (error)
		script_die(script, step->line, EXIT_USAGE, error);
	struct called called = call("xwitness", step->words.items, &step->input, false);

	if (is_refused(step, called))
		script_die(script, step->line, EXIT_USAGE, called.said);
}

void script_check(struct script *script, bool updating)
{
	setenv(CHECK_VARIABLE, "", true);
	struct called started = call("xwitness", script->steps[0].words.items, NULL, false);

	if (!started.ok)
		script_die(script, script->steps[0].line, started.status, started.said);
	int configuration = json_memory_file(started.said);

	setenv(CHECK_VARIABLE, format("/proc/%d/fd/%d", getpid(), configuration), true);
	for (size_t i = 1; i < script->count; i++)
		check_step(script, &script->steps[i], updating);
	unsetenv(CHECK_VARIABLE);
	close(configuration);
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
				format("%s needs a text that is kept nowhere; give --secret FILE, "
				       "once for each such line, or run this on a terminal",
				    step->words.items[0])));
	}
	if (used < files.count)
		die_usage("%zu secrets were given, and only %zu are needed", files.count, used);
}
