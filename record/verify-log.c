/* The part of verification that walks a log, one line in memory at a time. */
#include "record/verify.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/session/trace-files.h"
#include "record/action-log.h"
#include "record/chain.h"
#include "record/retention.h"

/* The digest has shown the sidecar to be the logged one. This ties it to the rest. */
static void verify_sidecar(
    struct verdict *verdict, const char *file, const cJSON *entry, const cJSON *record)
{
	cJSON *sidecar = json_read_file(verdict->store->folder, file);
	const cJSON *position = json_get(sidecar, "log"),
		    *provenance = json_get(record, "provenance");

	if (json_integer(position, "count", -1) != json_integer(entry, "seq", 0) - 1 ||
	    !cJSON_Compare(json_get(position, "head"), json_get(entry, "prev"), true))
		verdict_add(verdict, file, 0, "it was captured after another log than this one");
	for (const char *const *key = WORDS("png_sha256", "pixel_sha256"); *key; key++)
		if (!text_equal(
			json_string(sidecar, *key), json_string(json_get(entry, "result"), *key)))
			verdict_add(verdict, file, 0, "its %s is not the one in the log", *key);
	json_each (part, json_get(sidecar, "provenance"))
		if (record && part->string &&
		    !cJSON_Compare(part, json_get(provenance, part->string), true))
			verdict_add(verdict, file, 0, "its provenance.%s is not the run record's",
			    part->string);
	cJSON_Delete(sidecar);
}

/* Gone is in order only if the log lets it expire, and it was deleted after that time. */
static void verify_picture(
    struct verdict *verdict, const char *name, const cJSON *entry, const char *source)
{
	const char *picture = format(SESSION_SCREENSHOTS "/%s.png", name),
		   *marker = format(SESSION_SCREENSHOTS "/%s" TOMBSTONE, name);
	const char *expires_at = json_string(json_get(entry, "screenshot"), "expires_at");
	const char *expected = json_string(json_get(entry, "result"), "png_sha256");
	cJSON *tombstone = expires_at ? json_read_file(verdict->store->folder, marker) : NULL;
	const char *deleted_at = json_string(tombstone, "deleted_at");
	struct timestamp now = clock_utc();
	bool expired = expires_at && deleted_at && strcmp(expires_at, deleted_at) <= 0 &&
	    strcmp(deleted_at, now.text) <= 0 &&
	    text_equal(json_string(tombstone, "png_sha256"), expected);

	if (expired)
		list_add(&verdict->accounted_for, marker);
	if (json_true(json_get(entry, "screenshot"), "withheld"))
		verdict->withheld++;
	else if (cJSON_IsFalse(json_get(json_get(entry, "screenshot"), "stored")) ||
	    (expired && faccessat(verdict->store->folder, picture, F_OK, AT_SYMLINK_NOFOLLOW) < 0))
		verdict->expired++;
	else if (verify_digest(verdict, picture, expected, source) && expires_at &&
	    strcmp(expires_at, now.text) <= 0)
		verdict->overdue++;
	cJSON_Delete(tombstone);
}

static void verify_screenshot(
    struct verdict *verdict, const char *log, int64_t line, const cJSON *entry, const cJSON *record)
{
	const cJSON *stored = json_get(entry, "screenshot");
	const char *name = json_string(stored, "name");

	if (!name || strchr(name, '/')) {
		verdict_add(
		    verdict, log, line, "it names a screenshot outside " SESSION_SCREENSHOTS);
		return;
	}
	char *source = format("line %" PRId64 " of %s", line, log);
	const char *sidecar = format(SESSION_SCREENSHOTS "/%s.json", name);

	verdict->screenshots++;
	verify_picture(verdict, name, entry, source);
	if (verify_digest(verdict, sidecar, json_string(stored, "sidecar_sha256"), source))
		verify_sidecar(verdict, sidecar, entry, record);
	free(source);
}

static void verify_ending(
    struct verdict *verdict, const char *log, const struct chain *chain, const cJSON *sealed)
{
	int64_t count = json_integer(sealed, "count", -1);

	if (count < 0)
		verdict_add(verdict, log, 0, "it was already damaged when its generation ended");
	else if (count != chain->lines)
		verdict_add(verdict, log, 0, "it has %" PRId64 " lines, but ended with %" PRId64,
		    chain->lines, count);
	else if (count && !text_equal(json_string(sealed, "head"), chain->head.text))
		verdict_add(verdict, log, count, "it is not the line with which the log ended");
	else if (chain->open_attempt)
		verdict_add(verdict, log, 0, "the intent of attempt %s has no outcome",
		    chain->open_attempt);
}

void verify_log(struct verdict *verdict, int64_t generation, const cJSON *record)
{
	const char *log = action_log_name(generation);
	int descriptor = open_regular(verdict->store->folder, log);
	FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "r");
	struct chain chain = { .generation = generation };
	struct buffer line = { 0 };

	list_add(&verdict->accounted_for, log);
	if (!stream) {
		verdict_add(verdict, log, 0, "it is missing, or is not a readable, regular file");
		return;
	}
	while (read_log_line(stream, &line)) {
		cJSON *entry;
		char *problem = chain_add(&chain, line.data, line.length, &entry);

		if (problem)
			verdict_add(verdict, log, chain.lines, "%s", problem);
		if (json_get(entry, "screenshot"))
			verify_screenshot(verdict, log, chain.lines, entry, record);
		verdict->trace.unaccounted +=
		    text_equal(json_string(entry, "action"), UNACCOUNTED_INPUT);
		free(problem);
		cJSON_Delete(entry);
	}
	fclose(stream);
	free(line.data);
	verdict->lines += chain.lines;
	if (record_has_ended(record))
		verify_ending(verdict, log, &chain, json_get(record, "log"));
	free(chain.open_attempt);
}
