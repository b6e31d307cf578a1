#include "lib/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <linux/magic.h>

#include "lib/base/die.h"
#include "lib/base/text.h"

/* Closes descriptor without losing the reason for an earlier failure. */
static bool close_after(int descriptor, bool succeeded)
{
	int cause = errno;
	bool closed = close(descriptor) == 0;

	if (!succeeded)
		errno = cause;
	return succeeded && closed;
}

bool read_bounded(int descriptor, size_t limit, struct buffer *out)
{
	char block[16384];

	buffer_string(out);
	for (size_t total = 0;;) {
		ssize_t length = TEMP_FAILURE_RETRY(read(descriptor, block, sizeof(block)));

		if (length <= 0)
			return length == 0;
		total += (size_t)length;
		if (total > limit) {
			errno = EFBIG;
			return false;
		}
		buffer_append(out, block, (size_t)length);
	}
}

bool read_file(int folder, const char *name, size_t limit, struct buffer *out)
{
	int descriptor = open_regular(folder, name);

	return descriptor >= 0 && close_after(descriptor, read_bounded(descriptor, limit, out));
}

bool write_all(int descriptor, const void *bytes, size_t length)
{
	for (size_t at = 0; at < length;) {
		ssize_t written =
		    TEMP_FAILURE_RETRY(write(descriptor, (const char *)bytes + at, length - at));

		if (written < 0)
			return false;
		at += (size_t)written;
	}
	return true;
}

bool send_all(int socket, const void *bytes, size_t length)
{
	for (ssize_t sent; length > 0; bytes = (const char *)bytes + sent, length -= (size_t)sent)
		if ((sent = TEMP_FAILURE_RETRY(send(socket, bytes, length, MSG_NOSIGNAL))) < 0)
			return false;
	return true;
}

bool write_setting(const char *path, const char *text)
{
	int file = open(path, O_WRONLY | O_CLOEXEC);

	return file >= 0 && close_after(file, write_all(file, text, strlen(text)));
}

int open_regular(int folder, const char *name)
{
	int descriptor = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct stat status;

	if (descriptor < 0 || fstat(descriptor, &status) < 0)
		return -1;
	if (S_ISREG(status.st_mode))
		return descriptor;
	close(descriptor);
	errno = S_ISDIR(status.st_mode) ? EISDIR : EMEDIUMTYPE;
	return -1;
}

int open_folder(int folder, const char *name)
{
	return openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

int open_input(const char *path)
{
	int descriptor = text_equal(path, "-") ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);

	if (descriptor < 0)
		die(EXIT_USAGE, "bad-file", "cannot open %s: %s", path, strerror(errno));
	return descriptor;
}

struct buffer read_input(const char *path, size_t limit, const char *what)
{
	struct buffer contents = { 0 };
	int descriptor = open_input(path);

	if (!read_bounded(descriptor, limit, &contents)) {
		if (errno == EFBIG)
			die(EXIT_USAGE, "too-large", "%s is larger than the limit of %zu MiB", what,
			    limit >> 20);
		die(EXIT_USAGE, "bad-file", "cannot read %s: %s", path, strerror(errno));
	}
	if (descriptor != STDIN_FILENO)
		close(descriptor);
	return contents;
}

int create_file(int folder, const char *name, mode_t mode)
{
	if (unlinkat(folder, name, 0) < 0 && errno != ENOENT)
		return -1;
	int descriptor = openat(folder, name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (descriptor >= 0 && fchmod(descriptor, mode) < 0) {
		close_after(descriptor, false);
		return -1;
	}
	return descriptor;
}

bool begin_writing(int file, const void *bytes, size_t length)
{
	if (file < 0)
		return false;
	if (!write_all(file, bytes, length))
		return close_after(file, false);
	sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
	return true;
}

int write_ahead(int folder, const char *name, const void *bytes, size_t length, mode_t mode)
{
	int descriptor = create_file(folder, name, mode);

	return begin_writing(descriptor, bytes, length) ? descriptor : -1;
}

bool finish_writing(int file)
{
	return file >= 0 && close_after(file, fdatasync(file) == 0);
}

bool write_durably(int folder, const char *name, const void *bytes, size_t length, mode_t mode)
{
	return finish_writing(write_ahead(folder, name, bytes, length, mode));
}

bool replace_file(int folder, const char *name, const void *bytes, size_t length, mode_t mode)
{
	if (write_durably(folder, REPLACEMENT_NAME, bytes, length, mode) &&
	    renameat(folder, REPLACEMENT_NAME, folder, name) == 0)
		return fsync(folder) == 0;
	int cause = errno;

	unlinkat(folder, REPLACEMENT_NAME, 0);
	errno = cause;
	return false;
}

int memory_file(const void *bytes, size_t length)
{
	int descriptor = memfd_create("xwitness", MFD_CLOEXEC);

	if (descriptor < 0 || !write_all(descriptor, bytes, length) ||
	    lseek(descriptor, 0, SEEK_SET) < 0)
		die_system("cannot make a file in memory");
	return descriptor;
}

bool list_folder(int folder, const char *name, struct list *names)
{
	int descriptor = open_folder(folder, name);
	DIR *stream = descriptor < 0 ? NULL : fdopendir(descriptor);
	const struct dirent *entry;

	if (!stream)
		return false;
	while (errno = 0, (entry = readdir(stream)))
		if (!text_equal(entry->d_name, ".") && !text_equal(entry->d_name, ".."))
			list_add(names, copy_string(entry->d_name));
	int cause = errno;

	closedir(stream);
	list_sort(names);
	errno = cause;
	return cause == 0;
}

void close_other_descriptors(const int *kept, size_t count)
{
	for (unsigned int first = 3;;) {
		unsigned int next = ~0U;

		for (size_t i = 0; i < count; i++)
			if (kept[i] >= (int)first && (unsigned int)kept[i] < next)
				next = (unsigned int)kept[i];
		if (next > first && close_range(first, next - 1, 0) < 0)
			die_system("cannot close inherited descriptors");
		if (next == ~0U)
			return;
		first = next + 1;
	}
}

bool share_pipe(int descriptor, mode_t mode)
{
	struct statfs system;

	return fstatfs(descriptor, &system) == 0 && system.f_type == PIPEFS_MAGIC &&
	    fchmod(descriptor, mode) == 0;
}

void fill_standard_descriptors(void)
{
	for (int descriptor = 0; descriptor < 3; descriptor++)
		if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
			die_system("cannot open /dev/null");
}
