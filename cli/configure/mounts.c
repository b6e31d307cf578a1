/* The host's paths that the guest is to see, and those that it must not. */
#include "cli/configure/configure.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/session.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/trees.h"

static bool overlap(const char *left, const char *right)
{
	return path_within(left, right) || path_within(right, left);
}

void refuse_if_revealing(const char *path, const char *root)
{
	if (overlap(path, root))
		die(EXIT_USAGE, "bad-mount",
		    "the guest would see the records in %s through %s; give a narrower path, or "
		    "set XWITNESS_ROOT to a folder outside it",
		    root, path);
}

void refuse_if_reserved(const char *path)
{
	if (is_reserved(path))
		die(EXIT_USAGE, "bad-mount",
		    "%s cannot be given to the guest, which has one of its own", path);
}

/* A guest that could rewrite the programs that record it could write its own evidence. */
const char *reason_to_protect(const char *path)
{
	for (const char *const *folder = WORDS(BIN_FOLDER, LIBEXEC_FOLDER); *folder; folder++)
		if (overlap(path, path_installed(*folder)))
			return format("through %s the guest could change xwitness itself, in %s",
			    path, path_installed(*folder));
	for (const char *const *tree = system_trees; *tree; tree++)
		if (overlap(path, *tree) && !in_source_tree(path))
			return format("%s is part of the system, which stays read-only", path);
	return NULL;
}

/* By the mode alone, so as to say at once what the guest would find out obscurely. */
static void refuse_if_unwritable(const char *path, const char *owner)
{
	struct stat status;
	uid_t user;
	gid_t group;

	require_owner("the user", owner, &user, &group);
	if (stat(path, &status) == 0 &&
	    !(status.st_mode &
		(status.st_uid == user	       ? S_IWUSR :
			status.st_gid == group ? S_IWGRP :
						 S_IWOTH)))
		die(EXIT_USAGE, "bad-mount",
		    "the guest runs as user %u, who cannot write %s; add %s", user, path,
		    status.st_uid ? format("--user %u:%u", status.st_uid, status.st_gid) :
				    "--keep-root");
}

static struct list checked_paths(struct list paths)
{
	for (size_t i = 0; i < paths.count; i++) {
		paths.items[i] = resolve_path("the path", paths.items[i]);
		refuse_if_reserved(paths.items[i]);
		refuse_if_revealing(paths.items[i], state_root(true));
	}
	return paths;
}

/* run keeps the caller's working directory, where the guest can see it. */
static void set_directory(struct configuration *configuration, struct list shown)
{
	const char *here = configuration->foreground ? realpath(".", NULL) : NULL;

	configuration->directory = GUEST_RUNTIME;
	for (size_t i = 0; here && i < shown.count; i++)
		if (path_within(here, shown.items[i]))
			configuration->directory = here;
}

void configure_mounts(
    struct configuration *configuration, const struct arguments *arguments, const char *base)
{
	for (const char *const *tree = system_trees; *tree; tree++)
		refuse_if_revealing(*tree, state_root(true));
	struct list shown =
	    checked_paths(gather_paths(configuration->read_only, base, arguments, "--ro"));
	struct list writable = checked_paths(option_values(arguments, "--rw"));
	bool shares = configuration->shares_caller;

	configuration->keep_root = option_given(arguments, "--keep-root") && configuration->user;
	if (shares)
		share_folder(configuration, arguments, &shown, &writable);
	option_needs(arguments, WORDS("--keep-root"),
	    (writable.count || shares) && !configuration->network,
	    "--rw, and a profile without a network");
	list_sort(&shown);
	list_sort(&writable);
	for (size_t i = 0; i < writable.count; i++) {
		const char *path = writable.items[i];

		if (reason_to_protect(path))
			die(EXIT_USAGE, "bad-mount", "%s; give a narrower path, or --ro",
			    reason_to_protect(path));
		if (list_sorted_contains(&shown, path))
			die_usage("%s is given as both read-only and writable", path);
		if (configuration->user && !configuration->keep_root)
			refuse_if_unwritable(path, configuration->user);
	}
	configuration->read_only = shown;
	configuration->read_write = writable;
	list_extend(&shown, writable.items);
	set_directory(configuration, shown);
}
