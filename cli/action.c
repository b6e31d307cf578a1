#include "cli/action.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/helper.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/attended.h"
#include "lib/session/scratch.h"
#include "lib/session/tool-launch.h"

enum { JOIN_DESCRIPTOR = 9, FIRST_PASSED_DESCRIPTOR };

static const char *const environment[] = { JOINED_ENVIRONMENT, NULL };
static const char *const checking[] = { CHECK_VARIABLE "=", NULL };

struct action action_begin(
    const struct arguments *arguments, struct session *session, const char *const *tool)
{
	struct action action = { .arguments = arguments, .session = session, .input = -1 };

	session_require(session);
	action.configuration = configuration_of(session->record);
	list_extend(&action.tool, tool);
	return action;
}

struct action action_on_window(
    const struct arguments *arguments, struct session *session, const char *const *tool)
{
	struct action action = action_begin(arguments, session, tool);

	add_kind_options(&action.tool, action.configuration);
	return action;
}

const char *action_pass(struct action *action, int descriptor)
{
	int number = FIRST_PASSED_DESCRIPTOR + (int)action->passed.handover_count;

	command_pass(&action->passed, descriptor, number);
	return format("%d", number);
}

void action_read_ahead(struct action *action, const char *path, size_t limit, const char *what)
{
	struct buffer contents = read_input(path, limit, what);

	action->input = memory_file(contents.data, contents.length);
	command_pass(&action->passed, action->input, STDIN_FILENO);
}

/* tool, in the session's namespaces: under recordctl with the words in how, or alone if NULL. */
static struct command compose(const struct action *action, const char *const *how, struct list tool)
{
	struct command command = action->passed;
	struct list words = { 0 };

	command.environment = environment;
	if (action->session->imagined) {
		command.environment = checking;
		tool.items[0] = action->outside ?
		    tool.items[0] :
		    path_installed(format(BIN_FOLDER "/%s", tool.items[0]));
	} else if (how) {
		list_add(&words, path_installed(BIN_FOLDER "/recordctl"));
		list_extend(&words, how);
		list_extend(&words, action->recorder.items);
		if (option_given(action->arguments, "--timeout"))
			LIST_ADD(&words, "--timeout",
			    option_value(action->arguments, "--timeout", NULL));
		if (!action->outside) {
			command_pass(
			    &command, session_namespaces(action->session), JOIN_DESCRIPTOR);
			LIST_ADD(&words, "--join-fd", format("%d", JOIN_DESCRIPTOR));
		}
		list_add(&words, action->session->path);
	} else if (!action->outside) {
		command.namespaces = session_namespaces(action->session);
		tool.items[0] = format(SCRATCH_PROGRAMS "/%s", tool.items[0]);
	}
	list_extend(&words, tool.items);
	command.words = words.items;
	return command;
}

void action_add_helper(struct action *action, const char *option, struct list words)
{
	struct command command =
	    compose(&(struct action){ .session = action->session }, NULL, words);

	LIST_ADD(&action->tool, option,
	    action_pass(
		action, action->session->imagined ? memory_file("", 0) : helper_start(&command)));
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

		if (action->input >= 0 &&
		    text_is_among(use->name, WORDS("--file", "--changed-from", "--same-as")))
			LIST_ADD(&words, use->name, "-");
		else if (!text_is_among(use->name,
			     WORDS("--session", "--label", "--stdout", "--anchor", "--if-frame",
				 "--screenshot", "--image",
				 option_given(arguments, "--screenshot") ? "--redact" : NULL)))
			LIST_ADD(&words, use->name, use->value);
	}
	list_add(&words, "--");
	list_extend(&words, arguments->operands.items);
	return words;
}

/* Returns the tool's pid, having added to recorder the descriptors that go with it. */
static pid_t launch_ahead(const struct action *action, bool captures, struct command *recorder)
{
	struct command tool = compose(action, NULL, tool_words(action, NULL));
	int turn = session_folder_lock_file(action->session->folder, TURN_LOCK);

	if (turn < 0)
		die_system("cannot lock %s", action->session->path);
	command_pass(&tool, turn, TOOL_TURN);
	command_pass(recorder, turn, TOOL_TURN);
	if (captures) {
		int picture = tool_picture_file();

		command_pass(&tool, picture, ATTENDED_OUTPUT);
		command_pass(recorder, picture, ATTENDED_OUTPUT);
	}
	struct launched launched = tool_launch(tool, false);

	command_pass(recorder, launched.channel, TOOL_CHANNEL);
	return launched.child.pid;
}

