#include "launch/keeper/ending.h"

#include <errno.h>
#include <string.h>

static cJSON *failure(const char *code, const char *message)
{
	cJSON *object = json_object();

	json_set_string(object, "error", code);
	json_set_string(object, "message", message);
	return object;
}

static bool ended_by_itself(const struct ending *ending)
{
	return ending->guest_ended && !ending->signalled && !ending->x_server_died;
}

static const char *exec_hint(int error)
{
	if (error == EACCES)
		return "; the sandbox's user must be allowed to read and run it";
	return error == ENOENT ? "; its interpreter or loader is not in the sandbox, see --ro" : "";
}

/* One mishap brings others after it, so the order is that of cause before effect. */
static cJSON *find_failure(const struct ending *ending)
{
	if (ending->x_server_died)
		return failure("x-server-died",
		    ending->guest_started ? "the X server died" : "the X server did not start");
	if (ending->exec_error)
		return failure("no-program",
		    format("cannot run %s: %s%s", ending->program, strerror(ending->exec_error),
			exec_hint(ending->exec_error)));
	if (ended_by_itself(ending) && (!ending->was_ready || ending->killed || ending->status))
		return failure("program-exited",
		    format("%s %s %d%s", ending->program,
			ending->killed ? "was killed by signal" : "exited with status",
			ending->status, ending->was_ready ? "" : " before it showed a window"));
	if (ending->failure)
		return json_copy(ending->failure);
	if (ending->stop_requested || ended_by_itself(ending))
		return NULL;
	if (ending->timed_out)
		return failure(
		    "timeout", "the sandbox was not ready in time; try a longer --timeout");
	return failure("sandbox-failed",
	    ending->guest_started ? "a process of the session was killed" :
				    "the sandbox did not start");
}

static cJSON *describe_exit(const struct ending *ending)
{
	if (!ending->guest_ended)
		return json_text(NULL);
	cJSON *exit = json_object();

	json_set(exit, "code", json_text(NULL));
	json_set(exit, "signal", json_text(NULL));
	json_set_integer(exit, ending->killed ? "signal" : "code", ending->status);
	return exit;
}

cJSON *ending_facts(const struct ending *ending)
{
	cJSON *facts = json_object(), *failed = find_failure(ending);

	json_set_string(facts, "status",
	    failed	       ? "failed" :
		ending->forced ? "forced-stopped" :
				 "stopped");
	json_set_string(facts, "ended_by",
	    ended_by_itself(ending) ? "program" :
		failed		    ? "failure" :
				      "request");
	json_set(facts, "exit", describe_exit(ending));
	json_set_bool(facts, "forced_stop", ending->forced);
	json_set_bool(facts, "state_may_be_incomplete",
	    ending->forced ||
		(ending->guest_started && (!ending->guest_ended || ending->x_server_died)));
	json_set(facts, "failure", failed ? failed : json_text(NULL));
	json_set_bool(
	    json_set(facts, "cleanup", json_object()), "processes_gone", ending->processes_gone);
	return facts;
}

const char *const *ending_logs(const struct ending *ending)
{
	static const char *const of_server[] = { "xvfb", "supervisor", NULL };
	static const char *const of_guest[] = { "guest", NULL };
	static const char *const of_tree[] = { "guest", "supervisor", NULL };

	if (ending->x_server_died)
		return of_server;
	return ending->guest_started || ending->failure ? of_guest : of_tree;
}
