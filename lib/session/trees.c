#include "lib/session/trees.h"

#include <stddef.h>

#include "lib/base/path.h"
#include "lib/base/text.h"

const char *const system_trees[] = { "/usr", "/bin", "/sbin", "/lib", "/lib64", "/gnu/store",
	"/nix/store", NULL };

bool in_system_tree(const char *path)
{
	for (const char *const *tree = system_trees; *tree; tree++)
		if (path_within(path, *tree))
			return true;
	return false;
}

bool is_reserved(const char *path)
{
	for (const char *const *tree = WORDS("/proc", "/dev", "/session", "/tmp/.X11-unix"); *tree;
	     tree++)
		if (path_within(path, *tree))
			return true;
	return text_is_among(path, WORDS("/", "/tmp", "/etc"));
}

bool in_source_tree(const char *path)
{
	return text_starts_with(path, "/usr/src/") || text_starts_with(path, "/usr/local/src/");
}
