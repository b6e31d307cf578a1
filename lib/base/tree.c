#include "lib/base/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/text.h"

enum { DEPTH_LIMIT = 100 };

struct walk {
	struct tree *tree;
	struct sha256 *listing;
	int depth;
};

/* One name in a folder that is being read. */
struct entry {
	int from, to; /* that folder, and its copy or -1 */
	const char *name, *path;
	struct stat status;
};

static bool fail(const struct walk *walk, const char *path, const char *problem)
{
	walk->tree->problem = format("%s %s", text_repair(path, strlen(path)), problem);
	return false;
}

static bool fail_to(const struct walk *walk, const char *path, const char *verb)
{
	return fail(walk, path, format("cannot be %s: %s", verb, strerror(errno)));
}

/* No part can hold a NUL, so no two trees have one listing. */
static void list_entry(
    const struct walk *walk, const struct entry *entry, const char *kind, const char *content)
{
	for (const char *const *part = WORDS(kind, entry->path, content); *part; part++)
		sha256_add(walk->listing, *part, strlen(*part) + 1);
}

static bool is_zeros(const char *block, size_t length)
{
	return !*block && memcmp(block, block + 1, length - 1) == 0;
}

/* Holes stay holes, or a guest could make a file that costs it nothing fill the disk here. */
static bool transfer_bytes(
    const struct walk *walk, const struct entry *entry, int source, int copy, struct digest *digest)
{
	static char block[1 << 16];
	struct sha256 *hash = sha256_begin();
	bool written = true;
	off_t size = 0;
	ssize_t length;

	while (written && (length = TEMP_FAILURE_RETRY(read(source, block, sizeof(block)))) > 0) {
		sha256_add(hash, block, (size_t)length);
		size += length;
		if (copy >= 0)
			written = is_zeros(block, (size_t)length) ?
			    lseek(copy, size, SEEK_SET) == size :
			    write_all(copy, block, (size_t)length);
	}
	*digest = digest_finish(hash);
	walk->tree->bytes += size;
	if (length < 0)
		return fail_to(walk, entry->path, "read");
	return (written && (copy < 0 || ftruncate(copy, size) == 0)) ||
	    fail_to(walk, entry->path, "copied");
}

static bool transfer_file(const struct walk *walk, const struct entry *entry)
{
	bool executable = entry->status.st_mode & S_IXUSR;
	int source = open_regular(entry->from, entry->name), copy = -1;
	struct digest digest;

	if (source < 0)
		return fail_to(walk, entry->path, "read");
	if (entry->to >= 0 &&
	    (copy = create_file(entry->to, entry->name, executable ? 0700 : 0600)) < 0)
		return fail_to(walk, entry->path, "copied");
	bool done = transfer_bytes(walk, entry, source, copy, &digest);

	close(source);
	if (copy >= 0 && close(copy) < 0)
		return fail_to(walk, entry->path, "copied");
	list_entry(walk, entry, executable ? "program" : "file", digest.text);
	walk->tree->files++;
	return done;
}

static bool transfer_link(const struct walk *walk, const struct entry *entry)
{
	char target[PATH_MAX] = "";

	if (readlinkat(entry->from, entry->name, target, sizeof(target) - 1) < 0)
		return fail_to(walk, entry->path, "read");
	list_entry(walk, entry, "link", target);
	return entry->to < 0 || symlinkat(target, entry->to, entry->name) == 0 ||
	    fail_to(walk, entry->path, "copied");
}

static bool transfer_all(struct walk *walk, int from, int to, const char *prefix);

static bool transfer_folder(struct walk *walk, const struct entry *entry)
{
	if (walk->depth == DEPTH_LIMIT)
		return fail(
		    walk, entry->path, format("lies more than %d folders deep", DEPTH_LIMIT));
	int source = open_folder(entry->from, entry->name), copy = -1;

	if (source < 0)
		return fail_to(walk, entry->path, "read");
	if (entry->to >= 0 &&
	    (mkdirat(entry->to, entry->name, 0700) < 0 ||
		(copy = open_folder(entry->to, entry->name)) < 0))
		return fail_to(walk, entry->path, "copied");
	char *prefix = format("%s/", entry->path);

	list_entry(walk, entry, "folder", "");
	walk->depth++;
	bool done = transfer_all(walk, source, copy, prefix);

	walk->depth--;
	release(prefix);
	close(source);
	if (copy >= 0)
		close(copy);
	return done;
}

/* Programs tell by the time whether a cache, or something that they built, is out of date. */
static bool finish_copy(const struct walk *walk, const struct entry *entry)
{
	const struct timespec times[] = { entry->status.st_atim, entry->status.st_mtim };

	return entry->to < 0 ||
	    (utimensat(entry->to, entry->name, times, AT_SYMLINK_NOFOLLOW) == 0 &&
		fchownat(entry->to, entry->name, walk->tree->user, walk->tree->group,
		    AT_SYMLINK_NOFOLLOW) == 0) ||
	    fail_to(walk, entry->path, "copied");
}

static bool transfer_entry(struct walk *walk, struct entry *entry)
{
	if (fstatat(entry->from, entry->name, &entry->status, AT_SYMLINK_NOFOLLOW) < 0)
		return fail_to(walk, entry->path, "read");
	switch (entry->status.st_mode & S_IFMT) {
	case S_IFREG:
		return transfer_file(walk, entry) && finish_copy(walk, entry);
	case S_IFLNK:
		return transfer_link(walk, entry) && finish_copy(walk, entry);
	case S_IFDIR:
		return transfer_folder(walk, entry) && finish_copy(walk, entry);
	default:
		walk->tree->left_out++;
		return walk->tree->leaves_out_special ||
		    fail(walk, entry->path, "is not a file, a folder or a link");
	}
}

static bool transfer_all(struct walk *walk, int from, int to, const char *prefix)
{
	struct list names = { 0 };
	bool done = list_folder(from, ".", &names) || fail_to(walk, *prefix ? prefix : ".", "read");

	for (size_t i = 0; i < names.count; i++) {
		char *path = format("%s%s", prefix, names.items[i]);

		done = done &&
		    transfer_entry(walk,
			&(struct entry){
			    .from = from, .to = to, .name = names.items[i], .path = path });
		release(path);
		release((char *)names.items[i]);
	}
	release(names.items);
	return done;
}

bool tree_transfer(struct tree *tree, int from, int to)
{
	struct walk walk = { tree, sha256_begin(), 0 };
	bool done = transfer_all(&walk, from, to, "");

	tree->digest = digest_finish(walk.listing);
	return done;
}
