#include "record/retention.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "record/trace/keeping.h"

int64_t retention_of(const cJSON *record)
{
	return configuration_of(record)->retention_ms;
}

static void set_next(const struct store *store, const char *time)
{
	if (time ? !replace_file(store->folder, SESSION_NEXT_EXPIRY, time, strlen(time), 0600) :
		   unlinkat(store->folder, SESSION_NEXT_EXPIRY, 0) < 0 && errno != ENOENT)
		die_system("cannot write in %s", store->path);
}

/* Times in our one format sort as their texts do. */
void retention_schedule(const struct store *store, const char *expires_at)
{
	const char *next = session_folder_next_expiry(store->folder);

	if (!next || strcmp(expires_at, next) < 0)
		set_next(store, expires_at);
}

/* The tombstone first: a picture beside its tombstone is only overdue, but one without is lost. */
static void expire(int folder, const char *name, const cJSON *sidecar, const char *now)
{
	cJSON *tombstone = json_object();

	json_merge(tombstone, sidecar, WORDS("schema", "file", "bytes", "png_sha256"));
	json_set_string(tombstone, "deleted_at", now);
	const char *text = json_indented(tombstone);

	if (!write_durably(folder, format("%s" TOMBSTONE, name), text, strlen(text), 0600) ||
	    fsync(folder) < 0 || unlinkat(folder, format("%s.png", name), 0) < 0 ||
	    fsync(folder) < 0)
		die_system("cannot delete the expired picture %s", name);
}

int64_t retention_prune(const struct store *store)
{
	int folder = store_subfolder(store, SESSION_SCREENSHOTS);
	struct timestamp now = clock_utc();
	struct list files = { 0 };
	const char *next = NULL;
	int64_t deleted = 0;

	if (!list_folder(folder, ".", &files))
		die_system("cannot list %s/" SESSION_SCREENSHOTS, store->path);
	for (size_t i = 0; i < files.count; i++) {
		const char *dot = strrchr(files.items[i], '.');

		if (*files.items[i] == '.' || !text_equal(dot, ".png"))
			continue;
		const char *name = format("%.*s", (int)(dot - files.items[i]), files.items[i]);
		cJSON *sidecar = json_read_file(folder, format("%s.json", name));
		const char *expires_at = json_string(sidecar, "expires_at");

		if (expires_at && strcmp(expires_at, now.text) <= 0) {
			expire(folder, name, sidecar, now.text);
			deleted++;
		} else if (expires_at && (!next || strcmp(expires_at, next) < 0)) {
			next = copy_string(expires_at);
		}
		cJSON_Delete(sidecar);
	}
	close(folder);
	deleted += trace_prune(store, now.text, &next);
	set_next(store, next);
	return deleted;
}
