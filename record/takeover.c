#include "record/takeover.h"

#include <string.h>
#include <sys/file.h>
#include <sys/param.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/session/origin.h"
#include "lib/session/screen-text.h"
#include "record/controls.h"
#include "record/recording.h"

/* Returns the controls, with the store locked. */
static cJSON *lock_controls(struct recording *recording)
{
	recording_lock_log(recording);
	return session_folder_controls(recording->store->folder, recording->log.generation);
}

static void finish(const struct store *store, const cJSON *controls, const cJSON *result)
{
	controls_save(store, controls);
	store_unlock(store);
	/* Any trace and its observer stop here, or go on from here. */
	recording_look(TRACE_LOOK);
	json_print(result);
}

/* NULL unless a person has control. */
static const char *taken_over_since(const cJSON *controls)
{
	return json_string(json_get(controls, "takeover"), "since");
}

void takeover_begin(const struct store *store, const cJSON *facts)
{
	struct recording recording = recording_open(store);
	cJSON *controls = lock_controls(&recording), *result = json_object();
	const cJSON *titles = json_get(facts, "titles");

	/* The caller logs it, once the input that was under way has had its outcome. */
	const cJSON *begun = action_log_find(&recording.log, "\"action\":\"takeover\"");

	json_set_bool(result, "logged",
	    taken_over_since(controls) && json_string(begun, "time") && !json_get(begun, "error") &&
		strcmp(json_string(begun, "time"), taken_over_since(controls)) >= 0);
	if (!taken_over_since(controls))
		json_set_string(
		    json_set(controls, "takeover", json_object()), "since", clock_utc().text);
	/* What the person types may be a secret, which a title might repeat afterwards. */
	if (!screen_text_is_private(store->folder, recording.record))
		json_set(controls, TITLES_BEFORE_SECRET,
		    cJSON_IsArray(titles) ? json_copy(titles) : json_array());
	json_merge(result, controls, WORDS("help"));
	finish(store, controls, result);
}

/* Returns how long the person had control. */
static int64_t log_handback(struct action_log *log, const cJSON *controls, bool by_operator)
{
	const char *since = taken_over_since(controls);
	int64_t duration = since ? MAX(clock_now() - clock_of_utc(since), 0) : 0;
	cJSON *entry = log_entry("observation", "handback", NULL);

	if (by_operator)
		json_set_string(entry, "by", "operator");
	json_set_integer(entry, "duration_ms", duration);
	action_log_append(log, entry);
	return duration;
}

void takeover_end(const struct store *store)
{
	struct recording recording = recording_open(store);
	cJSON *controls = lock_controls(&recording), *result = json_object();

	if (!taken_over_since(controls) && !json_get(controls, "help"))
		die(EXIT_REFUSED, "nothing-pending",
		    "nobody has taken the session over, or asked for help; see xwitness status");
	int64_t duration = log_handback(&recording.log, controls, true);

	json_set_integer(
	    controls, "taken_over_ms", json_integer(controls, "taken_over_ms", 0) + duration);
	cJSON_DeleteItemFromObjectCaseSensitive(controls, "takeover");
	cJSON_DeleteItemFromObjectCaseSensitive(controls, "help");
	json_set_bool(result, "taken_over", false);
	json_set_integer(result, "duration_ms", duration);
	finish(store, controls, result);
}

void takeover_request(const struct store *store, const cJSON *facts)
{
	struct recording recording = recording_open(store);
	cJSON *entry = log_entry("observation", "help-requested", NULL),
	      *help = json_set(entry, "parameters", json_object());

	if (!json_string(facts, "message"))
		die_usage("a request for help needs a \"message\"");
	cJSON *controls = lock_controls(&recording);

	json_merge(help, facts, WORDS("message"));
	origin_describe(entry);
	if (!taken_over_since(controls))
		action_log_append(&recording.log, entry);
	json_set_string(help, "since", clock_utc().text);
	finish(store, controls, json_set(controls, "help", json_copy(help)));
}

void takeover_close(const struct store *store, struct action_log *log)
{
	const cJSON *controls = json_read_file(store->folder, SESSION_CONTROLS);

	if (json_integer(controls, "generation", 0) == log->generation &&
	    taken_over_since(controls))
		log_handback(log, controls, false);
}