void action_become(const struct action *action, const char *const *how)
{
	struct action adopting = *action;

	if (how && !text_equal(how[0], "wait") && !action->outside && !action->recorder.count &&
	    !action->session->imagined)
		LIST_ADD(&adopting.recorder, "--adopt",
		    format("%d",
			launch_ahead(action, text_equal(how[0], "capture"), &adopting.passed)));
	struct command command = compose(&adopting, how, tool_words(action, NULL));

	process_become(&command);
}

struct reply action_run(const struct action *action, const char *const *how)
{
	if (action->session->imagined)
		action_become(action, how);
	struct command command = compose(action, how, tool_words(action, NULL));
	int output = json_memory_file(NULL), errors = json_memory_file(NULL);
	struct buffer warnings = { 0 };

	command_pass(&command, output, STDOUT_FILENO);
	command_pass(&command, errors, STDERR_FILENO);
	/* Not SIGKILL: the recorder is to log how it ended. */
	command.death_signal = SIGTERM;
	struct reply reply = { process_attend(&command), json_read_back(output), NULL };

	if (!reply.said)
		die(EXIT_SYSTEM, "interrupted", "%s ended with status %d and no report",
		    path_name(command.words[0]), reply.status);
	if (lseek(errors, 0, SEEK_SET) == 0 && read_bounded(errors, SIZE_MAX, &warnings))
		reply.warnings = warnings.data;
	return reply;
}

void reply_finish(struct reply reply)
{
	if (reply.status && !reply.warnings)
		json_die(reply.status, reply.said);
	fputs(reply.warnings ? reply.warnings : "", stderr);
	json_print(reply.said);
	exit(reply.status);
}

bool reply_is(struct reply reply, const char *error)
{
	return reply.status && text_equal(json_string(reply.said, "error"), error);
}

void arguments_aim(struct arguments *arguments, const cJSON *result, bool whole_screen)
{
	const cJSON *screen = json_get(json_get(result, "window_geometry"), "screen");

	if (!whole_screen && screen && !text_equal(json_string(result, "window_kind"), "root")) {
		arguments_add(arguments, "--window", json_compact(json_get(result, "window_id")));
		return;
	}
	arguments_add(arguments, "--root", NULL);
	if (screen)
		arguments_add(arguments, "--screen-number", json_compact(screen));
}

static struct reply run_quietly(struct command command)
{
	struct buffer output = { 0 };

	command_pass(&command, json_memory_file(NULL), STDERR_FILENO);
	int status = process_capture(&command, &output);

	return (struct reply){ status, json_parse_object(output.data, output.length), NULL };
}

cJSON *run_first(struct command command, bool fatal)
{
	struct reply reply = run_quietly(command);

	if (reply.status == EXIT_USAGE || (fatal && reply.status != EXIT_DONE))
		json_die(reply.status, reply.said);
	return reply.said;
}

void action_raise_first(const struct action *action, bool sends_input)
{
	const struct arguments *arguments = action->arguments;
	struct list raise = { 0 };

	if (!action->configuration->raise_first || option_given(arguments, "--root") ||
	    action->session->imagined)
		return;
	/* Bad input is to send nothing, not even this. */
	if (sends_input)
		run_first(compose(action, NULL, tool_words(action, "--dry-run")), false);
	if (action->input >= 0 && lseek(action->input, 0, SEEK_SET) < 0)
		die_system("cannot read the input again");
	LIST_ADD(&raise, "xinput-send", "window", "raise");
	add_kind_options(&raise, action->configuration);
	for (size_t i = 0; i < arguments->use_count; i++)
		if (text_is_among(arguments->uses[i].name, WORDS(WINDOW_CHOICE, "--timeout")))
			LIST_ADD(&raise, arguments->uses[i].name, arguments->uses[i].value);
	struct command command = compose(action, WORDS("input", "--automatic"), raise);
	struct reply reply = run_quietly(command);

	/* The action itself will find the same, and log it under its own name. */
	if (reply.status && !reply_is(reply, "no-window") && !reply_is(reply, "ambiguous-window"))
		json_die(reply.status, reply.said);
}

cJSON *anchor_measure(cJSON *place, const char *path)
{
	struct command command = { .words = WORDS(
				       path_installed(BIN_FOLDER "/xshot"), "digest", "--", path) };

	json_merge(place, run_first(command, true), WORDS("width", "height", "pixel_sha256"));
	return place;
}
