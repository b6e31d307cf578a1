#include "record/generation.h"

#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/screen-text.h"
#include "record/retention.h"
#include "record/screenshots.h"
#include "record/takeover.h"
#include "record/trace/keeping.h"
#include "record/verify.h"

/* How long the end waits for commands in flight to log how they fared. */
enum { STRAGGLER_MS = 3000 };

static void add_facts(cJSON *record, const cJSON *facts, bool beginning)
{
	static const char *const ours[] = { "schema", "generation", "started_at", "ended_at",
		"previous", "first_screenshot", "log", "logs", "trace", SCRIPT_ENDING };

	for (size_t i = 0; i < LENGTH(ours); i++)
		if (json_get(facts, ours[i]))
			die_usage("\"%s\" is recordctl's own field", ours[i]);
	if (!beginning && json_get(facts, "provenance"))
		die_usage("provenance can only be added to, with note");
	if (json_get(facts, "provenance") && !cJSON_IsObject(json_get(facts, "provenance")))
		die_usage("\"provenance\" must be an object");
	if (json_get(facts, "status") && !json_string(facts, "status"))
		die_usage("\"status\" must be a string");
	json_merge(record, facts, NULL);
}

/* The caller is told the title of the first window, but the record may not be. */
static const cJSON *discreet(const struct store *store, const cJSON *record)
{
	cJSON *copy = json_copy(record);

	screen_text_protect(store->folder, record, copy);
	return copy;
}

static cJSON *lock_open_record(const struct store *store)
{
	store_lock(store, LOCK_EX);
	cJSON *record = store_current(store);

	if (record_has_ended(record))
		die(EXIT_REFUSED, "not-running",
		    "the generation has ended, and its record is frozen");
	return record;
}

static void add_provenance(const cJSON *record, const char *key, cJSON *value)
{
	cJSON *provenance = json_get(record, "provenance");

	if (json_get(provenance, key))
		die_usage("\"%s\" has been noted already, and sidecars may repeat it", key);
	json_set(provenance, key, value);
}

void generation_amend(const struct store *store, const cJSON *facts, const cJSON *notes)
{
	cJSON *record = lock_open_record(store);

	add_facts(record, facts, false);
	json_each (part, notes)
		add_provenance(record, part->string, json_copy(part));
	store_save(store, discreet(store, record));
	store_unlock(store);
	json_print(record);
}

/* The first failure is the cause of the others. */
static void add_failure(cJSON *record, cJSON *error)
{
	if (!json_get(record, "failure"))
		json_set(record, "failure", error);
}

int generation_note(const struct store *store, const char *key, struct command *command)
{
	struct buffer output = { 0 };
	int status = command ? process_capture(command, &output) : EXIT_DONE;

	store_confine(store, 0);
	cJSON *said = command ? json_parse_object(output.data, output.length) :
				json_read_input("-", "standard input");

	if (command && (!said || (status != EXIT_DONE && !json_string(said, "error")))) {
		said = json_error("system",
		    format("%s ended with status %d and no report", command->words[0], status));
		warn("%s", json_string(said, "message"));
		status = EXIT_SYSTEM;
	}
	cJSON *record = lock_open_record(store);

	if (status != EXIT_DONE)
		add_failure(record, said);
	else
		add_provenance(record, key, said);
	store_save(store, record);
	return status;
}

int generation_exited(
    const struct store *store, const char *key, int code, int signal, const char *evidence)
{
	cJSON *record = lock_open_record(store), *exit = json_object();
	const char *path =
	    format("%s/%s", log_folder_name(json_integer(record, "generation", 0)), evidence);
	struct buffer text = { 0 };
	cJSON *said = read_file(store->folder, path, RECORD_LIMIT, &text) ?
	    json_parse_object(text.data, text.length) :
	    NULL;
	bool explained = json_string(said, "error") && json_string(said, "message");
	bool succeeded = code == 0 && signal == 0 && said && !explained;

	if (succeeded) {
		json_set_integer(exit, "code", code);
		json_set_string(exit, "time", clock_utc().text);
		json_set_string(exit, "evidence_file", evidence);
		json_set_string(exit, "evidence_sha256", digest_bytes(text.data, text.length).text);
		add_provenance(record, key, said);
		add_provenance(record, format("%s_exit", key), exit);
	} else {
		add_failure(record,
		    explained ? said :
				json_error("service-failed",
				    format("%s %s %d, and left no evidence", key,
					signal ? "was killed by signal" : "ended with status",
					signal ? signal : code)));
	}
	store_save(store, record);
	return succeeded ? EXIT_DONE : EXIT_REFUSED;
}

static cJSON *describe_logs(const struct store *store, int64_t generation)
{
	const char *folder = log_folder_name(generation);
	cJSON *logs = json_object();
	struct list names = { 0 };

	list_folder(store->folder, folder, &names);
	for (size_t i = 0; i < names.count; i++) {
		int file = open_regular(store->folder, format("%s/%s", folder, names.items[i]));
		struct digest digest;
		int64_t size;

		/* What cannot be read is left out, and verify names it. */
		if (file >= 0 && digest_descriptor(file, &digest, &size) &&
		    (size == 0 || fdatasync(file) == 0)) {
			cJSON *log = json_set(logs, names.items[i], json_object());

			json_set_integer(log, "bytes", size);
			json_set_string(log, "sha256", digest.text);
		}
		if (file >= 0)
			close(file);
	}
	return logs;
}

