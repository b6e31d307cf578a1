/* Reading one file: the bytes that are hashed are the very bytes that are copied. */
#include "stage/stage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

enum { PROGRESS_STEP = 8 << 20 };

static int progress = STDERR_FILENO;

void stage_mismatch(
    const cJSON *file, const char *path, const char *found, const char *claim, const char *expected)
{
	cJSON *details = json_object();

	json_set_string(details, "file", path);
	json_set_string(details, "expected_sha256", expected);
	json_set_string(details, "found_sha256", found);
	die_add_details(json_compact(details));
	die(EXIT_REFUSED, "digest-mismatch",
	    "%s (%s) has SHA-256 %s, but %s %s; nothing was started", json_string(file, "name"),
	    path, found, claim, expected);
}

bool stage_matches_pin(const cJSON *file, struct digest digest)
{
	const char *pin = json_string(file, "pin");

	return !pin || strcasecmp(pin, digest.text) == 0;
}

int stage_open(const cJSON *file, const char *path)
{
	int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	if (descriptor < 0 || fstat(descriptor, &status) < 0)
		die(EXIT_USAGE, "bad-file", "cannot read %s (%s): %s", json_string(file, "name"),
		    path, strerror(errno));
	if (!S_ISREG(status.st_mode))
		die(EXIT_USAGE, "bad-file", "%s (%s) is not a regular file",
		    json_string(file, "name"), path);
	return descriptor;
}

void stage_show_progress_on(int descriptor)
{
	progress = descriptor;
}

void stage_show_progress(const char *name, int file)
{
	struct stat status;

	if (!isatty(progress))
		return;
	dprintf(progress, "\r\033[K");
	if (name && fstat(file, &status) == 0 && status.st_size > 0)
		dprintf(progress, "%s: %d%%", text_inert(name),
		    (int)(100 * lseek(file, 0, SEEK_CUR) / status.st_size));
}

struct digest stage_transfer(const char *name, int from, int to, int64_t *size)
{
	static char block[1 << 17];
	struct sha256 *hash = sha256_begin();
	int64_t shown = 0;

	*size = 0;
	for (ssize_t length; (length = TEMP_FAILURE_RETRY(read(from, block, sizeof(block))));) {
		if (length < 0)
			die_system("cannot read %s", name);
		if (to >= 0 && !write_all(to, block, (size_t)length))
			die_system("cannot copy %s", name);
		sha256_add(hash, block, (size_t)length);
		*size += length;
		if (*size - shown >= PROGRESS_STEP) {
			stage_show_progress(name, from);
			shown = *size;
		}
	}
	if (shown)
		stage_show_progress(NULL, -1);
	return digest_finish(hash);
}
