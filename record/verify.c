#include "record/verify.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/session/trace-files.h"
#include "record/screenshots.h"
#include "record/trace/account.h"

enum { PROBLEMS_LISTED = 100 };

void verdict_add(struct verdict *verdict, const char *file, int64_t line, const char *pattern, ...)
{
	va_list arguments;

	if (verdict->problem_count++ >= PROBLEMS_LISTED)
		return;
	if (!verdict->problems)
		verdict->problems = json_array();
	cJSON *problem = json_append(verdict->problems, json_object());

	json_set_string(problem, "file", file);
	if (line)
		json_set_integer(problem, "line", line);
	va_start(arguments, pattern);
	json_set_string(problem, "problem", format_list(pattern, arguments));
	va_end(arguments);
}

char *verdict_first_problem(const struct verdict *verdict)
{
	const cJSON *first = json_first(verdict->problems);
	int64_t line = json_integer(first, "line", 0);

	return format("%s%s: %s", json_string(first, "file"),
	    line ? format(", line %" PRId64, line) : "", json_string(first, "problem"));
}

bool verify_digest(
    struct verdict *verdict, const char *file, const char *expected, const char *source)
{
	struct digest digest;
	int64_t size;

	list_add(&verdict->accounted_for, file);
	if (!digest_file(verdict->store->folder, file, &digest, &size))
		verdict_add(verdict, file, 0, "%s, though %s names it",
		    errno == ENOENT ? "it is missing" : "it is not a readable, regular file",
		    source);
	else if (!text_equal(digest.text, expected))
		verdict_add(verdict, file, 0, "it was changed: its SHA-256 is %s, but %s has %s",
		    digest.text, source, expected ? expected : "none");
	else
		return true;
	return false;
}

/* A folder that is missing has nothing extra in it; its files are missed one by one. */
void verify_nothing_extra(struct verdict *verdict, const char *folder)
{
	struct list names = { 0 };

	list_sort(&verdict->accounted_for);
	if (!list_folder(verdict->store->folder, folder, &names) && errno != ENOENT)
		verdict_add(verdict, folder, 0, "it is not a readable folder");
	for (size_t i = 0; i < names.count; i++) {
		char *file = format("%s/%s", folder, names.items[i]);

		if (!list_sorted_contains(&verdict->accounted_for, file))
			verdict_add(verdict, file, 0, "it was added: no record names it");
		free(file);
	}
}

static void verify_logs(struct verdict *verdict, int64_t generation, const cJSON *record)
{
	const char *folder = log_folder_name(generation), *source = run_record_name(generation);

	json_each (log, json_get(record, "logs")) {
		if (log->string && text_is_plain_name(log->string))
			verify_digest(verdict, format("%s/%s", folder, log->string),
			    json_string(log, "sha256"), source);
		else
			verdict_add(verdict, source, 0, "it names a log outside %s", folder);
	}
	verify_nothing_extra(verdict, folder);
	json_each (part, json_get(record, "provenance")) {
		const char *evidence = json_string(part, "evidence_file");

		if (evidence &&
		    !text_equal(json_string(part, "evidence_sha256"),
			json_string(json_get(json_get(record, "logs"), evidence), "sha256")))
			verdict_add(verdict, format("%s/%s", folder, evidence), 0,
			    "it is not the evidence that its service left when it exited");
	}
}

static void verify_link_to_previous(
    struct verdict *verdict, int64_t generation, const cJSON *record)
{
	const char *source = run_record_name(generation), *name = run_record_name(generation - 1);
	const cJSON *previous = store_load(verdict->store, generation - 1);

	/* A record that is missing or unreadable is reported in its own turn. */
	if (previous &&
	    verify_digest(
		verdict, name, json_string(json_get(record, "previous"), "sha256"), source) &&
	    !record_has_ended(previous))
		verdict_add(verdict, name, 0, "it never ended, yet another generation follows");
}

