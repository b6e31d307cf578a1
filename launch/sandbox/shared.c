/*
 * bwrap reads the whole table of mounts again for each one that it makes, so that a hundred take
 * longer than the X server's start. What is small is therefore copied into the sandbox instead.
 */
#include "launch/sandbox/shared.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/text.h"

enum { MOST_ENTRIES = 24, MOST_BYTES = 256 << 10 };

struct copy {
	struct list words;
	int files[MOST_ENTRIES];
	size_t file_count, entries;
	off_t bytes;
};

static bool copy_entry(struct copy *copy, const char *path, const char *place);

static bool copy_folder(struct copy *copy, const char *path, const char *place)
{
	struct list names = { 0 };

	if (!list_folder(AT_FDCWD, path, &names) || copy->entries + names.count > MOST_ENTRIES)
		return false;
	LIST_ADD(&copy->words, "--dir", place);
	for (size_t i = 0; i < names.count; i++)
		if (!copy_entry(copy, format("%s/%s", path, names.items[i]),
			format("%s/%s", place, names.items[i])))
			return false;
	return true;
}

/* False if it is too large, or anything but files, folders and links. */
static bool copy_entry(struct copy *copy, const char *path, const char *place)
{
	char target[PATH_MAX] = "";
	struct stat status;

	if (++copy->entries > MOST_ENTRIES || lstat(path, &status) < 0)
		return false;
	if (S_ISDIR(status.st_mode))
		return copy_folder(copy, path, place);
	if (readlink(path, target, sizeof(target) - 1) > 0) {
		LIST_ADD(&copy->words, "--symlink", copy_string(target), place);
		return true;
	}
	int file = S_ISREG(status.st_mode) && (copy->bytes += status.st_size) <= MOST_BYTES ?
	    open_regular(AT_FDCWD, path) :
	    -1;

	if (file < 0)
		return false;
	copy->files[copy->file_count++] = file;
	LIST_ADD(&copy->words, "--perms", format("0%o", status.st_mode & 0777), "--file",
	    format("%d", file), place);
	return fcntl(file, F_SETFD, 0) == 0;
}

static bool copy_if_small(struct list *words, const char *path, const char *place)
{
	/* Half of the usual limit on descriptors. */
	static size_t spare = 512;
	struct copy copy = { .entries = 0 };

	if (spare >= MOST_ENTRIES && copy_entry(&copy, path, place)) {
		list_extend(words, copy.words.items);
		spare -= copy.file_count;
		return true;
	}
	while (copy.file_count > 0)
		close(copy.files[--copy.file_count]);
	return false;
}

void add_shared(struct list *words, const char *path)
{
	const char *real = realpath(path, NULL);

	/* A link stays one, since programs read the time zone's name from /etc/localtime. */
	if (real && readlink(path, &(char){ 0 }, 1) > 0)
		LIST_ADD(words, "--symlink", real, path);
	/* The font cache is judged by its files' times, which a copy would not have. */
	else if (real &&
	    (text_starts_with(path, "/var/cache/") || !copy_if_small(words, path, path)))
		LIST_ADD(words, "--ro-bind-try", path, path);
}

void add_copied(struct list *words, const char *path, const char *place)
{
	if (!copy_if_small(words, path, place))
		LIST_ADD(words, "--ro-bind", path, place);
}
