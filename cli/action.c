#include "cli/action.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/address.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/helper.h"
#include "lib/base/message.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/guest-protocol.h"
#include "lib/session/origin.h"
#include "lib/session/recorder.h"
#include "lib/session/scratch.h"
#include "lib/session/tool-launch.h"

enum { JOIN_DESCRIPTOR = 9 };

/* To guest-init. If the session has gone, the line just closes, and the action fails as any would.
 */
static int open_idle_line(const struct session *session)
{
	int door = unix_connect(format("%s" SCRATCH_SPAWN, session_root(session)), SOCK_DGRAM),
	    line[2];

	close(session_namespaces(session));
	make_socket_pair(SOCK_SEQPACKET, line);
	message_send(door,
	    &(struct message){ .text = GUEST_LISTEN " 0", .descriptors = { line[1] }, .count = 1 });
	close(door);
	close(line[1]);
	return line[0];
}

struct action action_begin(struct plan plan, struct session *session)
{
	struct action action = { plan, session, { 0 } };

	/* The plan may be run again, so its list is left as it is. */
	action.plan.options = (struct list){ 0 };
	list_extend(&action.plan.options, plan.options.items);
	if (plan.needs & NEEDS_IDLE_LINE)
		LIST_ADD(&action.plan.options, "--idle-fd",
		    plan_pass(&action.plan, open_idle_line(session)));
	if (plan.needs & NEEDS_READER)
		action_add_reader(&action);
	if (plan.needs & NEEDS_CAMERA)
		action_add_privacy(&action);
	return action;
}

/* tool, in the session's namespaces: under recordctl with the words in how, or alone if NULL. */
static struct command compose(const struct action *action, const char *const *how, struct list tool)
{
	struct command command = action->plan.passed;
	struct list words = { 0 }, environment = { 0 };

	LIST_ADD(&environment, JOINED_ENVIRONMENT, die_command_variable());
	if (how)
		origin_pass_on(&environment);
	if (how && report_descriptor() >= 0)
		list_add(&environment, report_variable(REPORT_DESCRIPTOR));
	command.environment = environment.items;
	if (how) {
		list_add(&words, path_installed(BIN_FOLDER "/recordctl"));
		list_extend(&words, how);
		list_extend(&words, action->recorder.items);
		list_add_option(
		    &words, "--timeout", option_value(action->plan.arguments, "--timeout", NULL));
		if (!action->plan.outside) {
			command_pass(
			    &command, session_namespaces(action->session), JOIN_DESCRIPTOR);
			LIST_ADD(&words, "--join-fd", format("%d", JOIN_DESCRIPTOR));
		}
		list_add(&words, action->session->path);
	} else if (!action->plan.outside) {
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

	LIST_ADD(&action->plan.options, option, plan_pass(&action->plan, helper_start(&command)));
}

static struct list tool_words(const struct action *action, const char *extra)
{
	struct list words = { 0 };

	list_extend(&words, action->plan.tool.items);
	list_add_if(&words, extra, extra);
	list_extend(&words, plan_words(&action->plan).items);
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

		command_pass(&tool, picture, TOOL_OUTPUT);
		command_pass(recorder, picture, TOOL_OUTPUT);
	}
	struct launched launched = tool_launch(tool, false);

	command_pass(recorder, launched.channel, TOOL_CHANNEL);
	return launched.child.pid;
}

static struct action as_it_runs(const struct action *action, const char *const *how)
{
	return how && action_needs_approval(action) ? action_with_approval(action) : *action;
}

void action_become(const struct action *action, const char *const *how)
{
	struct action adopting = as_it_runs(action, how);

	if (how && !text_equal(how[0], "wait") && !action->plan.outside && !adopting.recorder.count)
		LIST_ADD(&adopting.recorder, "--adopt",
		    format("%d",
			launch_ahead(
			    action, text_equal(how[0], "capture"), &adopting.plan.passed)));
	struct command command = compose(&adopting, how, tool_words(&adopting, NULL));

	process_become(&command);
}

struct reply action_run(const struct action *action, const char *const *how)
{
	struct action running = as_it_runs(action, how);
	struct command command = compose(&running, how, tool_words(&running, NULL));
	int output = json_memory_file(NULL), errors = json_memory_file(NULL);
	struct buffer warnings = { 0 };

	command_pass(&command, output, STDOUT_FILENO);
	command_pass(&command, errors, STDERR_FILENO);
	/* Not SIGKILL: the recorder is to log how it ended. */
	command.death_signal = SIGTERM;
	struct reply reply = { process_stand_in(&command), json_read_back(output), NULL };

	if (!reply.said)
		die(EXIT_SYSTEM, "interrupted", "%s ended with status %d and no report",
		    path_name(command.words[0]), reply.status);
	if (lseek(errors, 0, SEEK_SET) == 0 && read_bounded(errors, SIZE_MAX, &warnings))
		reply.warnings = warnings.data;
	return reply;
}

struct command action_resident_recorder(struct session *session)
{
	struct list tool = { 0 };
	struct command command;

	list_add(&tool, "xinput-send");
	command = compose(
	    &(struct action){ .plan.arguments = &(struct arguments){ 0 }, .session = session },
	    WORDS("resident", UNDO_WORDS), tool);
	command.death_signal = SIGTERM;
	return command;
}

struct command action_resident_order(const struct action *action)
{
	return compose(action, WORDS("input"), tool_words(action, NULL));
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

cJSON *action_try(const struct action *action)
{
	cJSON *said = run_first(compose(action, NULL, tool_words(action, "--dry-run")), false);

	if (action->plan.input >= 0 && lseek(action->plan.input, 0, SEEK_SET) < 0)
		die_system("cannot read the input again");
	return said;
}

void action_raise_first(const struct action *action, bool sends_input)
{
	const struct plan *plan = &action->plan;

	if (!plan->configuration->raise_first || option_given(plan->arguments, "--root"))
		return;
	/* A point outside the window is to send nothing, not even this. */
	if (sends_input)
		action_try(action);
	struct arguments aim = arguments_only(plan->arguments, WORDS(WINDOW_CHOICE, "--timeout"));

	list_add(&aim.operands, "raise");
	struct action raise =
	    action_begin(plan_begin(VERB_WINDOW, &aim, plan->configuration), action->session);
	struct reply reply = action_run(&raise, WORDS("input", "--automatic"));

	/* The action itself will find the same, and log it under its own name. */
	if (reply.status && !reply_is(reply, "no-window") && !reply_is(reply, "ambiguous-window"))
		json_die(reply.status, reply.said);
}
