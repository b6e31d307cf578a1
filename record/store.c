#include "record/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/base/user.h"
#include "lib/session/trace-line.h"

enum { LOCK_PATIENCE_MS = 60000, RESERVE_PART_BYTES = 128 << 10 };

/* Two, since closing makes two files at once, and a disk can run out of those too. */
#define RESERVE_PARTS WORDS(SESSION_RESERVE "1", SESSION_RESERVE "2")

struct store store_open(const char *path)
{
	struct store store = { path, .folder = session_folder_open(path) };

	if (store.folder < 0)
		die(EXIT_REFUSED, "no-session", "there is no session at %s", path);
	return store;
}

/* Either will do, so that the loss of one is reported as that. */
static bool is_bag(const struct store *store)
{
	return faccessat(store->folder, BAG_DECLARATION, F_OK, 0) == 0 ||
	    faccessat(store->folder, BAG_TAG_MANIFEST, F_OK, 0) == 0;
}

struct store store_find_copy(const char *path)
{
	struct store store = { path, .folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) };

	if (store.folder < 0)
		die(EXIT_REFUSED, "no-session", "there is no session at %s: %s", path,
		    strerror(errno));
	/* A copy may have left the hidden marker behind, and nothing is changed or deleted here. */
	if (!session_folder_is_marked(store.folder) &&
	    faccessat(store.folder, SESSION_RUNS, F_OK, 0) < 0 && !is_bag(&store))
		die(EXIT_REFUSED, "not-a-session", "%s is not a session directory or a bag", path);
	return store;
}

bool store_enter_bag(struct store *store)
{
	if (!is_bag(store))
		return false;
	*store = (struct store){ format("%s/" BAG_PAYLOAD, store->path),
		.folder = open_folder(store->folder, BAG_PAYLOAD) };
	if (store->folder < 0)
		die(EXIT_REFUSED, "verification-failed", "%s is missing, or is not a folder",
		    store->path);
	return true;
}

struct store store_open_copy(const char *path, bool catching_up)
{
	struct store store = store_find_copy(path);
	struct stat status;

	store.observed = catching_up && trace_ask_once(store.folder, TRACE_STORE).observed;
	/* Without its capabilities, root could not read another user's. */
	if (geteuid() == 0 && fstat(store.folder, &status) == 0 && status.st_uid != 0)
		become_user_for_files(format("%u:%u", status.st_uid, status.st_gid));
	confine(&(struct confinement){ CALLS_READ, .folder = store.folder });
	return store;
}

void store_confine(const struct store *store, unsigned int calls)
{
	confine(&(struct confinement){
	    CALLS_READ | CALLS_WRITE | CALLS_RENAME | calls, .folder = store->folder });
}

void store_lock(const struct store *store, int operation)
{
	if (!lock_by(store->folder, operation, clock_now() + LOCK_PATIENCE_MS))
		die_system("cannot lock %s", store->path);
}

void store_unlock(const struct store *store)
{
	flock(store->folder, LOCK_UN);
}

int store_open_lock(const struct store *store, const char *name)
{
	int lock = session_folder_lock_file(store->folder, name);

	if (lock < 0)
		die_system("cannot lock %s/" SESSION_LOCKS "/%s", store->path, name);
	return lock;
}

int store_take(const struct store *store, const char *name, int operation, int64_t deadline)
{
	int lock = store_open_lock(store, name);

	if (lock_by(lock, operation, deadline))
		return lock;
	if (errno != ETIMEDOUT)
		die_system("cannot lock %s/" SESSION_LOCKS "/%s", store->path, name);
	close(lock);
	return -1;
}

int store_subfolder(const struct store *store, const char *name)
{
	int folder = open_folder(store->folder, name);

	if (folder < 0 && errno == ENOENT && mkdirat(store->folder, name, 0700) == 0)
		folder = open_folder(store->folder, name);
	if (folder < 0)
		die_system("cannot open %s/%s", store->path, name);
	return folder;
}

char *run_record_name(int64_t generation)
{
	return format(SESSION_RUNS "/%s.json", generation_name(generation));
}

char *action_log_name(int64_t generation)
{
	return format(SESSION_ACTIONS "/%s.jsonl", generation_name(generation));
}

char *log_folder_name(int64_t generation)
{
	return format(SESSION_LOGS "/%s", generation_name(generation));
}

