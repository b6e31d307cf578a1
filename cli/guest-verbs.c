/* The commands that go round the display: put, get, exec and with. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/action.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/origin.h"
#include "lib/session/records.h"
#include "lib/session/runtime.h"
#include "lib/session/scratch.h"
#include "lib/session/session-folder.h"

enum { GIVEN_DESCRIPTOR = 3 };

static struct plan plan_copy(enum verb verb, const struct arguments *arguments,
    const struct configuration *configuration, const char *name)
{
	struct plan plan = plan_begin(verb, arguments, configuration);

	list_add(&plan.tool, path_installed(LIBEXEC_FOLDER "/guest-file"));
	plan.operands = (struct list){ 0 };
	LIST_ADD(&plan.operands, verb_rows[verb].name, runtime_name(name));
	plan.outside = true;
	return plan;
}

struct plan plan_put(const struct arguments *arguments, const struct configuration *configuration)
{
	const char *path = arguments->operands.items[0], *name = arguments->operands.items[1];
	struct stat status;

	if (text_equal(path, "-") && !name)
		die_usage("standard input needs a NAME");
	int file =
	    text_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) : open_input(path);

	if (fstat(file, &status) == 0 && S_ISDIR(status.st_mode))
		die(EXIT_USAGE, "bad-file",
		    "%s is a folder; put takes one file, and start takes a folder with --put",
		    path);
	struct plan plan =
	    plan_copy(VERB_PUT, arguments, configuration, name ? name : path_name(path));

	command_pass(&plan.passed, file, STDIN_FILENO);
	return plan;
}

struct plan plan_get(const struct arguments *arguments, const struct configuration *configuration)
{
	return plan_copy(VERB_GET, arguments, configuration, arguments->operands.items[0]);
}

static struct action begin_copy(struct plan plan, struct session *session)
{
	LIST_ADD(&plan.options, "--runtime-fd",
	    plan_pass(&plan, session_open_folder(session, SESSION_RUNTIME)));
	return action_begin(plan, session);
}

int run_put(struct plan plan, struct session *session)
{
	struct action action = begin_copy(plan, session);

	close(session_namespaces(session));
	action_become(&action, WORDS("input"));
}

/* The bytes go straight to our caller. After the end there is no log to put the digest in. */
int run_get(struct plan plan, struct session *session)
{
	struct action action = begin_copy(plan, session);

	LIST_ADD(&action.plan.options, "--output-fd", plan_pass(&action.plan, STDOUT_FILENO));
	divert_result(&action.plan);
	action_become(&action, record_has_ended(session->record) ? NULL : WORDS("wait"));
}

/* No record, no program. Returns its status. */
static int run_logged(
    const struct session *session, const char *action, struct list program, struct command *command)
{
	cJSON *facts = json_object(), *parameters = json_set(facts, "parameters", json_object());
	int64_t started = clock_now();

	json_set_strings(parameters, "program", &program);
	json_set_bool(parameters, "unrecorded_input_possible", true);
	if (record_event(session->path, action, facts, "--as-input", false) != EXIT_DONE)
		exit(EXIT_RUNNER);
	int status = process_stand_in(command);

	json_set_integer(facts, "duration_ms", clock_now() - started);
	json_set_integer(json_set(facts, "result", json_object()), "status", status);
	/* The session may have ended first, and its record then says how. */
	record_event(session->path, format("%s-ended", action), facts, NULL, true);
	return status;
}

struct command guest_exec_command(
    const struct session *session, struct list options, struct list program)
{
	struct list words = { 0 };
	int door = open(format("%s" SCRATCH_SPAWN, session_root(session)), O_PATH | O_CLOEXEC);

	close(session_namespaces(session));
	if (door < 0)
		die(EXIT_REFUSED, "not-running", "cannot reach the session: %s", strerror(errno));
	LIST_ADD(&words, path_installed(LIBEXEC_FOLDER "/guest-exec"), "--socket-fd",
	    format("%d", GIVEN_DESCRIPTOR));
	list_extend(&words, options.items);
	list_add(&words, "--");
	list_extend(&words, program.items);
	struct command command = { .words = words.items, .given = door };

	command_pass(&command, door, GIVEN_DESCRIPTOR);
	return command;
}

int verb_exec(const struct arguments *arguments, struct session *session)
{
	struct list options = { 0 };

	session_require(session);
	if (option_given(arguments, "--operator"))
		origin_set_operator(true);
	list_add_if(&options, option_given(arguments, "--detach"), "--detach");
	struct command command = guest_exec_command(session, options, arguments->operands);

	return run_logged(session, option_given(arguments, "--detach") ? "exec-detached" : "exec",
	    arguments->operands, &command);
}

struct plan plan_with(const struct arguments *arguments, const struct configuration *configuration)
{
	struct plan plan = plan_begin(VERB_WITH, arguments, configuration);

	plan.refusal = sensitive_refusal(arguments, configuration);
	return plan;
}

int run_with(struct plan plan, struct session *session)
{
	const struct arguments *arguments = plan.arguments;
	struct command command = { .death_signal = SIGTERM };
	struct list words = { 0 };

	refuse_logged(session, "with", plan.refusal);
	command_pass(&command, session_namespaces(session), GIVEN_DESCRIPTOR);
	LIST_ADD(&words, path_installed(LIBEXEC_FOLDER "/with-display"), "--session-fd",
	    format("%d", GIVEN_DESCRIPTOR), "--root", session_root(session), "--");
	list_extend(&words, arguments->operands.items);
	command.words = words.items;
	return run_logged(session, "with", arguments->operands, &command);
}
