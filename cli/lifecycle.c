/* start, serve and stop: all that they do is done by the keeper. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <unistd.h>

#include "cli/configure/configure.h"
#include "cli/verbs.h"
#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/seal.h"
#include "lib/session/session-folder.h"
#include "lib/session/summary.h"

static bool was_asked(const struct configuration *configuration, const char *name)
{
	json_each (option, json_get(configuration->asked, "options"))
		if (text_equal(option->valuestring, name))
			return true;
	return false;
}

static void compose_keeper(struct command *command, struct session *session,
    const struct configuration *configuration, const char *const *options)
{
	struct list words = { 0 };

	/* The keeper leaves our folder, and must know it for its hints. */
	setenv("PWD", path_absolute("."), true);
	session->path = format("%s/%s", state_root(true), session->name);
	list_add(&words, path_installed(LIBEXEC_FOLDER "/session-keeper"));
	list_extend(&words, options);
	if (text_equal(json_string(configuration->from, "session"), session->name))
		die_usage(
		    "session \"%s\" begins with its own runtime folder anyway; leave out --from, "
		    "or name another with --session",
		    session->name);
	/* Only --fresh deletes what the session had before. */
	list_add_if(&words,
	    was_asked(configuration, "--set-aside") ||
		(configuration->from && !was_asked(configuration, "--fresh")),
	    "--set-aside");
	list_add(&words, session->path);
	command->words = words.items;
	command_pass(command, json_memory_file(configuration_encode(configuration)), STDIN_FILENO);
}

int start_detached(
    struct session *session, const struct configuration *configuration, struct command *command)
{
	int ready[2];
	char byte;

	compose_keeper(command, session, configuration, WORDS("--detach", "--notify-fd", "3"));
	make_pipe(ready);
	command_pass(command, ready[1], 3);
	command->own_session = true;
	struct child keeper = process_start(command);

	close(ready[1]);
	/* The keeper has the deadlines, prints the result, and gives up if we are interrupted. */
	if (TEMP_FAILURE_RETRY(read(ready[0], &byte, 1)) == 1)
		return EXIT_DONE;
	int status = process_wait(keeper);

	if (status > 128)
		die(EXIT_SYSTEM, "supervisor-lost",
		    "the session's supervisor was killed by signal %d", status - 128);
	return status;
}

/* Not for run and doctor, which are to leave nothing behind, not even a key. */
static const struct configuration *sealed(struct configuration configuration)
{
	struct configuration *copy = allocate(1, sizeof(*copy));

	*copy = configuration;
	copy->seal = seal_of(state_root(true), copy, true);
	return copy;
}

struct plan plan_start(const struct arguments *arguments, const struct configuration *configuration)
{
	(void)configuration;
	return plan_begin(VERB_START, arguments, configure(arguments, NULL));
}

int run_start(struct plan plan, struct session *session)
{
	return start_detached(
	    session, sealed(*plan.configuration), &(struct command){ .outlives_us = true });
}

int verb_serve(const struct arguments *arguments, struct session *session)
{
	const char *notify = option_value(arguments, "--notify-fd", NULL);
	struct command command = { 0 };

	if (notify && fcntl(require_int("--notify-fd", notify, 3, INT_MAX), F_GETFD) < 0)
		die_usage("descriptor %s, given to --notify-fd, is not open", notify);
	compose_keeper(&command, session, sealed(*configure(arguments, NULL)),
	    notify ? WORDS("--notify-fd", notify) : NULL);
	process_become(&command);
}

static void force_keeper(struct session *session)
{
	cJSON *facts = json_object();

	if (pidfd_send_signal(session->keeper_pidfd, SIGKILL, NULL, 0) < 0 && errno != ESRCH)
		die_system("cannot kill the session's supervisor");
	readable_by(session->keeper_pidfd, clock_now() + KEEPER_GRACE_MS);
	json_set_string(facts, "status", "forced-stopped");
	json_set_string(facts, "ended_by", "request");
	json_set_bool(facts, "forced_stop", true);
	json_set_bool(facts, "state_may_be_incomplete", true);
	session_settle(session, facts);
}

bool stop_session(struct session *session, const char *timeout)
{
	const struct configuration *configuration = configuration_of(session->record);
	int64_t patience =
	    timeout ? require_seconds("--timeout", timeout) : configuration->stop_timeout_ms;
	siginfo_t request = { .si_signo = SIGTERM, .si_code = SI_QUEUE };

	if (!session->keeper)
		return false;
	request.si_value.sival_int = (int)patience;
	if (pidfd_send_signal(session->keeper_pidfd, SIGTERM, timeout ? &request : NULL, 0) < 0 &&
	    errno != ESRCH)
		die_system("cannot signal the session's supervisor");
	pidfd_send_signal(session->keeper_pidfd, SIGCONT, NULL, 0);
	if (!readable_by(session->keeper_pidfd, clock_now() + patience + KEEPER_GRACE_MS))
		force_keeper(session);
	session_glance(session);
	return json_true(session->record, "forced_stop");
}

int verb_stop(const struct arguments *arguments, struct session *session)
{
	bool discard = option_given(arguments, "--discard");

	session->doomed = discard;
	session_glance(session);
	bool forced = stop_session(session, option_value(arguments, "--timeout", NULL));

	/* Discarding twice is as harmless as stopping twice. */
	if (!discard)
		session_require(session);
	cJSON *summary = session_summary(session->path, session->record);

	if (session->folder < 0)
		json_set_string(summary, "status", "absent");
	else if (discard)
		session_discard(session);
	json_set_bool(summary, "discarded", discard && session->folder >= 0);
	if (forced)
		warn("the program did not end in time and was killed; what it saved may be "
		     "incomplete");
	json_print(summary);
	return forced ? EXIT_FORCED : EXIT_DONE;
}
