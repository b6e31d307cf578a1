#include "record/controls.h"

#include <errno.h>
#include <string.h>
#include <sys/file.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "lib/session/origin.h"

void controls_save(const struct store *store, const cJSON *controls)
{
	const char *text = json_indented(controls);

	if (!replace_file(store->folder, SESSION_CONTROLS, text, strlen(text), 0600))
		die(EXIT_SYSTEM, "not-recorded", "cannot write " SESSION_CONTROLS ": %s",
		    strerror(errno));
}

void controls_set(const struct store *store, int64_t generation, const char *key, cJSON *value)
{
	store_lock(store, LOCK_EX);
	cJSON *controls = session_folder_controls(store->folder, generation);

	json_set(controls, key, value);
	controls_save(store, controls);
	store_unlock(store);
}

/* An input asks a dozen times. No record that comes here is ever freed. */
static const struct configuration *rules_of(const cJSON *record)
{
	static const cJSON *decoded;
	static const struct configuration *rules;

	if (record != decoded)
		rules = configuration_of(decoded = record);
	return rules;
}

int64_t controls_deadline(const cJSON *record, const cJSON *controls)
{
	int64_t budget = rules_of(record)->max_seconds_ms;

	if (budget == UNSET || origin_is_operator())
		return NO_DEADLINE;
	/* The time for which a person had control was not the agent's. */
	return clock_of_utc(json_string(record, "ready_at")) + budget +
	    json_integer(controls, "taken_over_ms", 0);
}

bool controls_count_actions(const cJSON *record)
{
	return rules_of(record)->max_actions != UNSET && !origin_is_operator();
}

bool controls_need_approval(const cJSON *record)
{
	return rules_of(record)->confirm && !origin_is_operator();
}

cJSON *controls_interruption(const cJSON *record, const cJSON *controls)
{
	cJSON *taken_over = controls_takeover_refusal(controls);

	if (taken_over)
		return taken_over;
	if (json_true(controls, "paused") && !origin_is_operator())
		return json_error(
		    "paused", "the session is paused, until its operator runs xwitness resume");
	if (clock_now() >= controls_deadline(record, controls))
		return json_error(
		    "over-budget", "the session's time for input, set by --max-seconds, is up");
	return NULL;
}

cJSON *controls_refusal(const cJSON *record, const cJSON *controls)
{
	int64_t most = rules_of(record)->max_actions;

	if (controls_count_actions(record) && json_integer(controls, "actions", 0) >= most)
		return json_error("over-budget",
		    format("the session has had the %lld actions that --max-actions allows",
			(long long)most));
	return controls_interruption(record, controls);
}

cJSON *controls_refusal_of_program(const cJSON *record, const cJSON *controls)
{
	if (controls_count_actions(record) || controls_deadline(record, controls) != NO_DEADLINE ||
	    controls_need_approval(record))
		return json_error("not-allowed",
		    "another program could send input past the session's budget or --confirm; its "
		    "operator can use exec --operator");
	return controls_interruption(record, controls);
}

/* Returns the intent that it decides. */
static const cJSON *decide_pending(
    cJSON *controls, const struct action_log *log, const char *decision, const char *attempt)
{
	cJSON *pending = json_get(controls, "pending");
	const char *waiting = json_string(pending, "attempt_id");

	/* One whose recorder has died may have been closed since. */
	if (!waiting || json_get(pending, "decision") ||
	    !text_equal(json_string(action_log_find(log, "\"attempt_id\":"), "phase"), "intent"))
		die(EXIT_REFUSED, "nothing-pending",
		    "no input is waiting for approval; see xwitness status");
	if (attempt && !text_equal(attempt, waiting))
		die(EXIT_REFUSED, "nothing-pending",
		    "it is %s that is waiting, not %s; see xwitness status", waiting, attempt);
	json_set_string(pending, "decision", decision);
	return pending;
}

void controls_decide(const struct store *store, const char *decision, const char *attempt)
{
	bool pausing = text_equal(decision, "pause");

	store_lock(store, LOCK_EX);
	const cJSON *record = store_current(store);
	int64_t generation = json_integer(record, "generation", 0);
	struct action_log log = action_log_open(store, generation);
	cJSON *controls = session_folder_controls(store->folder, generation),
	      *entry = log_entry("observation", decision, NULL);
	cJSON *result = json_object();

	if (record_has_ended(record) || log.descriptor < 0)
		die(EXIT_REFUSED, "not-running", "%s has no open generation", store->path);
	action_log_refresh(&log);
	json_set_string(entry, "by", "operator");
	if (pausing || text_equal(decision, "resume")) {
		json_set_bool(controls, "paused", pausing);
		json_set_bool(result, "paused", pausing);
	} else {
		json_merge(result, decide_pending(controls, &log, decision, attempt), NULL);
		/* Not under that key, by which the last attempt is found. */
		json_set_string(json_set(entry, "parameters", json_object()), "attempt",
		    json_string(result, "attempt_id"));
	}
	/* What forbids input holds first, and is logged after; what allows it, the other way round.
	 */
	if (pausing)
		controls_save(store, controls);
	action_log_append(&log, entry);
	if (!pausing)
		controls_save(store, controls);
	store_unlock(store);
	json_print(result);
}
