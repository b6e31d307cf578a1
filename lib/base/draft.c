#include "lib/base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/process.h"

enum { FOLDERS_OPEN = 16 };

/* Our ends: the first is held for as long as we work, and the second ends with the guard. */
static int working, guarding;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status;
	(void)type;
	(void)place;
	remove(path);
	return 0;
}

static noreturn void guard(const char *path, const int ends[2])
{
	char byte;

	setsid();
	close_other_descriptors(ends, 2);
	for (int descriptor = 0; descriptor < 3; descriptor++)
		close(descriptor);
	TEMP_FAILURE_RETRY(read(ends[0], &byte, 1));
	nftw(path, remove_entry, FOLDERS_OPEN, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
	_exit(EXIT_DONE);
}

static void await_guard(void)
{
	char byte;

	close(working);
	/* signal() has it restarted. */
	while (read(guarding, &byte, 1) > 0)
		continue;
}

static void end_on_signal(int number)
{
	await_guard();
	_exit(128 + number);
}

void draft_guard(const char *path)
{
	int work[2], done[2];

	fill_standard_descriptors();
	make_pipe(work);
	make_pipe(done);
	pid_t child = fork();

	if (child == 0)
		guard(path, (int[]){ work[0], done[1] });
	/* Children inherit it, since they may still be writing there. */
	if (child < 0 || fcntl(work[1], F_SETFD, 0) < 0 || atexit(await_guard) != 0)
		die_system("cannot guard %s", path);
	close(work[0]);
	close(done[1]);
	working = work[1];
	guarding = done[0];
	for (const int *number = (const int[]){ SIGTERM, SIGINT, SIGHUP, SIGPIPE, 0 }; *number;
	     number++)
		if (signal(*number, end_on_signal) == SIG_IGN)
			signal(*number, SIG_IGN);
}
