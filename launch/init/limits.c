#include "launch/init/limits.h"

#include <signal.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include "launch/init/load.h"
#include "lib/base/die.h"
#include "lib/base/message.h"
#include "lib/base/number.h"
#include "lib/base/process.h"
#include "lib/session/guest-protocol.h"
#include "lib/session/limits.h"

static int64_t processes, address_space;

static int64_t read_limit(const struct arguments *arguments, const char *option)
{
	return require_integer(option, option_value(arguments, option, "0"), 0, INT64_MAX);
}

/* A limit that the caller had already stays, if it is lower. */
static bool lower(int resource, int64_t most)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit) < 0)
		return false;
	limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_max, (rlim_t)most);
	return setrlimit(resource, &limit) == 0;
}

void limits_apply(const struct arguments *arguments)
{
	int64_t file = read_limit(arguments, "--file-bytes");

	processes = read_limit(arguments, "--processes");
	address_space = read_limit(arguments, "--address-space-bytes");
	/* A core dump would be written, or read by a handler, outside the sandbox. */
	if (!lower(RLIMIT_CORE, 0) || (processes && !lower(RLIMIT_NPROC, processes)) ||
	    (file && !lower(RLIMIT_FSIZE, file)))
		die_system("cannot set the limits");
}

bool limits_apply_last(void)
{
	return !address_space || lower(RLIMIT_AS, address_space);
}

void limits_look(int control)
{
	struct statvfs space;

	/* One short, since the process that met the limit may be the one that has just ended. */
	if (processes && count_threads() + 1 >= processes)
		message_say(control, GUEST_LIMIT, LIMIT_PROCESSES);
	for (const char *const *place = WORDS("/tmp", "/dev/shm"); *place; place++)
		if (statvfs(*place, &space) == 0 && space.f_bavail == 0)
			message_say(control, GUEST_LIMIT, LIMIT_TMP);
}

void limits_judge_end(int control, int status)
{
	static bool told;

	if (!told && process_shell_status(status) == 128 + SIGXFSZ)
		told = message_say(control, GUEST_LIMIT, LIMIT_FILE);
}
