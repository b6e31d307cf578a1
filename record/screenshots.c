#include "record/screenshots.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "record/retention.h"

#define PENDING(name) SESSION_SCREENSHOTS "/" name

static const cJSON *last_stored(const struct action_log *log)
{
	return json_get(action_log_find(log, "\"sidecar_sha256\":"), "screenshot");
}

static void publish(const struct store *store, const char *name)
{
	int folder = store_subfolder(store, SESSION_SCREENSHOTS);

	/* After a crash between the two renames, the picture is in place already. */
	if ((renameat(folder, PENDING_PICTURE, folder, format("%s.png", name)) < 0 &&
		errno != ENOENT) ||
	    renameat(folder, PENDING_SIDECAR, folder, format("%s.json", name)) < 0 ||
	    fsync(folder) < 0)
		die_system("cannot store the screenshot in %s", store->path);
	close(folder);
}

static void screenshot_abandon(const struct store *store)
{
	unlinkat(store->folder, PENDING(PENDING_SIDECAR), 0);
	unlinkat(store->folder, PENDING(PENDING_PICTURE), 0);
}

void screenshots_recover(const struct store *store, const struct action_log *log)
{
	struct digest digest;
	int64_t size;

	if (digest_file(store->folder, PENDING(PENDING_SIDECAR), &digest, &size)) {
		const cJSON *last = last_stored(log);
		const char *name = json_string(last, "name");

		if (name && text_equal(json_string(last, "sidecar_sha256"), digest.text))
			publish(store, path_name(name));
	}
	screenshot_abandon(store);
}

int64_t screenshots_next_number(const struct store *store)
{
	struct list names = { 0 };
	int64_t highest = 0;

	if (!list_folder(store->folder, SESSION_SCREENSHOTS, &names) && errno != ENOENT)
		die_system("cannot list %s/" SESSION_SCREENSHOTS, store->path);
	for (size_t i = 0; i < names.count; i++) {
		int64_t number = strtoll(names.items[i], NULL, 10);

		if (number > highest && number < INT32_MAX)
			highest = number;
	}
	return highest + 1;
}

static noreturn void fail_to_write(const struct store *store, const char *what)
{
	const char *cause = strerror(errno);

	screenshot_abandon(store);
	die(EXIT_SYSTEM, "not-recorded", "cannot write the %s: %s", what, cause);
}

struct pending screenshot_prepare(const struct store *store, const cJSON *record)
{
	struct pending pending = { -1, -1 };

	if (retention_of(record) != 0 &&
	    (pending.picture = create_file(store->folder, PENDING(PENDING_PICTURE), 0600)) < 0)
		fail_to_write(store, "picture");
	if ((pending.sidecar = create_file(store->folder, PENDING(PENDING_SIDECAR), 0600)) < 0)
		fail_to_write(store, "sidecar");
	return pending;
}

void screenshot_cancel(const struct store *store, struct pending pending)
{
	close(pending.picture);
	close(pending.sidecar);
	screenshot_abandon(store);
}

void screenshot_begin(
    const struct store *store, struct pending pending, const struct buffer *picture)
{
	if (pending.picture >= 0 && !begin_writing(pending.picture, picture->data, picture->length))
		fail_to_write(store, "picture");
}

static char *sidecar_text(const struct action_log *log, const cJSON *record, const char *name,
    const char *label, const cJSON *entry)
{
	cJSON *sidecar = json_object();

	json_merge(sidecar, record, WORDS("schema", "session", "generation"));
	json_set_string(sidecar, "file", format("%s.png", name));
	json_set_string(sidecar, "label", label);
	json_merge(sidecar, json_get(entry, "screenshot"), NULL);
	json_set_string(sidecar, "time", clock_utc().text);
	json_merge(sidecar, entry, WORDS("target"));
	json_merge(sidecar, json_get(entry, "result"), NULL);
	json_set(sidecar, "log", action_log_position(log));
	cJSON_AddItemReferenceToObject(sidecar, "provenance", json_get(record, "provenance"));
	return json_indented(sidecar);
}

char *screenshot_commit(const struct store *store, struct action_log *log, const cJSON *record,
    const char *label, cJSON *entry, struct pending pending)
{
	/* From the log, not the folder: deleting a picture must not free its number. */
	int64_t number = json_integer(last_stored(log), "number",
			     json_integer(record, "first_screenshot", 1) - 1) +
	    1;
	char *name = format("%04" PRId64 "-%s", number, label);
	cJSON *stored = json_set(entry, "screenshot", json_object());
	int64_t retention = retention_of(record);

	json_set_string(stored, "expires_at", retention < 0 ? NULL : clock_utc_in(retention).text);
	json_set_bool(stored, "stored", retention != 0);
	if (retention > 0)
		retention_schedule(store, json_string(stored, "expires_at"));
	char *sidecar = sidecar_text(log, record, name, label, entry);

	if (!begin_writing(pending.sidecar, sidecar, strlen(sidecar)) ||
	    !finish_writing(pending.sidecar))
		fail_to_write(store, "sidecar");
	if (pending.picture >= 0 && !finish_writing(pending.picture))
		fail_to_write(store, "picture");
	json_set_integer(stored, "number", number);
	json_set_string(stored, "name", name);
	json_set_string(stored, "sidecar_sha256", digest_bytes(sidecar, strlen(sidecar)).text);
	free(sidecar);
	action_log_append(log, entry);
	publish(store, name);
	return format(SESSION_SCREENSHOTS "/%s", name);
}
