#include "record/trace/keeping.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/session/trace-files.h"
#include "lib/session/trace-line.h"

static struct action_log open_index(const struct store *store, int64_t generation, int flags)
{
	return (struct action_log){ openat(store->folder, trace_index_name(generation),
					flags | O_NOFOLLOW | O_CLOEXEC, 0600),
		.generation = generation };
}

struct action_log trace_index_create(const struct store *store, int64_t generation)
{
	close(store_subfolder(store, SESSION_TRACE));
	int folder = store_subfolder(store, trace_folder_name(generation));
	struct action_log index = open_index(store, generation, O_RDWR | O_APPEND | O_CREAT);

	if (index.descriptor < 0 || fsync(folder) < 0)
		die_system("cannot make the trace's index in %s", store->path);
	close(folder);
	return index;
}

static void cut_reel(const struct store *store, const char *name, off_t size)
{
	int reel = openat(store->folder, name, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	if (reel >= 0 && fstat(reel, &status) == 0 && status.st_size > size &&
	    (ftruncate(reel, size) < 0 || fdatasync(reel) < 0))
		die_system("cannot drop the torn end of %s", name);
	if (reel >= 0)
		close(reel);
}

struct trace_extent trace_recover(const struct store *store, int64_t generation)
{
	FILE *index = trace_index_open(store->folder, generation);
	struct trace_extent extent = { 0 };
	int64_t end = 0;

	for (cJSON *line; (line = trace_index_next(index)); cJSON_Delete(line)) {
		if (!trace_line_is(line, "frames"))
			continue;
		extent.last_reel = json_integer(line, "reel", 0);
		extent.bytes += json_integer(line, "bytes", 0);
		end = json_integer(line, "offset", 0) + json_integer(line, "bytes", 0);
	}
	if (!index)
		return extent;
	extent.bytes += ftell(index);
	fclose(index);
	if (extent.last_reel)
		cut_reel(store, trace_reel_name(generation, extent.last_reel), end);
	unlinkat(store->folder, trace_reel_name(generation, extent.last_reel + 1), 0);
	return extent;
}

cJSON *trace_seal(const struct store *store, int64_t generation)
{
	struct action_log index = open_index(store, generation, O_RDWR | O_APPEND);

	for (enum follower_name follower = 0; follower < FOLLOWERS; follower++)
		unlinkat(store->folder, trace_socket_name(follower), 0);
	/* An end that was itself cut short has sealed it already. */
	if (index.descriptor < 0 && errno == EACCES)
		index = open_index(store, generation, O_RDONLY);
	if (index.descriptor < 0)
		return NULL;
	action_log_refresh(&index);
	trace_recover(store, generation);
	action_log_seal(&index);
	close(index.descriptor);
	return action_log_position(&index);
}

/* The tombstone first: a reel beside its tombstone is only overdue, but one without is lost. */
static void expire(const struct store *store, int64_t generation, int64_t reel, const char *now)
{
	int folder = open_folder(store->folder, trace_folder_name(generation));
	cJSON *tombstone = json_object();

	json_set_integer(tombstone, "schema", RECORD_SCHEMA);
	json_set_integer(tombstone, "reel", reel);
	json_set_string(tombstone, "deleted_at", now);
	const char *text = json_indented(tombstone);

	if (!write_durably(
		store->folder, trace_tombstone_name(generation, reel), text, strlen(text), 0600) ||
	    fsync(folder) < 0 ||
	    unlinkat(store->folder, trace_reel_name(generation, reel), 0) < 0 || fsync(folder) < 0)
		die_system("cannot delete the expired %s", trace_reel_name(generation, reel));
	close(folder);
}

static int64_t prune_generation(
    const struct store *store, int64_t generation, const char *now, const char **next)
{
	FILE *index = trace_index_open(store->folder, generation);
	int64_t deleted = 0;

	for (cJSON *line; (line = trace_index_next(index)); cJSON_Delete(line)) {
		const char *expires_at = json_string(line, "expires_at");
		int64_t reel = json_integer(line, "reel", 0);

		if (!expires_at || json_integer(line, "offset", -1) != 0 ||
		    faccessat(store->folder, trace_reel_name(generation, reel), F_OK, 0) < 0)
			continue;
		if (strcmp(expires_at, now) <= 0) {
			expire(store, generation, reel, now);
			deleted++;
		} else if (!*next || strcmp(expires_at, *next) < 0) {
			*next = copy_string(expires_at);
		}
	}
	if (index)
		fclose(index);
	return deleted;
}

int64_t trace_prune(const struct store *store, const char *now, const char **next)
{
	int64_t deleted = 0;

	for (int64_t generation = store_newest(store); generation > 0; generation--)
		deleted += prune_generation(store, generation, now, next);
	return deleted;
}
