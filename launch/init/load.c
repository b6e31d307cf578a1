#include "launch/init/load.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { THREADS_LOOKED_AT = 4096 };

/* The state follows the name, which is in brackets and may hold any. */
static bool thread_is_busy(int threads, const char *name)
{
	char path[sizeof(((struct dirent *)0)->d_name) + sizeof("/stat")], line[128] = "";

	snprintf(path, sizeof(path), "%s/stat", name);
	int file = openat(threads, path, O_RDONLY | O_CLOEXEC);

	if (file < 0)
		return false;
	const char *end = read(file, line, sizeof(line) - 1) > 0 ? strrchr(line, ')') : NULL;

	close(file);
	return end && end[1] && (end[2] == 'R' || end[2] == 'D');
}

static bool process_is_busy(const char *name, int *budget)
{
	char path[sizeof(((struct dirent *)0)->d_name) + sizeof("/proc//task")];
	const struct dirent *entry;
	bool busy = false;

	snprintf(path, sizeof(path), "/proc/%s/task", name);
	DIR *threads = opendir(path);

	while (threads && !busy && --*budget > 0 && (entry = readdir(threads)))
		busy = isdigit((unsigned char)*entry->d_name) &&
		    thread_is_busy(dirfd(threads), entry->d_name);
	if (threads)
		closedir(threads);
	return busy;
}

int busy_streak(void)
{
	static int streak;
	DIR *processes = opendir("/proc");
	const struct dirent *entry;
	int budget = THREADS_LOOKED_AT;
	bool busy = false;

	while (processes && !busy && budget > 0 && (entry = readdir(processes)))
		busy = isdigit((unsigned char)*entry->d_name) &&
		    strtol(entry->d_name, NULL, 10) != getpid() &&
		    process_is_busy(entry->d_name, &budget);
	if (processes)
		closedir(processes);
	return streak = busy ? streak + (streak < INT_MAX) : 0;
}

/* The folder of a process's threads has a link for each, and the usual two. */
long count_threads(void)
{
	DIR *processes = opendir("/proc");
	const struct dirent *entry;
	struct stat status;
	long count = 0;

	while (processes && (entry = readdir(processes))) {
		char path[sizeof(entry->d_name) + sizeof("/task")];

		snprintf(path, sizeof(path), "%s/task", entry->d_name);
		if (isdigit((unsigned char)*entry->d_name) &&
		    fstatat(dirfd(processes), path, &status, 0) == 0)
			count += (long)status.st_nlink - 2;
	}
	if (processes)
		closedir(processes);
	return count;
}
