#include "lib/base/clock.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/memory.h"

static char *watchdog_json, *watchdog_line;

int64_t clock_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct timestamp clock_utc(void)
{
	return clock_utc_in(0);
}

struct timestamp clock_utc_in(int64_t milliseconds)
{
	struct timestamp stamp;
	struct timespec now;
	struct tm parts;

	clock_gettime(CLOCK_REALTIME, &now);
	milliseconds += 1000 * (int64_t)now.tv_sec + now.tv_nsec / 1000000;
	milliseconds = milliseconds < 0 ? 0 : milliseconds;
	now.tv_sec = (time_t)(milliseconds / 1000);
	size_t length =
	    strftime(stamp.text, sizeof(stamp.text), "%FT%T", gmtime_r(&now.tv_sec, &parts));

	snprintf(
	    stamp.text + length, sizeof(stamp.text) - length, ".%03dZ", (int)(milliseconds % 1000));
	return stamp;
}

int64_t clock_of_utc(const char *text)
{
	struct tm parts = { 0 };
	const char *fraction = text ? strptime(text, "%FT%T.", &parts) : NULL;
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return clock_now() +
	    (fraction ? (timegm(&parts) - now.tv_sec) * 1000 + strtol(fraction, NULL, 10) -
			now.tv_nsec / 1000000 :
			0);
}

bool poll_until(struct pollfd *descriptors, nfds_t count, int64_t deadline)
{
	for (;;) {
		int64_t now = clock_now(), left = deadline > now ? deadline - now : 0;
		int ready = poll(descriptors, count, left > INT_MAX ? -1 : (int)left);

		if (ready >= 0)
			return ready > 0;
		if (errno != EINTR)
			die_system("cannot wait for a descriptor");
	}
}

bool readable_by(int descriptor, int64_t deadline)
{
	return poll_until(&(struct pollfd){ .fd = descriptor, .events = POLLIN }, 1, deadline);
}

/* The alarm repeats, in case it first goes off just before the call that it should interrupt. */
static void set_alarm(int64_t milliseconds, void (*handler)(int))
{
	struct itimerval timer = {
		.it_value = { milliseconds / 1000, milliseconds % 1000 * 1000 + 1 },
		.it_interval = { 0, 100000 },
	};
	sigset_t alarm;

	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	if (sigaction(SIGALRM, &(struct sigaction){ .sa_handler = handler }, NULL) < 0 ||
	    sigprocmask(SIG_UNBLOCK, &alarm, NULL) < 0 || setitimer(ITIMER_REAL, &timer, NULL) < 0)
		die_system("cannot set a time limit");
}

void watchdog_stop(void)
{
	setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
}

static void interrupt(int signal_number)
{
	(void)signal_number;
}

bool lock_by(int descriptor, int operation, int64_t deadline)
{
	int result = flock(descriptor, operation | LOCK_NB);

	for (int64_t left; result < 0 && (errno == EWOULDBLOCK || errno == EINTR);) {
		if ((left = deadline - clock_now()) <= 0) {
			errno = ETIMEDOUT;
			return false;
		}
		set_alarm(left, interrupt);
		result = flock(descriptor, operation);
		watchdog_stop();
	}
	return result == 0;
}

static void expire(int signal_number)
{
	(void)signal_number;
	bool told = write(STDERR_FILENO, watchdog_line, strlen(watchdog_line)) >= 0;

	told &= write(STDOUT_FILENO, watchdog_json, strlen(watchdog_json)) >= 0;
	_exit(told ? EXIT_REFUSED : EXIT_SYSTEM);
}

void watchdog_start(int64_t milliseconds, const char *message)
{
	watchdog_stop();
	release(watchdog_json);
	release(watchdog_line);
	watchdog_json = die_json_text("timeout", message);
	watchdog_line = die_line_text(message);
	set_alarm(milliseconds, expire);
}
