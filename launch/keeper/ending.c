#include "launch/keeper/ending.h"

#include <errno.h>
#include <string.h>

const struct service optional_services[] = {
	{ "the accessibility bus or its registry", { "bus", "a11y" } },
	{ "the window manager", { "wm" } },
	{ 0 },
};

static bool ended_by_itself(const struct ending *ending)
{
	return ending->guest_ended && !ending->signalled && !ending->x_server_died &&
	    !ending->dead_service;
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
	if (ending->dead_service)
		return json_error(
		    "service-failed", format("%s died", ending->dead_service->wording));
	if (ending->x_server_died)
		return json_error("x-server-died",
		    ending->guest_started ? "the X server died" : "the X server did not start");
	if (ending->exec_error)
		return json_error("no-program",
		    format("cannot run %s: %s%s", ending->program, strerror(ending->exec_error),
			exec_hint(ending->exec_error)));
	if (ended_by_itself(ending) && (!ending->was_ready || ending->killed || ending->status))
		return json_error("program-exited",
		    format("%s %s %d%s", ending->program,
			ending->killed ? "was killed by signal" : "exited with status",
			ending->status, ending->was_ready ? "" : " before it was ready"));
	if (ending->failure)
		return json_copy(ending->failure);
	if (ending->stop_requested || ended_by_itself(ending))
		return NULL;
	if (ending->timed_out)
		return json_error(
		    "timeout", "the sandbox was not ready in time; try a longer --timeout");
	return json_error("sandbox-failed",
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

static cJSON *sighting(enum sighting seen)
{
	return seen == SEEN_NOTHING ? json_text(NULL) : cJSON_CreateBool(seen == SEEN_YES);
}

static cJSON *describe_cleanup(const struct ending *ending)
{
	cJSON *cleanup = json_object();

	json_set_bool(cleanup, "processes_gone", ending->processes_gone);
	json_set(cleanup, "socket_gone", sighting(ending->socket_gone));
	json_set(cleanup, "scratch_gone", sighting(ending->scratch_gone));
	return cleanup;
}

static void add_dialogue_facts(cJSON *facts, const struct ending *ending, bool failed)
{
	bool exited =
	    ending->guest_ended && !ending->forced && !ending->killed && !ending->x_server_died;

	json_set_bool(facts, "shutdown_prompt_observed", ending->prompted);
	json_set_bool(facts, "shutdown_confirmation_sent", ending->answered);
	json_set_bool(facts, "shutdown_confirmation_accepted",
	    ending->answered && (ending->progressed_after_answer || exited));
	json_set_bool(facts, "shutdown_cleanup_progress_observed", ending->progressed);
	/* Only a plain stop, in which the guest said yes, began, and then had all its time. */
	json_set_bool(facts, "forced_after_confirmed_shutdown_stall",
	    ending->forced && !failed && ending->was_ready && ending->answered &&
		ending->progressed_after_answer && ending->grace_ran_out);
	json_set_bool(facts, "orderly_shutdown", exited && ending->status == 0);
	json_set_bool(
	    facts, "guest_memory_discarded", ending->guest_started && ending->processes_gone);
	/* The profile's own fields: each a constant, or another name for one of the above. */
	json_each (fact, json_get(ending->dialogue, "facts"))
		json_set(facts, fact->string,
		    json_copy(cJSON_IsString(fact) ? json_get(facts, fact->valuestring) : fact));
}

cJSON *ending_facts(const struct ending *ending)
{
	cJSON *facts = json_object(), *failed = find_failure(ending);

	json_set_string(facts, "status",
	    failed	       ? "failed" :
		ending->forced ? "forced-stopped" :
				 "stopped");
	json_set_string(facts, "ended_by",
	    ended_by_itself(ending)		   ? "program" :
		failed				   ? "failure" :
		ending->limits_hit[LIMIT_LIFETIME] ? "lifetime" :
						     "request");
	json_set(facts, "exit", describe_exit(ending));
	json_set_bool(facts, "forced_stop", ending->forced);
	json_set_bool(facts, "state_may_be_incomplete",
	    ending->forced ||
		(ending->guest_started && (!ending->guest_ended || ending->x_server_died)));
	json_set(facts, "failure", failed ? failed : json_text(NULL));
	cJSON *hit = json_set(facts, "limits_hit", json_array());

	for (int i = 0; i < LIMITS; i++)
		if (ending->limits_hit[i])
			json_append(hit, json_text(limit_rules[i].key));
	json_set(facts, "cleanup", describe_cleanup(ending));
	if (ending->dialogue)
		add_dialogue_facts(facts, ending, failed != NULL);
	return facts;
}

const char *const *ending_logs(const struct ending *ending)
{
	static const char *const of_server[] = { "xvfb", "supervisor", NULL };
	static const char *const of_guest[] = { "guest", NULL };
	static const char *const of_tree[] = { "guest", "supervisor", NULL };

	if (ending->dead_service)
		return ending->dead_service->names;
	if (ending->x_server_died)
		return of_server;
	return ending->guest_started || ending->failure ? of_guest : of_tree;
}
