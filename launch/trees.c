#include "launch/trees.h"

#include <stddef.h>

#include "lib/path.h"

const char *const system_trees[] = { "/usr", "/bin", "/sbin", "/lib", "/lib64", "/gnu/store",
	"/nix/store", NULL };

bool in_system_tree(const char *path)
{
	for (const char *const *tree = system_trees; *tree; tree++)
		if (path_within(path, *tree))
			return true;
	return false;
}
