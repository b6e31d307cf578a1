#include "launch/init/heir.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

/* The fields of /proc/PID/stat that follow the name, and the kernel's PF_FORKNOEXEC. */
enum { PARENT, GROUP, SESSION, TERMINAL, TERMINAL_GROUP, FLAGS, FIELDS };
enum { FORKED_WITHOUT_EXEC = 0x40 };
enum { DETACHING_MS = 1000 };

struct process {
	const char *name; /* NULL if it has gone */
	bool ended, busy;
	long fields[FIELDS];
};

static struct process look_at(long pid)
{
	struct process process = { 0 };
	struct buffer text = { 0 };
	char *at;

	if (!read_file(AT_FDCWD, format("/proc/%ld/stat", pid), 4096, &text) ||
	    !(at = strrchr(text.data, ')')))
		return process;
	*at = '\0';
	process.name = strchr(text.data, '(');
	process.ended = at[2] == 'Z';
	process.busy = at[2] == 'R' || at[2] == 'D';
	at += strlen(") Z");
	for (size_t i = 0; i < FIELDS; i++)
		process.fields[i] = strtol(at, &at, 10);
	return process;
}

static bool is_fork_of(struct process process, const char *name)
{
	return process.fields[PARENT] == getpid() && text_equal(process.name, name) &&
	    (process.fields[FLAGS] & FORKED_WITHOUT_EXEC);
}

/* A parent may be gone before its child has had the processor to call setsid(), of which no event
 * tells. */
static struct process look_once_detached(long pid, const char *name, int64_t deadline)
{
	struct process process = look_at(pid);

	while (is_fork_of(process, name) && process.busy && process.fields[SESSION] != pid &&
	    clock_now() < deadline) {
		readable_by(-1, clock_now() + 2);
		process = look_at(pid);
	}
	return process;
}

pid_t heir_of(pid_t ended, bool any_will_do)
{
	const char *name = look_at(ended).name;
	struct list entries = { 0 };
	int64_t deadline = any_will_do ? 0 : clock_now() + DETACHING_MS;
	long heir = 0;

	list_folder(AT_FDCWD, "/proc", &entries);
	for (size_t i = 0; i < entries.count; i++) {
		long pid = strtol(entries.items[i], NULL, 10);
		struct process other = look_once_detached(pid, name, deadline);
		bool is_copy = is_fork_of(other, name) && other.fields[SESSION] == pid;

		if (other.fields[PARENT] == getpid() && !other.ended && (is_copy || any_will_do) &&
		    (!heir || pid < heir))
			heir = pid;
	}
	return (pid_t)heir;
}
