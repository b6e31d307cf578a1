#include "lib/session/summary.h"

#include "lib/base/path.h"
#include "lib/session/session-folder.h"

cJSON *session_summary(const char *path, const cJSON *record)
{
	const cJSON *provenance = json_get(record, "provenance");
	cJSON *summary = json_object();

	json_set_string(summary, "status", record ? json_string(record, "status") : "new");
	json_set_string(summary, "session", path_name(path));
	json_set_integer(summary, "generation", json_integer(record, "generation", 0));
	json_set_string(summary, "session_dir", path);
	json_set_string(summary, "runtime_dir", format("%s/" SESSION_RUNTIME, path));
	json_merge(summary, json_get(provenance, "configuration"), WORDS("program"));
	json_merge(summary, record, WORDS("started_at"));
	if (record_has_ended(record)) {
		json_merge(
		    summary, record, WORDS("ended_at", ENDING_FIELDS, "cleanup", "mutable_inputs"));
		json_each (fact,
		    json_get(json_get(json_get(provenance, "configuration"), "shutdown"), "facts"))
			json_merge(summary, record, WORDS(fact->string));
	} else {
		json_merge(summary, record, WORDS("supervisor_pid"));
		json_merge(summary, json_get(provenance, "configuration"),
		    WORDS("max_actions", "max_seconds_ms", "confirm"));
		json_merge(summary, json_get(record, "window"),
		    WORDS("window_kind", "window_id", "window_title"));
		json_merge(summary, json_get(provenance, "x_server"), WORDS("screens"));
	}
	return summary;
}

void add_kind_options(struct list *words, const cJSON *configuration)
{
	json_each (rule, json_get(configuration, "window_kinds"))
		LIST_ADD(words, "--define-kind",
		    format("%s=%s", json_string(rule, "kind"), json_string(rule, "title")));
}

bool server_stays_root(const cJSON *configuration)
{
	return json_true(configuration, "keep_root") && json_true(configuration, "shared_memory") &&
	    json_true(configuration, "shares_caller");
}
