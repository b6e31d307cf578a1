/*
 * Hashing a file once instead of twice. The kernel sets a file's change time at every write, and no
 * call can set it back, so a file that has the same stamp before and after has not changed between.
 */
#include "stage/stage.h"

#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/text.h"

static char *stamp_of(const struct stat *status)
{
	return format("%ju %jd %jd.%09ld", (uintmax_t)status->st_ino, (intmax_t)status->st_size,
	    (intmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

bool stamp_take(cJSON *file)
{
	struct stat status;
	bool stamped = json_true(file, "hash_once") &&
	    stat(json_string(file, "path"), &status) == 0 && S_ISREG(status.st_mode) &&
	    !clock_is_recent(status.st_ctim.tv_sec);

	cJSON_DeleteItemFromObjectCaseSensitive(file, "hash_once");
	if (stamped)
		json_set_string(file, "stamp", stamp_of(&status));
	return stamped;
}

static void require_unchanged(const cJSON *file, int descriptor)
{
	struct stat status;

	if (fstat(descriptor, &status) < 0 ||
	    !text_equal(stamp_of(&status), json_string(file, "stamp")))
		die(EXIT_REFUSED, "digest-mismatch",
		    "%s (%s) was changed after it was staged; nothing was started",
		    json_string(file, "name"), json_string(file, "path"));
}

void stamp_hash(cJSON *file, const struct destination *destination)
{
	int descriptor = json_string(file, "stamp") ? stage_open_prepared(file, destination) : -1;
	int64_t size;

	if (descriptor < 0)
		return;
	json_set_string(
	    file, "sha256", stage_transfer(json_string(file, "name"), descriptor, -1, &size).text);
	json_set_integer(file, "bytes", size);
	require_unchanged(file, descriptor);
	close(descriptor);
}

bool stamp_confirm(cJSON *file, int descriptor)
{
	if (!json_string(file, "stamp"))
		return false;
	require_unchanged(file, descriptor);
	cJSON_DeleteItemFromObjectCaseSensitive(file, "stamp");
	return true;
}
