/*
 * The destination is the guest's, and may hold whatever an earlier guest left there. So nothing
 * in it is followed or written in place: a copy is made aside, checked, and renamed over it.
 */
#include "stage/stage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

static int open_source(const cJSON *file)
{
	const char *text = json_string(file, "text");

	return text ? memory_file(text, strlen(text)) : stage_open(file, json_string(file, "path"));
}

/* The copy gets its name only once it is known to be good. */
static int begin_copy(const cJSON *file, int source, const struct destination *destination)
{
	struct stat status;
	bool executable = json_true(file, "executable") ||
	    (json_string(file, "path") && fstat(source, &status) == 0 && status.st_mode & S_IXUSR);
	int copy = create_file(destination->folder, REPLACEMENT_NAME, executable ? 0700 : 0600);

	if (copy < 0 || fchown(copy, destination->user, destination->group) < 0)
		die_system(
		    "cannot make a copy of %s in %s", json_string(file, "name"), destination->path);
	return copy;
}

static void finish_copy(const char *name, int copy, const struct destination *destination)
{
	if (close(copy) == 0 &&
	    renameat(destination->folder, REPLACEMENT_NAME, destination->folder, name) == 0)
		return;
	int cause = errno;

	unlinkat(destination->folder, REPLACEMENT_NAME, 0);
	errno = cause;
	if (cause == EISDIR)
		die(EXIT_REFUSED, "bad-file", "%s/%s is a folder; remove it, or start with --fresh",
		    destination->path, name);
	die_system("cannot copy %s into %s", name, destination->path);
}

/* Unless it is what is about to be put there, or what was put there last time. */
static void set_old_aside(cJSON *file, struct digest new, const struct destination *destination)
{
	const char *name = json_string(file, "copy"),
		   *place = format("%s/%s", destination->aside, name);
	struct digest old = { "" };
	struct stat status;

	if (fstatat(destination->folder, name, &status, AT_SYMLINK_NOFOLLOW) < 0 ||
	    !S_ISREG(status.st_mode))
		return;
	digest_file(destination->folder, name, &old, &(int64_t){ 0 });
	if (text_equal(old.text, new.text) ||
	    text_equal(old.text, json_string(file, "earlier_sha256")))
		return;
	if (!path_make(destination->aside, 0700) ||
	    renameat(destination->folder, name, AT_FDCWD, place) < 0)
		die_system("cannot set the old %s aside, as %s", name, place);
	json_set_string(file, "set_aside", place);
}

/* The copy of a mutable file that an earlier guest had, or -1. */
static int open_kept(const cJSON *file, const struct destination *destination)
{
	const char *name = json_string(file, "copy");

	if (!name || !json_true(file, "mutable") || destination->folder < 0)
		return -1;
	int kept = open_regular(destination->folder, name);

	if (kept < 0 && errno != ENOENT)
		die(EXIT_REFUSED, "bad-file",
		    "%s/%s is no longer a readable, regular file; start with --fresh to replace it",
		    destination->path, name);
	return kept;
}

void stage_prepare(cJSON *file, const struct destination *destination)
{
	const char *name = json_string(file, "name"), *copy_name = json_string(file, "copy");

	if (json_get(file, "from"))
		json_set_string(file, "path", stage_unpack(file, destination));
	int source = open_source(file), kept = open_kept(file, destination), copy = -1;
	int64_t size;

	stamp_take(file, source);
	if (copy_name && kept < 0 && destination->folder >= 0)
		copy = begin_copy(file, source, destination);
	struct digest digest = stage_transfer(name, source, copy, &size);

	if (!stage_matches_pin(file, digest)) {
		if (copy >= 0)
			unlinkat(destination->folder, REPLACEMENT_NAME, 0);
		stage_mismatch(file,
		    json_string(file, "path") ? json_string(file, "path") : "generated",
		    digest.text,
		    json_get(file, "from") ?
			"it is a base copy that can be deleted, and its pin is" :
			"its pin is",
		    json_string(file, "pin"));
	}
	if (json_get(file, "pin") && !json_get(file, "from"))
		stage_keep_archive(file, source);
	else
		close(source);
	if (copy >= 0 && destination->aside)
		set_old_aside(file, digest, destination);
	if (copy >= 0)
		finish_copy(copy_name, copy, destination);
	if (json_true(file, "mutable") || json_get(file, "from"))
		json_set_string(file, "source_sha256", digest.text);
	if (kept >= 0) {
		digest = stage_transfer(name, kept, -1, &size);
		close(kept);
	}
	json_set_string(file, "sha256", digest.text);
	json_set_integer(file, "bytes", size);
	cJSON_DeleteItemFromObjectCaseSensitive(file, "text");
	cJSON_DeleteItemFromObjectCaseSensitive(file, "earlier_sha256");
}

int stage_open_prepared(const cJSON *file, const struct destination *destination)
{
	const char *copy = json_string(file, "copy");

	if (json_true(file, "staging_only") || json_true(file, "folder"))
		return -1;
	int descriptor = copy ?
	    open_regular(destination->folder, copy) :
	    stage_open(
		file, json_string(file, json_get(file, "launch_path") ? "launch_path" : "path"));

	if (descriptor < 0)
		die(EXIT_REFUSED, "digest-mismatch",
		    "the copy %s is no longer a readable, regular file; nothing was started", copy);
	return descriptor;
}

void stage_check(cJSON *file, int descriptor)
{
	const char *copy = json_string(file, "copy"), *prepared = json_string(file, "sha256");
	int64_t size;

	if (descriptor < 0)
		return;
	cJSON_DeleteItemFromObjectCaseSensitive(file, "launch_path");
	if (stamp_confirm(file, descriptor))
		return;
	struct digest digest = stage_transfer(json_string(file, "name"), descriptor, -1, &size);

	if (!text_equal(digest.text, prepared))
		stage_mismatch(file,
		    copy ? copy : json_string(file, json_get(file, "path") ? "path" : "name"),
		    digest.text, "when it was staged it had", prepared);
}

/* Both are null where the file can no longer be read: the guest may have done anything to it. */
static void compare(
    cJSON *review, const char *key, const char *changed_key, int file, const char *before)
{
	struct digest digest;
	int64_t size;
	bool readable = file >= 0 && digest_descriptor(file, &digest, &size);

	json_set_string(review, key, readable ? digest.text : NULL);
	json_set(review, changed_key, json_text(NULL));
	if (readable)
		json_set_bool(review, changed_key, !text_equal(digest.text, before));
}

cJSON *stage_review(const cJSON *file, int copy, int source)
{
	cJSON *review = json_object();

	json_set_string(review, "start_sha256", json_string(file, "sha256"));
	compare(review, "end_sha256", "changed", copy, json_string(file, "sha256"));
	compare(review, "source_end_sha256", "source_changed", source,
	    json_string(file, "source_sha256"));
	return review;
}
