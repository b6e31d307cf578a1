/* Staging a whole folder. As with a file, the copy is made aside and then renamed. */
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
#include "lib/base/tree.h"
#include "lib/session/records.h"

/* False if it is no folder, or cannot be read whole. */
static bool hash_copy(int destination, const char *name, struct tree *tree)
{
	int folder = open_folder(destination, name);
	bool hashed = folder >= 0 && tree_transfer(tree, folder, -1);

	if (folder >= 0)
		close(folder);
	return hashed;
}

/* What is there is deleted only if it is what is about to be put there, or what was last time. */
static void clear_place(cJSON *file, struct digest new, const struct destination *destination)
{
	const char *name = json_string(file, "copy");
	struct tree old = { 0 };

	if (faccessat(destination->folder, name, F_OK, AT_SYMLINK_NOFOLLOW) < 0)
		return;
	if (!destination->aside ||
	    (hash_copy(destination->folder, name, &old) &&
		text_is_among(
		    old.digest.text, WORDS(new.text, json_string(file, "earlier_sha256"))))) {
		remove_tree(format("%s/%s", destination->path, name));
		return;
	}
	const char *place = format("%s/%s", destination->aside, name);

	if (!path_make(destination->aside, 0700) ||
	    renameat(destination->folder, name, AT_FDCWD, place) < 0)
		die_system("cannot set the old %s aside, as %s", name, place);
	json_set_string(file, "set_aside", place);
}

static int begin_copy(const char *draft)
{
	int copy;

	if (mkdir(draft, 0700) < 0 || (copy = open_folder(AT_FDCWD, draft)) < 0)
		die_system("cannot make %s", draft);
	return copy;
}

void stage_prepare_folder(cJSON *file, const struct destination *destination)
{
	const char *path = json_string(file, "path"), *name = json_string(file, "copy");
	const char *draft =
	    name && destination->path ? format("%s/" REPLACEMENT_NAME, destination->path) : NULL;
	struct tree tree = { destination->user, destination->group, .leaves_out_special = !name };
	int source = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (source < 0)
		die(EXIT_USAGE, "bad-file", "cannot read the folder %s: %s", path, strerror(errno));
	int copy = draft ? begin_copy(draft) : destination->folder;

	if (!tree_transfer(&tree, source, copy)) {
		if (draft)
			remove_tree(draft);
		die(EXIT_REFUSED, "bad-file", "in %s, %s; nothing was started", path, tree.problem);
	}
	close(source);
	if (draft) {
		clear_place(file, tree.digest, destination);
		if (fchown(copy, tree.user, tree.group) < 0 || close(copy) < 0 ||
		    renameat(AT_FDCWD, draft, destination->folder, name) < 0)
			die_system("cannot copy %s into %s", name, destination->path);
	}
	json_set_string(file, "sha256", tree.digest.text);
	json_set_integer(file, "bytes", tree.bytes);
	json_set_integer(file, "files", tree.files);
	json_set_integer(file, "left_out", tree.left_out);
	cJSON_DeleteItemFromObjectCaseSensitive(file, "earlier_sha256");
}

void stage_check_folder(const cJSON *file, const struct destination *destination)
{
	const char *name = json_string(file, "copy"), *prepared = json_string(file, "sha256");
	struct tree tree = { 0 };

	if (!name)
		return;
	if (!hash_copy(destination->folder, name, &tree))
		die(EXIT_REFUSED, "digest-mismatch",
		    "the copy %s is no longer a readable folder; nothing was started", name);
	if (!text_equal(tree.digest.text, prepared))
		stage_mismatch(file, name, tree.digest.text, "when it was staged it had", prepared);
}
