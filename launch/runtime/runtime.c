#include "launch/runtime/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/openat2.h>

#include "launch/trees.h"
#include "lib/confine.h"
#include "lib/die.h"
#include "lib/text.h"
#include "lib/user.h"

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
