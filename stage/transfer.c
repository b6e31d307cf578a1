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
#include "lib/base/hasher.h"
#include "lib/base/text.h"

enum { PROGRESS_STEP = 8 << 20, BLOCK = 128 << 10, BLOCKS = 8 };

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

static size_t pass_block(const char *name, int from, int to, char *block)
{
	ssize_t length = TEMP_FAILURE_RETRY(read(from, block, BLOCK));

	if (length < 0)
		die_system("cannot read %s", name);
	if (to >= 0 && !write_all(to, block, (size_t)length))
		die_system("cannot copy %s", name);
	return (size_t)length;
}

static bool is_worth_a_thread(int from, int to)
{
	struct stat status;

	return to >= 0 && fstat(from, &status) == 0 && status.st_size > BLOCKS * BLOCK;
}

struct digest stage_transfer(const char *name, int from, int to, int64_t *size)
{
	static char blocks[BLOCKS][BLOCK];
	struct hasher *hasher = hasher_begin(is_worth_a_thread(from, to) ? BLOCKS - 1 : 0);
	int64_t shown = 0;

	*size = 0;
	for (size_t turn = 0, length; (length = pass_block(name, from, to, blocks[turn]));) {
		hasher_add(hasher, blocks[turn], length);
		turn = hasher->worker ? (turn + 1) % BLOCKS : 0;
		*size += (int64_t)length;
		if (*size - shown >= PROGRESS_STEP) {
			stage_show_progress(name, from);
			shown = *size;
		}
	}
	if (shown)
		stage_show_progress(NULL, -1);
	return hasher_end(hasher);
}