/* A damaged or missing log does not stop a generation from ending: verify names it. */
static cJSON *seal_log(const struct store *store, int64_t generation)
{
	struct action_log log = action_log_open(store, generation);

	if (log.descriptor < 0)
		return json_text(NULL);
	action_log_refresh(&log);
	screenshots_recover(store, &log);
	if (log.count >= 0 && !action_log_is_sealed(&log)) {
		action_log_close_abandoned(&log, INT64_MAX);
		takeover_close(store, &log);
	}
	action_log_seal(&log);
	close(log.descriptor);
	return action_log_position(&log);
}

static void mark_lost(cJSON *record)
{
	cJSON *failure = json_error("supervisor-lost",
	    "the session's supervisor ended without recording why: it was killed, or the machine "
	    "stopped");

	json_set_string(record, "status", "failed");
	json_set_string(record, "ended_by", "unknown");
	json_set(record, "failure", failure);
}

static void freeze(const struct store *store, cJSON *record, const cJSON *facts)
{
	int64_t generation = json_integer(record, "generation", 0);

	if (!json_get(facts, "status"))
		mark_lost(record);
	add_facts(record, facts, false);
	json_set(record, "log", seal_log(store, generation));
	cJSON *trace = trace_seal(store, generation);

	if (trace)
		json_set(record, "trace", trace);
	json_set(record, "logs", describe_logs(store, generation));
	json_set_string(record, "ended_at", clock_utc().text);
}

static void lock_everything(const struct store *store)
{
	int64_t deadline = clock_now() + STRAGGLER_MS;

	/* A command that is later still finds the log sealed, and fails. */
	store_take(store, INTENT_LOCK, LOCK_EX, deadline);
	store_take(store, TURN_LOCK, LOCK_EX, deadline);
	store_take(store, OBSERVER_LOCK, LOCK_EX, deadline);
	store_lock(store, LOCK_EX);
}

void generation_end(const struct store *store, const cJSON *facts)
{
	lock_everything(store);
	cJSON *record = store_current(store);

	store_use_reserve(store);
	if (!record_has_ended(record))
		freeze(store, record, facts);
	store_save(store, record);
	if (session_folder_prune_is_due(store->folder))
		retention_prune(store);
	json_print(record);
}

void generation_conclude(const struct store *store, cJSON *facts)
{
	store_lock(store, LOCK_EX);
	cJSON *record = store_current(store);

	if (!record_has_ended(record) || json_get(record, SCRIPT_ENDING) ||
	    json_integer(facts, "generation", 0) != json_integer(record, "generation", 0))
		die(EXIT_REFUSED, "busy",
		    "only the newest generation can be concluded, once, after it has ended");
	cJSON *ending = json_set(record, SCRIPT_ENDING, json_object());

	json_merge(ending, facts, WORDS("action", "parameters", "outcome", "error", "message"));
	json_set_string(ending, "time", clock_utc().text);
	screen_text_protect(store->folder, record, ending);
	store_save(store, record);
	json_print(ending);
}

/* Damage is recorded and stays visible to verify, but does not bar a new start. */
static cJSON *close_previous(const struct store *store, int64_t generation)
{
	cJSON *record = store_load(store, generation), *previous = json_object();
	struct verdict verdict = { .store = store };
	struct digest digest;
	int64_t size;

	if (json_integer(record, "generation", 0) == generation && !record_has_ended(record)) {
		freeze(store, record, NULL);
		store_save(store, record);
	}
	verify_generation(&verdict, generation);
	if (verdict.problem_count)
		warn("generation %" PRId64 " is damaged (%s); see xwitness verify", generation,
		    verdict_first_problem(&verdict));
	json_set_integer(previous, "generation", generation);
	json_set_string(previous, "sha256",
	    digest_file(store->folder, run_record_name(generation), &digest, &size) ? digest.text :
										      NULL);
	json_set_bool(previous, "verified", verdict.problem_count == 0);
	return previous;
}

static bool has_actions(const struct store *store, int64_t generation)
{
	struct stat status;

	return fstatat(store->folder, action_log_name(generation), &status, 0) == 0 &&
	    (status.st_size > 0 || !(status.st_mode & S_IWUSR));
}

void generation_begin(const struct store *store, const cJSON *facts)
{
	cJSON *record = json_object(), *checked = json_object();

	add_facts(checked, facts, true);
	lock_everything(store);
	store_use_reserve(store);
	int64_t last = store_newest(store);

	/* A log whose record has been lost is still evidence, and is never written over. */
	while (has_actions(store, last + 1))
		last++;
	json_set_integer(record, "schema", RECORD_SCHEMA);
	json_set_string(record, "session", path_name(store->path));
	json_set_integer(record, "generation", last + 1);
	json_set_string(record, "status", "starting");
	json_set_string(record, "started_at", clock_utc().text);
	json_set(record, "ended_at", json_text(NULL));
	json_set(record, "previous", last ? close_previous(store, last) : json_text(NULL));
	json_set_integer(record, "first_screenshot", screenshots_next_number(store));
	json_set(record, "provenance", json_object());
	json_merge(record, checked, NULL);

	close(store_subfolder(store, SESSION_SCREENSHOTS));
	close(store_subfolder(store, SESSION_LOGS));
	close(store_subfolder(store, log_folder_name(last + 1)));
	if (session_folder_prune_is_due(store->folder))
		retention_prune(store);
	store_make_reserve(store);
	action_log_create(store, last + 1);
	store_save(store, record);
	json_print(record);
}
