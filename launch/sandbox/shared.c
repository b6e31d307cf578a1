/*
 * bwrap reads the whole table of mounts again for each one that it makes, so that a hundred take
 * longer than the X server's start. What is small is therefore copied into the sandbox's root.
 */
#include "launch/sandbox/shared.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

/* About what can be copied in the time of one mount. */
enum { MOST_ENTRIES = 40, MOST_BYTES = 256 << 10 };

/* Each folder comes before what is in it. */
struct inventory {
	struct entry {
		const char *path, *place;
		mode_t mode;
		size_t size;
	} entries[MOST_ENTRIES];
	size_t count;
	off_t bytes;
};

static int root = -1;

void add_root(struct list *words, const char *folder)
{
	if (mkdir(folder, 0755) < 0 || (root = open_folder(AT_FDCWD, folder)) < 0 ||
	    fchmod(root, 0755) < 0)
		die_system("cannot make %s", folder);
	LIST_ADD(words, "--bind", folder, "/");
}

/* False if it is too large, or anything but files, folders and links that we may read. */
static bool take_stock(struct inventory *stock, const char *path, const char *place)
{
	struct list names = { 0 };
	struct stat status;

	if (stock->count == MOST_ENTRIES || lstat(path, &status) < 0 ||
	    (stock->bytes += status.st_size) > MOST_BYTES)
		return false;
	stock->entries[stock->count++] =
	    (struct entry){ path, place, status.st_mode, (size_t)status.st_size };
	if (!S_ISDIR(status.st_mode))
		return S_ISLNK(status.st_mode) || S_ISREG(status.st_mode);
	/* A folder that has outgrown its first block is not worth listing. */
	if (status.st_size > status.st_blksize || !list_folder(AT_FDCWD, path, &names) ||
	    stock->count + names.count > MOST_ENTRIES)
		return false;
	for (size_t i = 0; i < names.count; i++)
		if (!take_stock(stock, format("%s/%s", path, names.items[i]),
			format("%s/%s", place, names.items[i])))
			return false;
	return true;
}

/* It is made if need be. A link that has been copied is never followed, since it leads out. */
static int enter(const char *place)
{
	static const char *last_place;
	static int last = -1;

	if (text_equal(place, "/"))
		return root;
	if (text_equal(place, last_place))
		return last;
	int parent = enter(path_parent(place));

	mkdirat(parent, path_name(place), 0755);
	int folder = open_folder(parent, path_name(place));

	close(last);
	last_place = place;
	return last = folder;
}

static bool copy_file(const struct entry *entry, int folder)
{
	int from = open_regular(AT_FDCWD, entry->path);
	int to = from < 0 ? -1 :
			    openat(folder, path_name(entry->place),
				O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, entry->mode & 0777);
	/* One more, so that a file that has grown meanwhile is not taken for whole. */
	bool whole = sendfile(to, from, NULL, entry->size + 1) == (ssize_t)entry->size;

	close(from);
	close(to);
	return whole;
}

static bool copy_entry(const struct entry *entry)
{
	char target[PATH_MAX] = "";

	if (S_ISDIR(entry->mode))
		return enter(entry->place) >= 0;
	if (S_ISREG(entry->mode))
		return copy_file(entry, enter(path_parent(entry->place)));
	return readlink(entry->path, target, sizeof(target) - 1) > 0 &&
	    symlinkat(target, enter(path_parent(entry->place)), path_name(entry->place)) == 0;
}

/* After a failure, the mount covers whatever has been copied. */
static bool copy_if_small(const char *path, const char *place)
{
	struct inventory stock = { .count = 0 };
	bool copied = root >= 0 && take_stock(&stock, path, place);
	mode_t mask = umask(0);

	for (size_t i = 0; copied && i < stock.count; i++)
		copied = copy_entry(&stock.entries[i]);
	umask(mask);
	return copied;
}

void add_shared(struct list *words, const char *path)
{
	/* A link stays one, since programs read the time zone's name from /etc/localtime. */
	if (readlink(path, &(char){ 0 }, 1) > 0) {
		const char *real = realpath(path, NULL);

		if (real)
			LIST_ADD(words, "--symlink", real, path);
		return;
	}
	/* The font cache is judged by its files' times, which a copy would not have. */
	if (text_starts_with(path, "/var/cache/") || !copy_if_small(path, path))
		LIST_ADD(words, "--ro-bind-try", path, path);
}

void add_copied(struct list *words, const char *path, const char *place)
{
	if (!copy_if_small(path, place))
		LIST_ADD(words, "--ro-bind", path, place);
}
