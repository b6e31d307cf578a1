/*
 * guest-log: copy standard input to a file as it comes, since a prompt has no newline. Of a flood
 * it keeps the beginning and the end. It never stops reading, so the writer never blocks.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/options.h"
#include "lib/base/path.h"
#include "lib/session/log-parts.h"
#include "lib/session/log-watch.h"

static const struct syntax syntax = { "guest-log [--limit BYTES] [--watch-fd N] FILE",
	"limit= watch-fd=", .command_at = 0 };

struct log {
	const char *path, *first, *previous, *dropped;
	int file, keeper;
	struct log_watch watches[WATCH_LIMIT];
	int64_t size, part_limit, dropped_bytes;
	struct list masked;
	struct buffer unstored; /* what may be the beginning of one of those */
};

/* s6 restarts a logger that was killed, so there may be something to continue. */
static void open_current(struct log *log)
{
	struct stat status;

	log->file = open(log->path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (log->file < 0 || fstat(log->file, &status) < 0)
		die_system("cannot open %s", log->path);
	log->size = status.st_size;
}

/* The count only grows, so writing it over the last one is enough. */
static void drop(struct log *log, int64_t bytes)
{
	int file = open(log->dropped, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);

	log->dropped_bytes += bytes;
	if (file >= 0) {
		dprintf(file, "%" PRId64 "\n", log->dropped_bytes);
		close(file);
	}
}

static void rotate(struct log *log)
{
	struct stat status;

	if (stat(log->previous, &status) == 0)
		drop(log, status.st_size);
	if (close(log->file) < 0 ||
	    rename(log->path, access(log->first, F_OK) == 0 ? log->previous : log->first) < 0)
		die_system("cannot rotate %s", log->path);
	open_current(log);
}

static void store(struct log *log, const char *bytes, int64_t length)
{
	while (length > 0) {
		if (log->size >= log->part_limit)
			rotate(log);
		ssize_t written =
		    write(log->file, bytes, (size_t)MIN(length, log->part_limit - log->size));

		if (written <= 0) {
			drop(log, length);
			return;
		}
		log->size += written;
		bytes += written;
		length -= written;
	}
}

/* How many of the last bytes could begin a masked text. */
static size_t doubtful_length(const struct log *log)
{
	const struct buffer *text = &log->unstored;
	size_t longest = 0;

	for (const char *const *masked = log->masked.items; text->data && masked && *masked;
	     masked++)
		for (size_t length = MIN(strlen(*masked) - 1, text->length); length > longest;
		     length--)
			if (memcmp(text->data + text->length - length, *masked, length) == 0)
				longest = length;
	return longest;
}

static void store_masked(struct log *log, const char *bytes, size_t length)
{
	struct buffer *text = &log->unstored;

	buffer_append(text, bytes, length);
	for (const char *const *secret = log->masked.items; secret && *secret; secret++)
		for (char *at = text->data;
		     (at = memmem(
			  at, (size_t)(text->data + text->length - at), *secret, strlen(*secret)));
		     at++)
			memset(at, '*', strlen(*secret));
	size_t kept = length ? doubtful_length(log) : 0;

	store(log, text->data, (int64_t)(text->length - kept));
	memmove(text->data, text->data + text->length - kept, kept);
	text->length = kept;
}

static void answer(const struct log *log, char kind, int id)
{
	send(log->keeper, (char[]){ kind, (char)id }, 2, MSG_NOSIGNAL | MSG_DONTWAIT);
}

/* Watches see every byte, even those that the limit drops. Returns how many; 0 at the end. */
static size_t take_block(struct log *log, size_t most)
{
	static char block[65536];
	ssize_t length = TEMP_FAILURE_RETRY(read(STDIN_FILENO, block, MIN(most, sizeof(block))));

	if (length < 0)
		die_system("cannot read");
	store_masked(log, block, (size_t)length);
	for (int id = 0; id < WATCH_LIMIT; id++)
		if (log_watch_feed(&log->watches[id], block, (size_t)length))
			answer(log, WATCH_SEEN, id);
	return (size_t)length;
}

static void take_request(struct log *log)
{
	unsigned char request[1 + MASK_LIMIT];
	ssize_t length = recv(log->keeper, request, sizeof(request), 0);
	int waiting = 0;

	if (length > 1 && request[0] == MASK_REQUEST) {
		list_add(&log->masked, format("%.*s", (int)length - 1, request + 1));
		return;
	}
	if (length < 2 || length > 1 + WATCH_TEXT_LIMIT || request[0] >= WATCH_LIMIT) {
		log->keeper = -1;
		return;
	}
	/* What has been written already is old, whether or not we had got to it. */
	ioctl(STDIN_FILENO, FIONREAD, &waiting);
	for (size_t left = (size_t)waiting, taken; left > 0 && (taken = take_block(log, left)) > 0;)
		left -= taken;
	log_watch_arm(&log->watches[request[0]], (const char *)request + 1, (size_t)length - 1);
	answer(log, WATCH_ARMED, request[0]);
}

int main(int argc, char **argv)
{
	die_without_json();
	struct arguments arguments = options_parse(&syntax, argv + (argc > 0));
	const char *limit = option_value(&arguments, "--limit", NULL);
	struct buffer earlier = { 0 };

	options_expect(&arguments, 1, 1);
	const char *path = arguments.operands.items[0];
	struct log log = { .path = path,
		.first = format("%s" LOG_FIRST, path),
		.previous = format("%s" LOG_PREVIOUS, path),
		.dropped = format("%s" LOG_DROPPED, path) };

	log.part_limit =
	    (limit ? require_integer("--limit", limit, LOG_LIMIT_LEAST, LOG_LIMIT_MOST) :
		     LOG_LIMIT_DEFAULT) /
	    3;
	log.keeper = option_descriptor(&arguments, "--watch-fd", false);
	close_other_descriptors(&log.keeper, 1);
	int folder = open(path_parent(path), O_PATH | O_CLOEXEC);

	confine(&(struct confinement){ CALLS_READ | CALLS_WRITE | CALLS_RENAME, .folder = folder });
	close(folder);
	open_current(&log);
	if (read_file(AT_FDCWD, log.dropped, 32, &earlier))
		log.dropped_bytes = strtoll(earlier.data, NULL, 10);
	for (;;) {
		struct pollfd watched[] = { { log.keeper, POLLIN, 0 },
			{ STDIN_FILENO, POLLIN, 0 } };

		poll_until(watched, LENGTH(watched), NO_DEADLINE);
		if (watched[0].revents)
			take_request(&log);
		else if (take_block(&log, SIZE_MAX) == 0)
			return EXIT_DONE;
	}
}