void verify_generation(struct verdict *verdict, int64_t generation)
{
	const char *name = run_record_name(generation);
	cJSON *record = store_load(verdict->store, generation);

	LIST_ADD(&verdict->accounted_for, name, log_folder_name(generation));
	if (!record)
		verdict_add(verdict, name, 0, "it is missing, or is not a JSON object");
	else if (json_integer(record, "schema", 0) != RECORD_SCHEMA ||
	    json_integer(record, "generation", 0) != generation)
		verdict_add(verdict, name, 0, "its schema or generation is wrong");
	if (record && generation > 1)
		verify_link_to_previous(verdict, generation, record);
	verify_log(verdict, generation, record);
	verify_trace(verdict, generation, record);
	if (record_has_ended(record))
		verify_logs(verdict, generation, record);
	cJSON_Delete(record);
}

/* What an operation that is in flight, or was cut short, leaves for the next one to clear. */
static void account_for_unfinished(struct verdict *verdict, int64_t newest, bool ended)
{
	struct stat status;

	list_add(&verdict->accounted_for, SESSION_RUNS "/" REPLACEMENT_NAME);
	if (!ended)
		LIST_ADD(&verdict->accounted_for, SESSION_SCREENSHOTS "/" PENDING_PICTURE,
		    SESSION_SCREENSHOTS "/" PENDING_SIDECAR);
	if (fstatat(verdict->store->folder, action_log_name(newest + 1), &status, 0) == 0 &&
	    status.st_size == 0)
		list_add(&verdict->accounted_for, action_log_name(newest + 1));
	list_add(&verdict->accounted_for, log_folder_name(newest + 1));
	verify_nothing_extra(verdict, log_folder_name(newest + 1));
}

static cJSON *verify_session(struct verdict verdict, cJSON *result)
{
	const struct store *store = verdict.store;
	struct digest digest;
	int64_t size;

	store_lock(store, LOCK_SH);
	int64_t newest = store_newest(store);
	const cJSON *record = store_load(store, newest);

	if (!newest)
		verdict_add(&verdict, SESSION_RUNS, 0, "there is no run record");
	for (int64_t generation = 1; generation <= newest; generation++)
		verify_generation(&verdict, generation);
	if (digest_file(store->folder, run_record_name(newest), &digest, &size))
		verify_digest(&verdict, SESSION_RECORD, digest.text, run_record_name(newest));
	account_for_unfinished(&verdict, newest, record_has_ended(record));
	for (const char *const *folder = WORDS(
		 SESSION_RUNS, SESSION_ACTIONS, SESSION_LOGS, SESSION_SCREENSHOTS, SESSION_TRACE);
	     *folder; folder++)
		verify_nothing_extra(&verdict, *folder);
	store_unlock(store);
	json_set_bool(result, "verified", verdict.problem_count == 0);
	json_set_string(result, "session_dir", store->path);
	json_set_bool(result, "ended", record_has_ended(record));
	json_set_integer(result, "generations", newest);
	json_set_integer(result, "log_lines", verdict.lines);
	json_set_integer(result, "screenshots", verdict.screenshots);
	json_set_integer(result, "expired", verdict.expired);
	json_set_integer(result, "withheld", verdict.withheld);
	json_set_integer(result, "overdue", verdict.overdue);
	trace_describe(&verdict, result);
	json_set(result, "problems", verdict.problems ? verdict.problems : json_array());
	if (verdict.problem_count)
		json_merge(result,
		    json_error("verification-failed",
			format("%s%s", verdict_first_problem(&verdict),
			    verdict.problem_count == 1 ?
				"" :
				format(" (and %" PRId64 " more)", verdict.problem_count - 1))),
		    NULL);
	return result;
}

cJSON *verify_everything(struct store *store)
{
	struct store outer = *store;
	struct verdict verdict = { .store = &outer };
	cJSON *result = json_object();

	if (store_enter_bag(store)) {
		json_set(result, "bag", verify_bag(&verdict, store));
		verdict.accounted_for = (struct list){ 0 };
	}
	verdict.store = store;
	return verify_session(verdict, result);
}

cJSON *verify_or_die(struct store *store)
{
	cJSON *result = verify_everything(store);

	if (!json_true(result, "verified"))
		json_die(EXIT_REFUSED, result);
	return result;
}
