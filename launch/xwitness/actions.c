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
	int input; /* what the tool is to read, or -1 */
	struct list tool;
};

/* Host files are out of sight in the namespaces, and a slow pipe must not hold the session up. */
static void read_ahead(struct action *action, const char *path, size_t limit, const char *what)
{
	struct buffer contents = read_input(path, limit, what);

	action->input = memory_file(contents.data, contents.length);
}

static struct action begin(
    const struct arguments *arguments, struct session *session, const char *const *tool)
{
	struct action action = { arguments, session, NULL, -1, { 0 } };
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

/* The tool's words so far, and then the caller's. */
static struct list tool_words(const struct action *action)
{
	const struct arguments *arguments = action->arguments;
	struct list words = { 0 };

	list_extend(&words, action->tool.items);
	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_use *use = &arguments->uses[i];

		if (text_is_among(use->name, WORDS("--file", "--changed-from")))
			LIST_ADD(&words, use->name, "-");
		else if (!text_is_among(use->name, WORDS("--session", "--label", "--stdout")))
			LIST_ADD(&words, use->name, use->value);
	}
	list_add(&words, "--");
	list_extend(&words, arguments->operands.items);
	return words;
}

/* tool, in the session's namespaces: under recordctl with the words in how, or alone if NULL. */
static struct command compose(const struct action *action, const char *const *how, struct list tool)
{
	static const char *const environment[] = { JOINED_ENVIRONMENT, NULL };
	struct command command = { .environment = environment };
	struct list words = { 0 };

	if (action->input >= 0)
		command_pass(&command, action->input, STDIN_FILENO);
	if (how) {
		command_pass(&command, session_namespaces(action->session), JOIN_DESCRIPTOR);
		list_add(&words, path_installed(BIN_FOLDER "/recordctl"));
		list_extend(&words, how);
		if (option_given(action->arguments, "--timeout"))
			LIST_ADD(&words, "--timeout",
			    option_value(action->arguments, "--timeout", NULL));
		LIST_ADD(&words, "--join-fd", format("%d", JOIN_DESCRIPTOR), action->session->path);
	} else {
		command.namespaces = session_namespaces(action->session);
		tool.items[0] = format(SCRATCH_PROGRAMS "/%s", tool.items[0]);
	}
	list_extend(&words, tool.items);
	command.words = words.items;
	return command;
}

static noreturn void become(const struct action *action, const char *const *how)
{
	struct command command = compose(action, how, tool_words(action));

	process_become(&command);
}

/* Runs a step that comes before the action. If fatal, or bad usage, its failure is ours. */
static void run_first(const struct action *action, struct command command, bool fatal)
{
	struct buffer output = { 0 };

	command_pass(&command, json_memory_file(NULL), STDERR_FILENO);
	int status = process_capture(&command, &output);
	cJSON *said = json_parse_object(output.data, output.length);

	if (action->input >= 0 && lseek(action->input, 0, SEEK_SET) < 0)
		die_system("cannot read the input again");
	if (status == EXIT_USAGE || (fatal && status != EXIT_DONE))
		json_die(status, said);
}

/* For a guest whose windows overlap. The raise is an action of its own in the log. */
static void raise_if_asked(const struct action *action, bool sends_input)
{
	const struct arguments *arguments = action->arguments;
	struct list raise = { 0 };

	if (!json_true(action->configuration, "raise_first") || option_given(arguments, "--root"))
		return;
	/* Bad input is to send nothing, not even this. */
	if (sends_input) {
		struct action trial = *action;

		trial.tool = (struct list){ 0 };
		list_extend(&trial.tool, action->tool.items);
		list_add(&trial.tool, "--dry-run");
		run_first(action, compose(action, NULL, tool_words(&trial)), false);
	}
	LIST_ADD(&raise, "xinput-send", "window", "raise");
	add_kind_options(&raise, action->configuration);
	for (size_t i = 0; i < arguments->use_count; i++)
		if (text_is_among(arguments->uses[i].name,
			WORDS("--window-kind", "--title", "--window", "--screen-number",
			    "--timeout")))
			LIST_ADD(&raise, arguments->uses[i].name, arguments->uses[i].value);
	run_first(action, compose(action, WORDS("input"), raise), true);
}

static noreturn void send_input(const struct action *action)
{
	raise_if_asked(action, true);
	become(action, WORDS("input"));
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
	send_input(&action);
}

int verb_type(const struct arguments *arguments, struct session *session)
{
	size_t operands = option_given(arguments, "--file") ? 0 : 1;

	if (operands && arguments->operands.count > 1)
		die_usage("type takes one TEXT; put quotes around it");
	options_expect(arguments, operands, operands);
	struct action action = begin(arguments, session, WORDS("xinput-send", "type"));

	add_pace(&action);
	send_input(&action);
}

int verb_mouse(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, SIZE_MAX);
	struct action action = begin(arguments, session, WORDS("xinput-send", "mouse"));

	if (json_get(action.configuration, "buttons"))
		LIST_ADD(&action.tool, "--last-button",
		    json_compact(json_get(action.configuration, "buttons")));
	send_input(&action);
}

int verb_window(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 1, SIZE_MAX);
	struct action action = begin(arguments, session, WORDS("xinput-send", "window"));

	become(&action, WORDS("input"));
}

int verb_wait(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 0, 0);
	struct action action = begin(arguments, session, WORDS("xwait"));

	become(&action, WORDS("wait"));
}

int verb_screenshot(const struct arguments *arguments, struct session *session)
{
	const char *label = option_value(arguments, "--label", "screenshot");
	bool echo = option_given(arguments, "--stdout");

	if (echo)
		die_without_json();
	if (echo && isatty(STDOUT_FILENO))
		die_usage("standard output is a terminal; redirect it, or leave out --stdout");
	require_plain_name("the label", label);
	options_expect(arguments, 0, 0);
	struct action action =
	    begin(arguments, session, WORDS("xshot", "capture", "--output-fd", "4"));

	raise_if_asked(&action, false);
	become(&action, WORDS("capture", "--label", label, echo ? "--stdout" : NULL));
}

/* Only looks, so there is nothing to record. */
int verb_windows(const struct arguments *arguments, struct session *session)
{
	options_expect(arguments, 0, 0);
	struct action action = begin(arguments, session, WORDS("xwindows"));

	become(&action, NULL);
}
