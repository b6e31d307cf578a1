#include "lib/base/output-file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/draft.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

static char *temporary;

bool output_may_replace(const char *path, const char *mark)
{
	char head[256];
	struct stat status;

	if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
	    text_equal(path, "-"))
		return true;
	int file = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = read(file, head, sizeof(head));

	close(file);
	return length > 0 && memmem(head, (size_t)length, mark, strlen(mark));
}

static int make_temporary(const char *path)
{
	mode_t mask = umask(0);

	umask(mask);
	temporary = format("%s/.xwitness-XXXXXX", path_parent(path));
	int file = mkostemp(temporary, O_CLOEXEC);

	return file < 0 || fchmod(file, 0666 & ~mask) < 0 ? -1 : file;
}

struct output output_open(const char *path)
{
	struct output output = { .descriptor = STDOUT_FILENO };
	struct stat status;

	if (text_equal(path, "-")) {
		die_without_json();
		if (isatty(STDOUT_FILENO))
			die_usage("standard output is a terminal; redirect it, or name a file");
	} else if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
		/* A device or a FIFO is written to, never replaced. */
		output.descriptor = open(path, O_WRONLY | O_CLOEXEC);
	} else {
		output = (struct output){ .path = path,
			.needs = {
			    CALLS_RENAME, .folder = open(path_parent(path), O_PATH | O_CLOEXEC) } };
		if ((output.descriptor = make_temporary(path)) >= 0)
			draft_guard(temporary);
	}
	if (output.descriptor < 0 && (errno == ENOENT || errno == ENOTDIR || errno == EISDIR))
		die(EXIT_USAGE, "bad-file", "cannot write %s: %s", path, strerror(errno));
	if (output.descriptor < 0)
		die_system("cannot write %s", path);
	return output;
}

void output_finish(struct output output, const struct buffer *bytes, cJSON *result)
{
	if (!write_all(output.descriptor, bytes->data, bytes->length) ||
	    (output.path && (close(output.descriptor) < 0 || rename(temporary, output.path) < 0)))
		die_system("cannot write %s", output.path ? output.path : "the output");
	if (output.path && result)
		json_set_string(result, "path", output.path);
}

void output_publish(const char *path, const struct buffer *bytes)
{
	sigset_t all, before;

	/* It takes an instant, in which no signal is to leave the hidden file behind. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &before);
	int file = make_temporary(path);

	if (file < 0 || !write_all(file, bytes->data, bytes->length) || close(file) < 0 ||
	    rename(temporary, path) < 0) {
		int cause = errno;

		unlink(temporary);
		errno = cause;
		die_system("cannot write %s", path);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
}
