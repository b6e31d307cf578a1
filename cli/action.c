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
#include "lib/base/processors.h"
#include "lib/base/text.h"
#include "lib/session/guest-protocol.h"
#include "lib/session/origin.h"
#include "lib/session/recorder.h"
#include "lib/session/scratch.h"
#include "lib/session/tool-launch.h"

enum { JOIN_DESCRIPTOR = 9 };

int action_open_idle_line(const struct session *session)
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
		    plan_pass(&action.plan,
			session->idle_line > 0 ? session->idle_line :
						 action_open_idle_line(session)));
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
	struct processors processors = processors_survey();

	/* It is born here, and we leave, so that the two load side by side. */
	processors_use(&processors.here);
	tool.processors = &processors.all;
	struct launched launched = tool_launch(tool, false);

	processors_use(&processors.others);
	command_pass(recorder, launched.channel, TOOL_CHANNEL);
	return launched.child.pid;
}

static struct action as_it_runs(const struct action *action, const char *const *how)
{
	return how && action_needs_approval(action) ? action_with_approval(action) : *action;
}

static noreturn void become(struct action action, const char *const *how)
{
	if (how && !text_equal(how[0], "wait") && !action.plan.outside && !action.recorder.count)
		LIST_ADD(&action.recorder, "--adopt",
		    format("%d",
			launch_ahead(&action, text_equal(how[0], "capture"), &action.plan.passed)));
	struct command command = compose(&action, how, tool_words(&action, NULL));

	process_become(&command);
}

void action_become(const struct action *action, const char *const *how)
{
	become(as_it_runs(action, how), how);
}

/* Gives the command files for its output and its warnings. */
static struct running listen_to(struct command *command)
{
	struct running running = { .output = json_memory_file(NULL),
		.errors = json_memory_file(NULL) };

	command_pass(command, running.output, STDOUT_FILENO);
	command_pass(command, running.errors, STDERR_FILENO);
	/* Not SIGKILL: the recorder is to log how it ended. */
	command->death_signal = SIGTERM;
	return running;
}

static struct reply read_reply(struct running running, int status)
{
	struct reply reply = { status, json_read_back(running.output), NULL };
	struct buffer warnings = { 0 };

	if (!reply.said)
		die(EXIT_SYSTEM, "interrupted", "%s ended with status %d and no report",
		    running.name, reply.status);
	if (lseek(running.errors, 0, SEEK_SET) == 0 &&
	    read_bounded(running.errors, SIZE_MAX, &warnings))
		reply.warnings = warnings.data;
	return reply;
}

struct running action_start(const struct action *action, const char *const *how)
{
	struct action as_run = as_it_runs(action, how);
	struct command command = compose(&as_run, how, tool_words(&as_run, NULL)),
		       branch = { .words = command.words };
	struct running running = listen_to(&branch);

	running.name = path_name(command.words[0]);
	running.signals = signal_descriptor(passed_signals);
	if ((running.child = process_branch(&branch)).pid == 0)
		become(as_run, how);
	return running;
}

struct reply action_finish(struct running running)
{
	return read_reply(running, process_see_out(running.signals, running.child));
}

struct reply action_run(const struct action *action, const char *const *how)
{
	return action_finish(action_start(action, how));
}

struct reply action_run_in(
    struct resident *recorder, const struct action *action, const char *const *how)
{
	struct action last = *action;

	last.recorder = (struct list){ 0 };
	list_add(&last.recorder, "--once");
	struct command command = action_resident_order(&last, how);
	struct running running = listen_to(&command);

	running.name = path_name(command.words[0]);
	int signals = signal_descriptor(passed_signals);

	if (recorder->child.pid && resident_order(recorder, &command))
		process_pass_signals(signals, recorder->child, recorder->child.pidfd);
	close(signals);
	signals_unblock();
	int status = resident_stop(recorder);

	return status == EXIT_NOT_TAKEN ? action_run(action, how) : read_reply(running, status);
}

struct resident action_start_recorder(
    struct session *session, bool of_pictures, const char *const *rehearsed)
{
	struct list tool = { 0 };
	struct command command;

	list_add(&tool, of_pictures ? "xshot" : "xinput-send");
	list_extend(&tool, rehearsed);
	command = compose(
	    &(struct action){ .plan.arguments = &(struct arguments){ 0 }, .session = session },
	    of_pictures ? WORDS("resident") : WORDS("resident", UNDO_WORDS), tool);
	command.death_signal = SIGTERM;
	return resident_start(command);
}

struct command action_resident_order(const struct action *action, const char *const *how)
{
	return compose(action, how, tool_words(action, NULL));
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
