#include "lib/session/session-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

static const char marker_text[] = "This folder belongs to xwitness, which may delete it.\n";

bool session_folder_is_marked(int folder)
{
	struct buffer text = { 0 };
	bool marked = read_file(folder, SESSION_MARKER, sizeof(marker_text), &text) &&
	    text_equal(text.data, marker_text);

	release(text.data);
	return marked;
}

int session_folder_open(const char *path)
{
	int folder = open_folder(AT_FDCWD, path);
	struct stat status;

	if (folder < 0 && errno == ENOENT)
		return -1;
	if (folder < 0 && errno != ENOTDIR && errno != ELOOP)
		die_system("cannot open %s", path);
	if (folder < 0 || !session_folder_is_marked(folder))
		die(EXIT_REFUSED, "not-a-session",
		    "%s was not made by xwitness and is left alone; choose another session name",
		    path);
	if (fstat(folder, &status) < 0 || status.st_uid != geteuid())
		die(EXIT_REFUSED, "not-a-session", "%s belongs to another user; run as that user",
		    path);
	return folder;
}

int session_folder_create(const char *path)
{
	int folder = session_folder_open(path);

	if (folder >= 0)
		return folder;
	char *parent_path = path_parent(path), *draft = format("%s/.new-XXXXXX", parent_path);
	int parent = open(parent_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (parent < 0 || !mkdtemp(draft) || (folder = open_folder(AT_FDCWD, draft)) < 0)
		die_system("cannot make a session in %s", parent_path);
	if (replace_file(folder, SESSION_MARKER, marker_text, strlen(marker_text), 0400) &&
	    renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) == 0 &&
	    fsync(parent) == 0) {
		close(parent);
		return folder;
	}
	int cause = errno;

	unlinkat(folder, SESSION_MARKER, 0);
	rmdir(draft);
	close(folder);
	close(parent);
	/* Another start may have got there first. */
	if (cause == EEXIST && (folder = session_folder_open(path)) >= 0)
		return folder;
	errno = cause;
	die_system("cannot make %s", path);
}

int session_folder_lock_file(int folder, const char *name)
{
	if (mkdirat(folder, SESSION_LOCKS, 0700) < 0 && errno != EEXIST)
		return -1;
	return openat(folder, format(SESSION_LOCKS "/%s", name),
	    O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
}

bool session_folder_is_full(int folder)
{
	enum { ENOUGH_BYTES = 1 << 20, ENOUGH_FILES = 32 };
	struct statvfs disk;

	if (fstatvfs(folder, &disk) < 0)
		return false;
	return (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize < ENOUGH_BYTES ||
	    (disk.f_files && disk.f_favail < ENOUGH_FILES);
}

/* NULL if there is none. */
static cJSON *read_record(int folder, bool *usable)
{
	struct buffer text = { 0 };
	bool present = read_file(folder, SESSION_RECORD, RECORD_LIMIT, &text);

	if (!present && errno != ENOENT)
		die_system("cannot read " SESSION_RECORD);
	cJSON *record = present ? json_parse_object(text.data, text.length) : NULL;

	*usable = !present ||
	    (json_integer(record, "schema", 0) == RECORD_SCHEMA &&
		json_integer(record, "generation", 0) > 0 && json_string(record, "status"));
	release(text.data);
	return record;
}

bool session_folder_is_readable(int folder)
{
	bool usable;

	cJSON_Delete(read_record(folder, &usable));
	return usable;
}

cJSON *session_folder_record(int folder)
{
	bool usable;
	cJSON *record = read_record(folder, &usable);

	if (json_integer(record, "schema", 0) > RECORD_SCHEMA)
		die(EXIT_REFUSED, "newer-schema",
		    "this session was written by a newer xwitness; upgrade to open it");
	if (!usable)
		die(EXIT_REFUSED, "damaged-record",
		    SESSION_RECORD " is damaged; restore it from the newest file in " SESSION_RUNS
				   "/");
	return record;
}

char *session_folder_next_expiry(int folder)
{
	struct buffer text = { 0 };

	return read_file(folder, SESSION_NEXT_EXPIRY, sizeof(struct timestamp), &text) ? text.data :
											 NULL;
}

bool session_folder_prune_is_due(int folder)
{
	const char *next = session_folder_next_expiry(folder);

	return next && strcmp(next, clock_utc().text) <= 0;
}

cJSON *session_folder_controls(int folder, int64_t generation)
{
	cJSON *controls = json_read_file(folder, SESSION_CONTROLS);

	if (json_integer(controls, "generation", 0) == generation)
		return controls;
	/* It is replaced atomically, so this is damage, and must not lift a pause. */
	if (!controls && faccessat(folder, SESSION_CONTROLS, F_OK, 0) == 0)
		die(EXIT_REFUSED, "damaged-record",
		    SESSION_CONTROLS " is damaged; delete it, and start the session again");
	controls = json_object();
	json_set_integer(controls, "schema", RECORD_SCHEMA);
	json_set_integer(controls, "generation", generation);
	json_set(controls, "held", json_array());
	json_set_bool(controls, "paused", false);
	return controls;
}

cJSON *controls_takeover_refusal(const cJSON *controls)
{
	if (!cJSON_IsObject(json_get(controls, "takeover")))
		return NULL;
	return json_error("taken-over",
	    "a person has control of the session, until its operator runs xwitness handback");
}

bool record_has_ended(const cJSON *record)
{
	return json_string(record, "ended_at") != NULL;
}

char *generation_name(int64_t generation)
{
	return format("generation-%04" PRId64, generation);
}
