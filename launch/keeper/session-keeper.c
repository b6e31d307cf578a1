/*
 * session-keeper: see one generation through. It stages, starts the tree, holds the guest until
 * its sandbox is seen to be sound, waits, and records the end. s6 does the supervising.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launch/keeper/clues.h"
#include "launch/keeper/keeper.h"
#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/namespace-advice.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/base/path.h"
#include "lib/base/processors.h"
#include "lib/base/text.h"
#include "lib/session/cause.h"
#include "lib/session/hint.h"
#include "lib/session/log-parts.h"
#include "lib/session/log-reader.h"
#include "lib/session/programs.h"
#include "lib/session/records.h"
#include "lib/session/session-folder.h"
#include "lib/session/summary.h"

enum { OLD_TREE_MS = 10000, FAILED_START_GRACE_MS = 1000 };

static const struct syntax syntax = {
	"session-keeper [--notify-fd N] [--detach] [--set-aside] DIR < CONFIGURATION",
	"notify-fd= detach set-aside", .command_at = 0
};

/* Only the guest waits for these, so they have the other processors until then. */
static struct helper begin_side_work(struct keeper *keeper)
{
	struct processors processors = processors_survey();
	struct command survey = { .words = WORDS(path_installed(LIBEXEC_FOLDER "/host-settings"),
				      path_parent(keeper->path)),
		.processors = &processors.others };

	/* There is no log yet, and they give their errors as JSON too. */
	keeper->log = open("/dev/null", O_WRONLY | O_CLOEXEC);
	hashing_begin(keeper, &processors.others);
	struct helper helper = keeper_launch(keeper, &survey, NULL);

	close(keeper->log);
	return helper;
}

static void claim(struct keeper *keeper)
{
	keeper->folder = session_folder_create(keeper->path);
	int own = session_folder_lock_file(keeper->folder, KEEPER_LOCK);

	if (own < 0 ||
	    (keeper->tree_lock = session_folder_lock_file(keeper->folder, TREE_LOCK)) < 0)
		die_system("cannot write in %s", keeper->path);
	if (fcntl(own, F_SETLK, &(struct flock){ .l_type = F_WRLCK }) < 0) {
		if (errno != EAGAIN && errno != EACCES)
			die_system("cannot lock %s", keeper->path);
		die(EXIT_REFUSED, "already-running",
		    "session \"%s\" is running; stop it, or choose another with --session",
		    path_name(keeper->path));
	}
	if (!lock_by(keeper->tree_lock, LOCK_EX, clock_now() + OLD_TREE_MS))
		die_system("the last generation's processes have not ended");
}

static void describe_beginning(struct keeper *keeper)
{
	cJSON *facts = json_object(), *provenance = json_set(facts, "provenance", json_object());

	/* Usually the old runtime goes only after staging, but here it may be what fills the disk.
	 */
	if (keeper->configuration->fresh && !keeper->keeps_old_runtime &&
	    session_folder_is_full(keeper->folder))
		remove_tree(format("%s/" SESSION_RUNTIME, keeper->path));
	keeper->earlier = json_read_file(keeper->folder, SESSION_RECORD);
	json_set_integer(facts, "supervisor_pid", getpid());
	json_set_string(provenance, "version", VERSION);
	json_set_integer(provenance, "landlock_abi", landlock_abi());
	json_set(provenance, "configuration", configuration_encode(keeper->configuration));
	change_tell(&keeper->change, facts);
}

/* Returns the survey of the host's settings. */
static struct helper begin(struct keeper *keeper)
{
	keeper->change = change_prepare("begin", keeper->path);
	struct helper survey = begin_side_work(keeper);

