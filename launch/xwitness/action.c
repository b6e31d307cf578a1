#include "launch/xwitness/action.h"

#include <sys/socket.h>
#include <unistd.h>

#include "launch/summary.h"
#include "launch/trees.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/text.h"

enum { A11Y_DESCRIPTOR = 8, JOIN_DESCRIPTOR = 9 };

static const char *const environment[] = { JOINED_ENVIRONMENT, NULL };

struct action action_begin(
    const struct arguments *arguments, struct session *session, const char *const *tool)
{
	struct action action = { .arguments = arguments, .session = session, .input = -1 };

	session_require(session);
	action.configuration = json_get(json_get(session->record, "provenance"), "configuration");
	list_extend(&action.tool, tool);
	return action;
}

void action_read_ahead(struct action *action, const char *path, size_t limit, const char *what)
{
	struct buffer contents = read_input(path, limit, what);

	action->input = memory_file(contents.data, contents.length);
	command_pass(&action->passed, action->input, STDIN_FILENO);
}

struct list action_a11y_words(const struct action *action)
{
	const char *user = json_string(action->configuration, "user");
	struct list words = { 0 };

	LIST_ADD(&words, "sandbox", user ? "--user" : NULL, user);
	LIST_ADD(&words, "--env", "AT_SPI_BUS_ADDRESS=" GUEST_BUS_ADDRESS, "--ro",
	    SCRATCH_BUS "/socket", GUEST_BUS, "--ro", SCRATCH_PROGRAMS "/xa11y", "/session/xa11y",
	    "/session/xa11y");
	return words;
}

/* tool, in the session's namespaces: under recordctl with the words in how, or alone if NULL. */
static struct command compose(const struct action *action, const char *const *how, struct list tool)
{
	struct command command = action->passed;
	struct list words = { 0 };

	command.environment = environment;
	if (how) {
		command_pass(&command, session_namespaces(action->session), JOIN_DESCRIPTOR);
		list_add(&words, path_installed(BIN_FOLDER "/recordctl"));
		list_extend(&words, how);
		list_extend(&words, action->recorder.items);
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

/* The client ends with the socket, or with us. Its errors reach the tool as answers. */
static void start_a11y_client(struct action *action)
{
	struct list words = action_a11y_words(action);
	int ends[2];

	list_add(&words, "serve");
	struct command command =
	    compose(&(struct action){ .session = action->session }, NULL, words);

	make_socket_pair(SOCK_STREAM, ends);
	command_pass(&command, ends[1], STDIN_FILENO);
	command_pass(&command, ends[1], STDOUT_FILENO);
	command_pass(&command, json_memory_file(NULL), STDERR_FILENO);
	command.own_session = true;
	process_start(&command);
	close(ends[1]);
	command_pass(&action->passed, ends[0], A11Y_DESCRIPTOR);
	LIST_ADD(&action->tool, "--a11y-fd", format("%d", A11Y_DESCRIPTOR));
}

void action_add_privacy(struct action *action)
{
	json_each (place, json_get(action->configuration, "sensitive"))
		LIST_ADD(&action->tool, "--sensitive", json_compact(place));
	if (json_true(action->configuration, "a11y"))
		start_a11y_client(action);
}

/* The tool's words so far, then extra, then the caller's. */
static struct list tool_words(const struct action *action, const char *extra)
{
	const struct arguments *arguments = action->arguments;
	struct list words = { 0 };

	list_extend(&words, action->tool.items);
	LIST_ADD(&words, extra);
	for (size_t i = 0; i < arguments->use_count; i++) {
		const struct option_use *use = &arguments->uses[i];

		if (text_is_among(use->name, WORDS("--file", "--changed-from")))
			LIST_ADD(&words, use->name, "-");
		else if (!text_is_among(
			     use->name, WORDS("--session", "--label", "--stdout", "--anchor")))
			LIST_ADD(&words, use->name, use->value);
	}
	list_add(&words, "--");
	list_extend(&words, arguments->operands.items);
	return words;
}

void action_become(const struct action *action, const char *const *how)
{
	struct command command = compose(action, how, tool_words(action, NULL));

	process_become(&command);
}

/* Runs a step that comes before the action. If fatal, or bad usage, its failure is ours. */
static cJSON *run_first(struct command command, bool fatal)
{
	struct buffer output = { 0 };

	command_pass(&command, json_memory_file(NULL), STDERR_FILENO);
	int status = process_capture(&command, &output);
	cJSON *said = json_parse_object(output.data, output.length);

	if (status == EXIT_USAGE || (fatal && status != EXIT_DONE))
		json_die(status, said);
	return said;
}

void action_raise_first(const struct action *action, bool sends_input)
{
	const struct arguments *arguments = action->arguments;
	struct list raise = { 0 };

	if (!json_true(action->configuration, "raise_first") || option_given(arguments, "--root"))
		return;
	/* Bad input is to send nothing, not even this. */
	if (sends_input)
		run_first(compose(action, NULL, tool_words(action, "--dry-run")), false);
	if (action->input >= 0 && lseek(action->input, 0, SEEK_SET) < 0)
		die_system("cannot read the input again");
	LIST_ADD(&raise, "xinput-send", "window", "raise");
	add_kind_options(&raise, action->configuration);
	for (size_t i = 0; i < arguments->use_count; i++)
		if (text_is_among(arguments->uses[i].name,
			WORDS("--window-kind", "--title", "--window", "--screen-number",
			    "--timeout")))
			LIST_ADD(&raise, arguments->uses[i].name, arguments->uses[i].value);
	run_first(compose(action, WORDS("input"), raise), true);
}

cJSON *anchor_measure(cJSON *place, const char *path)
{
	struct command command = { .words = WORDS(
				       path_installed(BIN_FOLDER "/xshot"), "digest", "--", path) };

	json_merge(place, run_first(command, true), WORDS("width", "height", "pixel_sha256"));
	return place;
}
