#include "lib/base/output-file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

static char *temporary;

static void remove_temporary(void)
{
	if (temporary)
		unlink(temporary);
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
		temporary = format("%s/.xwitness-XXXXXX", path_parent(path));
		atexit(remove_temporary);
		output = (struct output){ .path = path,
			.needs = {
			    CALLS_RENAME, .folder = open(path_parent(path), O_PATH | O_CLOEXEC) } };
		output.descriptor = mkostemp(temporary, O_CLOEXEC);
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
	temporary = NULL;
	if (output.path && result)
		json_set_string(result, "path", output.path);
}

void output_publish(const char *path, const struct buffer *bytes)
{
	struct output output = output_open(path);
	mode_t mask = umask(0);

	umask(mask);
	if (output.path &&
	    (close(output.needs.folder) < 0 || fchmod(output.descriptor, 0666 & ~mask) < 0))
		die_system("cannot write %s", path);
	output_finish(output, bytes, NULL);
}
