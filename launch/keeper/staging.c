/* Having stage-verify ready the guest's runtime folder. */
#include "launch/keeper/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/session/records.h"
#include "lib/session/session-folder.h"

#define FRESH_RUNTIME ".fresh-runtime"
/* Beside the sessions, which share it. No session's name begins with a dot. */
#define BASE_FOLDER ".base"

enum { REVIEW_MS = 8000 };

/* Archives come before their members. */
static void add_inputs(cJSON *files, const cJSON *inputs, bool members)
{
	json_each (input, inputs) {
		if (members != (json_get(input, "from") != NULL))
			continue;
		cJSON *file =
		    manifest_add_file(files, "input", input->string, json_string(input, "path"));

		json_merge(file, input, WORDS("copy", "mutable", "executable", "from", "member"));
		json_set_string(file, "pin", json_string(input, "sha256"));
		if (!json_get(input, "copy"))
			json_set_bool(file, "staging_only", true);
	}
}

static void add_copies(cJSON *files, const char *role, const cJSON *paths)
{
	json_each (path, paths) {
		cJSON *file = manifest_add_file(files, role, path->string, path->valuestring);
		struct stat status;

		json_set_string(file, "copy", path->string);
		if (stat(path->valuestring, &status) == 0 && S_ISDIR(status.st_mode))
			json_set_bool(file, "folder", true);
	}
}

/* Before any other copy, which then takes the place of what this has under its name. */
static void add_from(cJSON *files, const cJSON *from)
{
	if (from)
		json_set_bool(manifest_add_file(files, "from", json_string(from, "session"),
				  format("%s/" SESSION_RUNTIME, json_string(from, "path"))),
		    "folder", true);
}

static void add_guest_files(cJSON *files, const struct configuration *configuration)
{
	add_from(files, configuration->from);
	add_inputs(files, configuration->inputs, false);
	add_inputs(files, configuration->inputs, true);
	add_copies(files, "put", configuration->put);
	add_copies(files, "preload", configuration->preload);
	json_each (text, configuration->files) {
		cJSON *file = manifest_add_file(files, "generated", text->string, NULL);

		json_set_string(file, "copy", text->string);
		json_set_string(file, "text", text->valuestring);
	}
}

static void make_runtime(const char *path, const char *owner)
{
	uid_t user = (uid_t)-1;
	gid_t group = (gid_t)-1;

	if (owner)
		require_owner("the user", owner, &user, &group);
	/* An earlier guest may have locked itself out. It cannot have replaced the folder. */
	if ((mkdir(path, 0700) < 0 && errno != EEXIST) || chmod(path, 0700) < 0)
		die_system("cannot make %s", path);
	if (lchown(path, user, group) < 0)
		die_system("cannot give %s to user %s (see --user)", path, owner);
}

static cJSON *prepare(struct keeper *keeper, const char *into)
{
	const char *user = keeper->configuration->user;
	const char *owner = keeper->configuration->keep_root ? "0:0" : user;
	cJSON *manifest = json_object(), *files = json_set(manifest, "files", json_array());
	struct list words = { 0 };

	add_guest_files(files, keeper->configuration);
	json_each (file, files)
		if (json_string(file, "copy"))
			json_set_string(file, "earlier_sha256",
			    aside_earlier_digest(keeper, json_string(file, "copy")));
	make_runtime(into, owner);
	/* Most sessions have nothing to copy, but an interrupted start may have left half a copy.
	 */
	if (!json_first(files)) {
		remove_tree(format("%s/" REPLACEMENT_NAME, into));
		return manifest;
	}
	LIST_ADD(&words, path_installed(BIN_FOLDER "/stage-verify"), "prepare", "--progress-fd",
	    "3", "--into", into, "--base", format("%s/" BASE_FOLDER, path_parent(keeper->path)));
	/* What is copied from another session is safe there. */
	if (!keeper->configuration->from)
		LIST_ADD(&words, "--set-aside", aside_folder(keeper));
	list_add_option(&words, "--owner", owner);
	/* What an archive is unpacked under. */
	LIST_ADD(&words, "-", path_installed(LIBEXEC_FOLDER "/session-ns"), "--bind",
	    path_installed(LIBEXEC_FOLDER "/sandbox"), "/tmp/sandbox", "/tmp/sandbox");
	list_add_option(&words, "--user", user);
	struct command command = { .words = words.items };

	command_pass(&command, STDERR_FILENO, 3);
	/* It takes as long as the files are large. A stop interrupts it. */
	return keeper_run(keeper, &command, manifest, NO_DEADLINE);
}

/* So that nobody starts or deletes it while it is copied. Returns the lock, or -1 after a failure.
 */
static int hold_source(struct keeper *keeper)
{
	const cJSON *from = keeper->configuration->from;
	int folder = open_folder(AT_FDCWD, json_string(from, "path"));
	int lock = folder < 0 ? -1 : session_folder_lock_file(folder, TREE_LOCK);
	bool held = lock >= 0 && lock_by(lock, LOCK_SH, clock_now() + TEARDOWN_MS) &&
	    json_integer(json_read_file(folder, SESSION_RECORD), "generation", 0) ==
		json_integer(from, "generation", -1);

	close(folder);
	if (held)
		return lock;
	close(lock);
	keeper_fail(keeper, "busy",
	    format("session \"%s\" was started again, or deleted, before it could be copied",
		json_string(from, "session")));
	return -1;
}

static cJSON *prepare_fresh(struct keeper *keeper, const char *into)
{
	if (!keeper->configuration->from)
		return prepare(keeper, into);
	int lock = hold_source(keeper);
	cJSON *prepared = lock < 0 ? NULL : prepare(keeper, into);

	close(lock);
	return prepared;
}

static cJSON *prepare_runtime(struct keeper *keeper)
{
	const char *runtime = format("%s/" SESSION_RUNTIME, keeper->path);
	const char *fresh = format("%s/" FRESH_RUNTIME, keeper->path);

	remove_tree(fresh);
	if (!keeper->configuration->fresh)
		return prepare(keeper, runtime);
	/* The old runtime goes only once there is a good one to take its place. */
	cJSON *prepared = prepare_fresh(keeper, fresh);
	bool has_old = access(runtime, F_OK) == 0;

	if (prepared && has_old && keeper->keeps_old_runtime) {
		aside_keep_runtime(keeper, runtime);
		has_old = false;
	}
	if (prepared &&
	    renameat2(AT_FDCWD, fresh, AT_FDCWD, runtime, has_old ? RENAME_EXCHANGE : 0) < 0)
		die_system("cannot replace %s", runtime);
	remove_tree(fresh);
	return prepared;
}

bool keeper_stage(struct keeper *keeper)
{
	keeper->prepared = prepare_runtime(keeper);
	aside_note_files(keeper);
	return keeper->prepared != NULL;
}

cJSON *keeper_review(struct keeper *keeper)
{
	struct command command = { .words = WORDS(path_installed(BIN_FOLDER "/stage-verify"),
				       "review", "--into",
				       format("%s/" SESSION_RUNTIME, keeper->path), "-") };

	json_each (file, json_get(keeper->prepared, "files"))
		if (json_true(file, "mutable"))
			return json_copy(keeper_run_last(
			    keeper, &command, keeper->prepared, clock_now() + REVIEW_MS));
	return NULL;
}