int64_t store_newest(const struct store *store)
{
	struct list names = { 0 };
	int64_t newest = 0;

	if (!list_folder(store->folder, SESSION_RUNS, &names) && errno != ENOENT)
		die_system("cannot list %s/" SESSION_RUNS, store->path);
	for (size_t i = 0; i < names.count; i++) {
		const char *dash = strchr(names.items[i], '-');
		int64_t generation = dash ? strtoll(dash + 1, NULL, 10) : 0;

		if (generation > newest && generation < 1000000 &&
		    text_equal(names.items[i], path_name(run_record_name(generation))))
			newest = generation;
	}
	return newest;
}

cJSON *store_load(const struct store *store, int64_t generation)
{
	cJSON *record = json_read_file(store->folder, run_record_name(generation));

	if (json_integer(record, "schema", 0) > RECORD_SCHEMA)
		die(EXIT_REFUSED, "newer-schema",
		    "%s was written by a newer xwitness; upgrade to open it",
		    run_record_name(generation));
	return record;
}

cJSON *store_load_whole(const struct store *store, int64_t generation)
{
	cJSON *record = store_load(store, generation);
	cJSON *apart = json_read_file(
	    store->folder, format("afterwords/%s.json", generation_name(generation)));

	/* No chain covers that file, so it counts only beside a record of the release that made it.
	 */
	if (record && apart && !json_get(record, SCRIPT_ENDING) &&
	    text_equal(json_string(json_get(record, "provenance"), "version"), "0.1.0"))
		json_set(record, SCRIPT_ENDING, apart);
	return record;
}

cJSON *store_current(const struct store *store)
{
	int64_t generation = store_newest(store);
	cJSON *record = generation ? store_load(store, generation) : NULL;

	if (!generation)
		die(EXIT_REFUSED, "not-running", "%s has never been started", store->path);
	if (json_integer(record, "generation", 0) != generation)
		die(EXIT_REFUSED, "damaged-record", "%s/%s is damaged; see xwitness verify",
		    store->path, run_record_name(generation));
	return record;
}

/* Freeing the files that a save replaces takes as long as a sync, so it is put off until our end.
 */
static void hold_old_files(int runs, const char *original, int folder)
{
	static int held[] = { -1, -1 };

	for (size_t i = 0; i < LENGTH(held); i++)
		close(held[i]);
	held[0] = open_regular(runs, original);
	held[1] = open_regular(folder, SESSION_RECORD);
}

void store_save(const struct store *store, const cJSON *record)
{
	char *text = json_indented(record);
	const char *name = run_record_name(json_integer(record, "generation", 0));
	int runs = store_subfolder(store, SESSION_RUNS);

	hold_old_files(runs, path_name(name), store->folder);
	int original = write_ahead(
	    runs, REPLACEMENT_NAME, text, strlen(text), record_has_ended(record) ? 0400 : 0600);
	int copy = original < 0 ?
	    -1 :
	    write_ahead(store->folder, REPLACEMENT_NAME, text, strlen(text), 0600);

	/* The original goes first: a copy that lags behind it is mended by the next save. */
	if (!finish_writing(copy) || !finish_writing(original) ||
	    renameat(runs, REPLACEMENT_NAME, runs, path_name(name)) < 0 ||
	    renameat(store->folder, REPLACEMENT_NAME, store->folder, SESSION_RECORD) < 0 ||
	    fsync(runs) < 0 || fsync(store->folder) < 0) {
		int cause = errno;

		unlinkat(runs, REPLACEMENT_NAME, 0);
		unlinkat(store->folder, REPLACEMENT_NAME, 0);
		errno = cause;
		die_system("cannot write the run record in %s", store->path);
	}
	close(runs);
	free(text);
}

void store_make_reserve(const struct store *store)
{
	for (const char *const *name = RESERVE_PARTS; *name; name++) {
		int file = create_file(store->folder, *name, 0600);
		int cause = file < 0 ? errno : posix_fallocate(file, 0, RESERVE_PART_BYTES);

		if (cause) {
			store_use_reserve(store);
			errno = cause;
			die_system("cannot keep room for the closing records in %s", store->path);
		}
		close(file);
	}
}

void store_use_reserve(const struct store *store)
{
	for (const char *const *name = RESERVE_PARTS; *name; name++)
		unlinkat(store->folder, *name, 0);
}
