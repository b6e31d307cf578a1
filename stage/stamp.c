/*
 * Hashing a file once instead of twice. The kernel sets a file's change time at every write, and no
 * call can set it back, so a file that has the same stamp before and after has not changed between.
 */
#include "stage/stage.h"

#include <sys/stat.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/text.h"

static char *stamp_of(const struct stat *status)
{
	return format("%ju %jd %jd.%09ld", (uintmax_t)status->st_ino, (intmax_t)status->st_size,
	    (intmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

void stamp_take(cJSON *file, int descriptor)
{
	struct stat status;

	if (json_true(file, "hash_once") && fstat(descriptor, &status) == 0 &&
	    !clock_is_recent(status.st_ctim.tv_sec))
		json_set_string(file, "stamp", stamp_of(&status));
	cJSON_DeleteItemFromObjectCaseSensitive(file, "hash_once");
}

bool stamp_confirm(cJSON *file, int descriptor)
{
	struct stat status;

	if (!json_string(file, "stamp"))
		return false;
	if (fstat(descriptor, &status) < 0 ||
	    !text_equal(stamp_of(&status), json_string(file, "stamp")))
		die(EXIT_REFUSED, "digest-mismatch",
		    "%s (%s) was changed after it was staged; nothing was started",
		    json_string(file, "name"), json_string(file, "path"));
	cJSON_DeleteItemFromObjectCaseSensitive(file, "stamp");
	return true;
}
