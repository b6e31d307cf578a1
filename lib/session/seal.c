#include "lib/session/seal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"

enum { KEY_SIZE = 32 };

/* By a link, so that of two first starts one wins, and neither sees half a key. */
static void make_key(const char *path)
{
	char key[KEY_SIZE], *temporary = format("%s-XXXXXX", path);
	int file = mkostemp(temporary, O_CLOEXEC);

	if (file < 0 || getrandom(key, sizeof(key), 0) < 0 || !write_all(file, key, sizeof(key)) ||
	    fsync(file) < 0 || (link(temporary, path) < 0 && errno != EEXIST))
		warn("cannot make %s, so a replay will take this record for someone else's", path);
	unlink(temporary);
	close(file);
}

const char *seal_of(const char *root, const struct configuration *configuration, bool create)
{
	const char *path = format("%s/.seal-key", root);
	cJSON *sealed = json_object();
	struct buffer key = { 0 };

	if (create && access(path, F_OK) < 0 && access(root, W_OK) == 0)
		make_key(path);
	if (!read_file(AT_FDCWD, path, KEY_SIZE, &key) || key.length != KEY_SIZE)
		return NULL;
	json_set(sealed, "asked", json_copy(configuration->asked));
	json_set(sealed, "profile", json_copy(configuration->profile));
	buffer_append_string(&key, json_compact(sealed));
	/* Twice, so that it cannot be extended. */
	return copy_string(
	    digest_bytes(digest_bytes(key.data, key.length).text, DIGEST_DIGITS).text);
}
