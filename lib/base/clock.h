/* Time. A deadline is a value of clock_now(). */
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define NO_DEADLINE INT64_MAX

/* How long a wait lasts, unless it is told. */
enum { WAIT_TIMEOUT_MS = 30000 };

struct timestamp {
	char text[40];
};

/* Milliseconds that only go forward. */
int64_t clock_now(void);
/* RFC 3339 in UTC, to the millisecond. */
struct timestamp clock_utc(void);
struct timestamp clock_utc_in(int64_t milliseconds);

/* The value of clock_now() at such a time; that of now, if it is none. */
int64_t clock_of_utc(const char *text);

/* poll() until a descriptor is ready (true) or the deadline passes. Signals do not end it. */
bool poll_until(struct pollfd *descriptors, nfds_t count, int64_t deadline);
bool readable_by(int descriptor, int64_t deadline);
/* flock() with a deadline. Fails with ETIMEDOUT. It uses SIGALRM while it has to wait. */
bool lock_by(int descriptor, int operation, int64_t deadline);

/*
 * Ends the process with a "timeout" error after this long, whatever call it is blocked in: Xlib
 * cannot be interrupted while another client grabs the server. Replaces any earlier watchdog.
 */
void watchdog_start(int64_t milliseconds, const char *message);
void watchdog_stop(void);
/* Whether a file that was changed then could change again, and keep that time. */
static inline bool clock_is_recent(time_t change)
{
	/* The longest tick of any file system. */
	enum { TICK_SECONDS = 2 };

	return change >= time(NULL) - TICK_SECONDS;
}
