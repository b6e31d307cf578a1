#include "lib/session/summary.h"

#include "lib/base/path.h"
#include "lib/session/configuration.h"
#include "lib/session/session-folder.h"

static void add_controls(cJSON *summary, const struct configuration *configuration)
{
	if (configuration->max_actions != UNSET)
		json_set_integer(summary, "max_actions", configuration->max_actions);
	if (configuration->max_seconds_ms != UNSET)
		json_set_integer(summary, "max_seconds_ms", configuration->max_seconds_ms);
	if (configuration->confirm)
		json_set_bool(summary, "confirm", true);
}

cJSON *session_summary(const char *path, const cJSON *record)
{
	const struct configuration *configuration = configuration_of(record);
	cJSON *summary = json_object();

	json_set_string(summary, "status", record ? json_string(record, "status") : "new");
	json_set_string(summary, "session", path_name(path));
	json_set_integer(summary, "generation", json_integer(record, "generation", 0));
	json_set_string(summary, "session_dir", path);
	json_set_string(summary, "runtime_dir", format("%s/" SESSION_RUNTIME, path));
	if (configuration->program.count)
		json_set_strings(summary, "program", &configuration->program);
	json_merge(summary, record, WORDS("started_at", "set_aside"));
	if (record_has_ended(record)) {
		json_merge(
		    summary, record, WORDS("ended_at", ENDING_FIELDS, "cleanup", "mutable_inputs"));
		json_each (fact, json_get(configuration->shutdown, "facts"))
			json_merge(summary, record, WORDS(fact->string));
	} else {
		json_merge(summary, record, WORDS("supervisor_pid"));
		add_controls(summary, configuration);
		json_merge(summary, json_get(record, "window"),
		    WORDS("window_kind", "window_id", "window_title"));
		json_merge(summary, json_get(json_get(record, "provenance"), "x_server"),
		    WORDS("screens"));
	}
	return summary;
}
