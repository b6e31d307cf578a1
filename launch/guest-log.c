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
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launch/log-parts.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/number.h"
#include "lib/options.h"
#include "lib/privilege.h"

static const struct syntax syntax = { "guest-log [--limit BYTES] FILE", "limit=", 0 };

struct log {
	const char *path, *first, *previous, *dropped;
	int file;
	int64_t size, part_limit, dropped_bytes;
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

int main(int argc, char **argv)
{
	static char block[65536];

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
	drop_capabilities();
	open_current(&log);
	if (read_file(AT_FDCWD, log.dropped, 32, &earlier))
		log.dropped_bytes = strtoll(earlier.data, NULL, 10);
	for (ssize_t length;
	     (length = TEMP_FAILURE_RETRY(read(STDIN_FILENO, block, sizeof(block))));) {
		if (length < 0)
			die_system("cannot read");
		store(&log, block, length);
	}
	return EXIT_DONE;
}