	claim(keeper);
	describe_beginning(keeper);
	keeper->generation = json_integer(change_hear(&keeper->change), "generation", 0);
	keeper->log = openat(keeper->folder,
	    format(SESSION_LOGS "/%s/supervisor.log", generation_name(keeper->generation)),
	    O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
	if (keeper->log < 0)
		die_system("cannot make a log in %s", keeper->path);
	return survey;
}

/* Returns the record, once it says "running"; NULL if it never will. */
static cJSON *start(struct keeper *keeper, struct helper survey)
{
	bool staged = keeper_stage(keeper) && hashing_describe_host(keeper);
	int64_t deadline = clock_now() + keeper->configuration->start_timeout_ms;
	bool started = staged && tree_start(keeper, deadline);
	cJSON *settings = keeper_collect(keeper, survey, NO_DEADLINE);

	if (!keeper_note(keeper, "host_settings", settings) || !started ||
	    !guest_admit(keeper, settings, deadline))
		return NULL;
	const cJSON *window = gates_pass(keeper, deadline);

	if (!window)
		return NULL;
	cJSON *facts = json_object();

	json_set_string(facts, "status", "running");
	json_set_string(facts, "ready_at", clock_utc().text);
	json_set_integer(facts, "namespace_pid", keeper->holder.pid);
	if (keeper->set_aside.count)
		json_set_strings(facts, "set_aside", &keeper->set_aside);
	json_set_integer(facts, "init_pid", keeper->guest_init);
	json_merge(json_set(facts, "window", json_object()), window,
	    WORDS("window_kind", "window_id", "window_title", "window_geometry"));
	keeper->ending.was_ready = true;
	return keeper_amend_record(keeper, facts);
}

static void announce(struct keeper *keeper, const cJSON *record, bool detach)
{
	int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);

	json_print(session_summary(keeper->path, record));
	/* Before the notification, or $(xwitness start) would wait for us to close its pipe. */
	if (detach && (dup2(nowhere, STDOUT_FILENO) < 0 || dup2(nowhere, STDERR_FILENO) < 0))
		die_system("cannot detach");
	close(nowhere);
	if (keeper->notify >= 0 &&
	    (!write_all(keeper->notify, "\n", 1) || close(keeper->notify) < 0))
		keeper->ending.stop_requested = true;
	keeper->notify = -1;
}

static void live(struct keeper *keeper)
{
	int64_t lifetime = 1000 * keeper->configuration->limits[LIMIT_LIFETIME];

	change_close(&keeper->change);
	keeper_await_descriptor(keeper, -1, lifetime ? clock_now() + lifetime : NO_DEADLINE);
	keeper->ending.limits_hit[LIMIT_LIFETIME] = keeper->ending.timed_out;
	keeper->ending.stop_requested |= keeper->ending.timed_out;
}

static cJSON *conclude(struct keeper *keeper)
{
	struct ending *ending = &keeper->ending;

	change_close(&keeper->change);
	keeper_dismiss(&keeper->hashing.child);
	if (keeper->kill_at == NO_DEADLINE)
		keeper_limit_guest(keeper, keeper->configuration->stop_timeout_ms);
	if (!ending->was_ready)
		keeper_limit_guest(keeper, FAILED_START_GRACE_MS);
	tree_stop(keeper);
	keeper_store_notes(keeper);
	cleanup_observe(keeper);
	ending->limits_hit[LIMIT_LOG] = faccessat(keeper->folder,
					    format(SESSION_LOGS "/%s/guest.log" LOG_DROPPED,
						generation_name(keeper->generation)),
					    F_OK, 0) == 0;
	/* A gate inside the tree leaves its refusal in the record. */
	cJSON *noted =
	    ending->was_ready ? NULL : json_get(session_folder_record(keeper->folder), "failure");

	if (noted)
		ending->failure = noted;
	cJSON *facts = ending_facts(ending), *reviewed = keeper_review(keeper);

	if (keeper->set_aside.count)
		json_set_strings(facts, "set_aside", &keeper->set_aside);
	if (reviewed)
		json_set(facts, "mutable_inputs", reviewed);
	return keeper_change_record(keeper, "end", facts);
}

