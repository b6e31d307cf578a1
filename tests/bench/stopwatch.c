/*
 * stopwatch COMMAND...               prints the microseconds from its start to its end
 * stopwatch --until FIFO COMMAND...  or to a line in that FIFO, leaving it to run
 * stopwatch --ends COMMAND...        prints the time of its end instead, by the monotonic clock
 * Its standard output is discarded. If it fails, so does this.
 */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/text.h"
#include "tests/bench/microseconds.h"

int main(int argc, char **argv)
{
	bool until = argc > 3 && text_equal(argv[1], "--until"),
	     ends = text_equal(argv[1], "--ends");
	char **words = argv + 1 + 2 * until + ends, line[64];
	int fifo = until ? open(argv[2], O_RDWR | O_CLOEXEC) : -1, status = 0;
	posix_spawn_file_actions_t actions;
	pid_t child;

	die_without_json();
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
	long long began = microseconds();

	if (!*words || posix_spawnp(&child, *words, &actions, NULL, words, environ) != 0)
		die_usage("cannot run that");
	if (until ? !readable_by(fifo, clock_now() + 60000) || read(fifo, line, sizeof(line)) <= 0 :
		    waitpid(child, &status, 0) < 0 || status != 0)
		die(EXIT_REFUSED, "failed", "%s failed", *words);
	printf("%lld\n", microseconds() - (ends ? 0 : began));
	return EXIT_DONE;
}
