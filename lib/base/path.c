#include "lib/base/path.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/memory.h"
#include "lib/base/text.h"

const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

char *path_parent(const char *path)
{
	char *scratch = copy_string(path), *parent = copy_string(dirname(scratch));

	release(scratch);
	return parent;
}

char *path_installed(const char *relative)
{
	static const char *prefix;

	if (!prefix) {
		char self[4096] = "";

		if (readlink("/proc/self/exe", self, sizeof(self) - 1) < 0)
			die_system("cannot find this program through /proc/self/exe");
		struct arena *current = arena_use(NULL);
		char *folder = path_parent(self), *above = path_parent(folder);

		prefix = path_parent(text_equal(path_name(folder), BIN_FOLDER) ? folder : above);
		release(folder);
		release(above);
		arena_use(current);
	}
	return format("%s/%s", text_equal(prefix, "/") ? "" : prefix, relative);
}

char *path_search(const char *name, const char *search)
{
	for (; *search; search += strspn(search, ":")) {
		int length = (int)strcspn(search, ":");
		char *candidate = format("%.*s/%s", length, search, name);
		struct stat status;

		if (length && stat(candidate, &status) == 0 && S_ISREG(status.st_mode) &&
		    access(candidate, X_OK) == 0)
			return candidate;
		release(candidate);
		search += length;
	}
	errno = ENOENT;
	return NULL;
}

bool path_within(const char *path, const char *tree)
{
	size_t length = text_equal(tree, "/") ? 0 : strlen(tree);

	return strncmp(path, tree, length) == 0 && (path[length] == '\0' || path[length] == '/');
}

const char *path_of_caller(void)
{
	const char *search = getenv("PATH");

	return search && *search ? search : "/usr/local/bin:/usr/bin:/bin";
}

char *path_of_user(const char *variable, const char *usual, const char *name)
{
	const char *folder = getenv(variable), *home = getenv("HOME");

	if (folder && *folder == '/')
		return format("%s/%s", folder, name);
	return home && *home ? format("%s/%s/%s", home, usual, name) : NULL;
}

bool path_make(const char *path, mode_t mode)
{
	if (mkdir(path, mode) == 0 || errno == EEXIST)
		return true;
	return errno == ENOENT && path_make(path_parent(path), mode) &&
	    (mkdir(path, mode) == 0 || errno == EEXIST);
}

const char *path_absolute(const char *path)
{
	return *path == '/' || text_equal(path, "-") ?
	    path :
	    format("%s/%s", get_current_dir_name(), path);
}

bool path_within_any(const char *path, const struct list *trees)
{
	for (size_t i = 0; i < trees->count; i++)
		if (path_within(path, trees->items[i]))
			return true;
	return false;
}

char *path_tidy(const char *path)
{
	struct list parts = { 0 };

	for (char *rest = copy_string(path), *part; (part = strsep(&rest, "/"));)
		if (text_equal(part, ".."))
			parts.count -= parts.count > 0;
		else if (*part && !text_equal(part, "."))
			list_add(&parts, part);
	return format("/%s", list_join(&parts, "/"));
}

const char *path_own_name(const char *path)
{
	return path_name(
	    path_tidy(*path == '/' ? path : format("%s/%s", path_absolute("."), path)));
}
