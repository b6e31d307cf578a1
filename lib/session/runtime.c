#include "lib/session/runtime.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/openat2.h>

#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/base/user.h"
#include "lib/session/trees.h"

enum { SEARCH_LIMIT = 20000 };

int runtime_enter(const struct arguments *arguments, bool writes)
{
	int runtime = option_descriptor(arguments, "--runtime-fd", true);
	struct stat status;

	if (fstat(runtime, &status) < 0)
		die_system("cannot look at the runtime folder");
	if (status.st_uid != geteuid())
		become_user_for_files(format("%u:%u", status.st_uid, status.st_gid));
	confine(&(struct confinement){
	    CALLS_READ | CALLS_RUNTIME | (writes ? CALLS_WRITE | CALLS_RENAME : 0),
	    .folder = runtime });
	return runtime;
}

const char *runtime_name(const char *given)
{
	const char *name =
	    text_starts_with(given, GUEST_RUNTIME "/") ? given + sizeof(GUEST_RUNTIME) : given;

	if (!*name || *name == '/' || strstr(format("/%s/", name), "/../") ||
	    name[strlen(name) - 1] == '/')
		die_usage(
		    "\"%s\" must name a file below the guest's working directory, " GUEST_RUNTIME,
		    given);
	if (text_valid_length(name, strlen(name)) != strlen(name))
		die_usage("the name \"%s\" is not valid UTF-8", name);
	return name;
}

int runtime_open(int runtime, const char *name, int flags)
{
	struct open_how how = { .flags = (unsigned int)(flags | O_NONBLOCK | O_NOCTTY | O_CLOEXEC),
		.resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS };

	return (int)syscall(SYS_openat2, runtime, name, &how, sizeof(how));
}

int runtime_open_regular(int runtime, const char *name)
{
	int file = runtime_open(runtime, name, O_RDONLY);
	struct stat status;

	if (file < 0 || (fstat(file, &status) == 0 && S_ISREG(status.st_mode)))
		return file;
	close(file);
	errno = EMEDIUMTYPE;
	return -1;
}

const char *runtime_problem(int cause)
{
	if (cause == ELOOP)
		return "is a link, or lies behind one, and links are not followed";
	if (cause == EMEDIUMTYPE || cause == ENXIO)
		return "is not a regular file";
	return cause == ENOENT ? "does not exist" : format("cannot be opened: %s", strerror(cause));
}

/* Breadth first, and only so far: the guest decides how much there is. */
char *runtime_absence(int runtime, const char *name, int cause)
{
	struct list folders = { 0 };
	char *found = NULL;

	list_add(&folders, copy_string("."));
	for (size_t i = 0, looked = 0; cause == ENOENT && i < folders.count && !found; i++) {
		DIR *entries =
		    fdopendir(runtime_open(runtime, folders.items[i], O_RDONLY | O_DIRECTORY));

		for (const struct dirent *entry;
		     entries && !found && looked++ < SEARCH_LIMIT && (entry = readdir(entries));) {
			char *path = format("%s/%s", folders.items[i], entry->d_name);

			if (entry->d_type == DT_DIR &&
			    !text_is_among(entry->d_name, WORDS(".", "..")))
				list_add(&folders, path);
			else if (entry->d_type == DT_REG &&
			    strcasecmp(entry->d_name, path_name(name)) == 0)
				found = path + strlen("./");
			else
				release(path);
		}
		if (entries)
			closedir(entries);
	}
	for (size_t i = 0; i < folders.count; i++)
		release((char *)folders.items[i]);
	release(folders.items);
	if (found)
		return format("the guest's %s does not exist, but %s does", name,
		    text_repair(found, strlen(found)));
	return format("the guest's %s %s", name, runtime_problem(cause));
}
