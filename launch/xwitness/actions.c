/*
 * The commands that reach the display. Each becomes recordctl running an X tool in the session's
 * namespaces, with the profile's settings as options. The tool judges the arguments' values.
 */
#include <inttypes.h>
#include <unistd.h>

#include "launch/summary.h"
#include "launch/xwitness/verbs.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/text.h"

enum { JOIN_DESCRIPTOR = 9, REFERENCE_LIMIT = 512 << 20 };

struct action {
	const struct arguments *arguments;
	const struct session *session;
	const cJSON *configuration;
	struct command command;
	struct list tool;
};

/* Host files are out of sight in the namespaces, and a slow pipe must not hold the session up. */
static void read_ahead(struct action *action, const char *path, size_t limit, const char *what)
{
	struct buffer contents = read_input(path, limit, what);

	command_pass(&action->command, memory_file(contents.data, contents.length), STDIN_FILENO);
}

static struct action begin(
    const struct arguments *arguments, struct session *session, const char *const *tool)
{
	struct action action = { arguments, session, NULL, { 0 }, { 0 } };
	const char *text = option_value(arguments, "--file", NULL);
	const char *picture = option_value(arguments, "--changed-from", NULL);

	if (text)
		read_ahead(&action, text, TEXT_FILE_LIMIT, "the file");
	if (picture)
		read_ahead(&action, picture, REFERENCE_LIMIT, "the picture");
	session_require(session);
	action.configuration = json_get(json_get(session->record, "provenance"), "configuration");
	list_extend(&action.tool, tool);
	add_kind_options(&action.tool, action.configuration);
	return action;
}

static void add_callers_words(struct action *action)
{
	const struct arguments *arguments = action->arguments;

	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_use *use = &arguments->uses[i];

		if (text_equal(use->name, "--file") || text_equal(use->name, "--changed-from"))
			LIST_ADD(&action->tool, use->name, "-");
		else if (!text_equal(use->name, "--session") && !text_equal(use->name, "--label") &&
		    !text_equal(use->name, "--stdout"))
			LIST_ADD(&action->tool, use->name, use->value);
	}
	list_add(&action->tool, "--");
	list_extend(&action->tool, arguments->operands.items);
}

static noreturn void become(struct action *action, const struct list *words)
{
	action->command.words = words->items;
	action->command.environment = WORDS(JOINED_ENVIRONMENT);
	process_become(&action->command);
}

static noreturn void become_recorded(struct action *action, const char *const *how)
{
	struct list words = { 0 };

	add_callers_words(action);
	command_pass(&action->command, session_namespaces(action->session), JOIN_DESCRIPTOR);
	list_add(&words, path_installed(BIN_FOLDER "/recordctl"));
	list_extend(&words, how);
	if (option_given(action->arguments, "--timeout"))
		LIST_ADD(&words, "--timeout", option_value(action->arguments, "--timeout", NULL));
	LIST_ADD(&words, "--join-fd", format("%d", JOIN_DESCRIPTOR), action->session->path);
	list_extend(&words, action->tool.items);
	become(action, &words);
}

/* Given before the caller's own options, which so override it. */
static void add_pace(struct action *action)
{
	LIST_ADD(&action->tool, "--delay-ms",
	    format("%" PRId64, json_integer(action->configuration, "key_delay_ms", 0)));
}

int verb_key(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, SIZE_MAX);
	struct action action = begin(arguments, session, WORDS("xinput-send", "key"));

	add_pace(&action);
	json_each (alias, json_get(action.configuration, "key_aliases"))
		LIST_ADD(&action.tool, "--alias",
		    format("%s=%s", alias->string, cJSON_GetStringValue(alias)));
	become_recorded(&action, WORDS("input"));
}

int verb_type(const struct arguments *arguments, struct session *session)
{
	size_t operands = option_given(arguments, "--file") ? 0 : 1;

	if (operands && arguments->operands.count > 1)
		die_usage("type takes one TEXT; put quotes around it");
	options_expect(arguments, operands, operands);
	struct action action = begin(arguments, session, WORDS("xinput-send", "type"));

	add_pace(&action);
	become_recorded(&action, WORDS("input"));
}

int verb_mouse(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, SIZE_MAX);
	struct action action = begin(arguments, session, WORDS("xinput-send", "mouse"));

	become_recorded(&action, WORDS("input"));
}

int verb_window(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, SIZE_MAX);
	struct action action = begin(arguments, session, WORDS("xinput-send", "window"));

	become_recorded(&action, WORDS("input"));
}

int verb_wait(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 0, 0);
	struct action action = begin(arguments, session, WORDS("xwait"));

	become_recorded(&action, WORDS("wait"));
}

int verb_screenshot(const struct arguments *arguments, struct session *session)
{
	bool echo = option_given(arguments, "--stdout");

	if (echo)
		die_without_json();
	if (echo && isatty(STDOUT_FILENO))
		die_usage("standard output is a terminal; redirect it, or leave out --stdout");
	options_expect(arguments, 0, 0);
	struct action action =
	    begin(arguments, session, WORDS("xshot", "capture", "--output-fd", "4"));

	become_recorded(&action,
	    WORDS("capture", "--label", option_value(arguments, "--label", "screenshot"),
		echo ? "--stdout" : NULL));
}

/* Only looks, so there is nothing to record. */
int verb_windows(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 0, 0);
	struct action action = begin(arguments, session, WORDS(SCRATCH_PROGRAMS "/xwindows"));

	add_callers_words(&action);
	action.command.namespaces = session_namespaces(session);
	become(&action, &action.tool);
}
