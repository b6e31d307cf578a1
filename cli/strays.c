#include "cli/strays.h"

#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/runtime.h"

struct strays strays_hold(const struct session *session, const struct configuration *configuration)
{
	struct strays strays = { 0 };

	/* Home first, since it may lie in /tmp. */
	LIST_ADD(&strays.places, configuration->home);
	list_add(&strays.places, "/tmp");
	for (size_t i = 0; i < strays.places.count; i++)
		strays.folders[i] = open_folder(AT_FDCWD,
		    format("/proc/%d/root%s", (int)json_integer(session->record, "init_pid", 0),
			strays.places.items[i]));
	return strays;
}

static bool copy_out(int from, const struct session *session, const char *name)
{
	int to = openat(session_open_folder(session, SESSION_RUNTIME), name,
	    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
	ssize_t length;

	while ((length = sendfile(to, from, NULL, 1 << 30)) > 0)
		continue;
	return length == 0 && close(to) == 0;
}

static bool rescue(int folder, const char *path, const char *below, const struct session *session)
{
	int file = runtime_open(folder, below, O_RDONLY);
	const char *name = path_name(path);
	struct stat status;

	/* What is empty may be no more than the place of a mount. */
	if (file < 0 || fstat(file, &status) < 0 || !S_ISREG(status.st_mode) || !status.st_size)
		return false;
	if (copy_out(file, session, name))
		warn(
		    "the program wrote %s in the sandbox's own %s, so it is now %s/" SESSION_RUNTIME
		    "/%s; share a folder for it with --rw",
		    path, path_parent(path), session->path, name);
	else
		warn("the program wrote %s in the sandbox's own %s, and it could not be kept; "
		     "share a folder for it with --rw",
		    path, path_parent(path));
	return true;
}

bool strays_rescue(
    struct strays strays, const struct session *session, const struct configuration *configuration)
{
	struct list words = configuration->program, seen = { 0 };
	bool any = false;

	/* A word may be --output=PATH, or a whole command for a shell. */
	for (char *rest = list_join(&words, " "), *path; (path = strsep(&rest, " =<>;'\""));) {
		size_t i = 0;

		if (text_starts_with(path, "../"))
			path = path_tidy(format("%s/%s", configuration->directory, path));
		while (i < strays.places.count && !path_within(path, strays.places.items[i]))
			i++;
		if (i == strays.places.count || path_within_any(path, &seen))
			continue;
		const char *below = path + strlen(strays.places.items[i]);

		if (*below && rescue(strays.folders[i], path, below + 1, session)) {
			list_add(&seen, path);
			any = true;
		}
	}
	return any;
}