/* The line of the log that states the cause, or else its end; and the sandbox's part in it. */
static char *explain(const struct keeper *keeper, const cJSON *record, cJSON *details)
{
	struct buffer text = { 0 };
	const char *tail = "", *log = NULL, *here = getenv("PWD");

	confine(&(struct confinement){ CALLS_READ | CALLS_LINKS, .folder = keeper->folder });
	for (const char *const *name = ending_logs(&keeper->ending); *name && !*tail; name++)
		tail = log_last_lines(
		    text = log_read(keeper->folder, keeper->generation, log = *name));
	struct list lines = cause_lines(text), parts = { 0 };
	const char *cause = cause_find(lines), *hint = NULL;

	if (keeper->ending.guest_started && text_equal(log, "guest"))
		hint = hint_find(record, lines, cause, here ? here : "/");
	json_set_string(details, "log_tail", tail);
	list_add(&parts, "");
	if (*tail)
		list_add(&parts,
		    cause ? format("%s.log says: %s", log, cause) :
			    format("%s.log ends: %s", log, tail));
	if (hint)
		list_add(&parts, hint);
	return list_join(&parts, "; ");
}

static noreturn void report_failure(const struct keeper *keeper, const cJSON *record)
{
	const cJSON *failure = json_get(record, "failure");
	const char *code = json_string(failure, "error");
	cJSON *details = session_summary(keeper->path, record);

	if (!code)
		die(EXIT_REFUSED, "interrupted", "the session was stopped before it was ready");
	/* A gate that times out has quoted them already. */
	const char *clues = text_equal(code, "program-exited") && !keeper->ending.was_ready ?
	    clues_of_guest(keeper) :
	    "";
	const char *explanation = explain(keeper, record, details);

	die_add_details(json_compact(details));
	if (keeper->ending.was_ready)
		die_without_json();
	die(text_is_among(code, WORDS("system", "sandbox-failed", "x-server-died")) ? EXIT_SYSTEM :
										      EXIT_REFUSED,
	    code, "%s%s%s", json_string(failure, "message"), clues, explanation);
}

int main(int argc, char **argv)
{
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *notify = option_value(&arguments, "--notify-fd", NULL);
	struct keeper keeper = { .notes = json_object(),
		.first = { .pidfd = -1 },
		.ended = -1,
		.notices = -1,
		.scratch = -1,
		.sockets = -1,
		.control = -1,
		.logger = -1,
		.spawn = -1,
		.time_service = -1,
		.kill_at = NO_DEADLINE };

	options_expect(&arguments, 1, 1);
	keeper.keeps_old_runtime = option_given(&arguments, "--set-aside");
	keeper.path = arguments.operands.items[0];
	keeper.notify = notify ? require_int("--notify-fd", notify, 3, INT_MAX) : -1;
	keeper.configuration = configuration_decode(json_read_input("-", "the configuration"));
	keeper.ending.program =
	    keeper.configuration->program.count ? keeper.configuration->program.items[0] : NULL;
	keeper.ending.dialogue = keeper.configuration->shutdown;
	if (!keeper.ending.program || !keeper.configuration->program_path || *keeper.path != '/')
		die_usage("the directory or the configuration is not one that xwitness made");
	if (notify && fcntl(keeper.notify, F_SETFD, FD_CLOEXEC) < 0)
		die_usage("descriptor %s, given to --notify-fd, is not open", notify);

	close_other_descriptors(&keeper.notify, 1);
	keeper.signals = signal_descriptor((const int[]){ SIGTERM, SIGINT, SIGHUP, 0 });
	signal(SIGPIPE, SIG_IGN);
	umask(077);
	each_program (program, keeper.configuration)
		if (!program_path(program))
			die(EXIT_SYSTEM, "missing-dependency", "%s", program_advice(program));
	require_mapped_user(keeper.configuration->user);
	struct helper survey = begin(&keeper);
	const cJSON *record = start(&keeper, survey);

	if (record) {
		announce(&keeper, record, option_given(&arguments, "--detach"));
		live(&keeper);
	}
	record = conclude(&keeper);
	if (!keeper.ending.was_ready || text_equal(json_string(record, "status"), "failed"))
		report_failure(&keeper, record);
	return keeper.ending.forced ? EXIT_FORCED : EXIT_DONE;
}
