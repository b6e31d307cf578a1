#include "launch/memo-file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/text.h"

enum { MEMO_LIMIT = 16 << 20 };

int memo_file_open(const char *name)
{
	int file = open(format("/dev/shm/xwitness-%u-%s", geteuid(), name),
	    O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
	struct stat status;

	if (file < 0 ||
	    (fstat(file, &status) == 0 && status.st_mode == (S_IFREG | 0600) &&
		status.st_uid == geteuid() && status.st_nlink == 1))
		return file;
	close(file);
	return -1;
}

struct buffer memo_file_read(int file)
{
	struct buffer text = { 0 };

	if (flock(file, LOCK_SH | LOCK_NB) < 0 || !read_bounded(file, MEMO_LIMIT, &text))
		text.length = 0;
	flock(file, LOCK_UN);
	return text.length ? text : (struct buffer){ 0 };
}

void memo_file_write(int file, struct buffer text)
{
	if (flock(file, LOCK_EX | LOCK_NB) == 0 && ftruncate(file, 0) == 0 &&
	    lseek(file, 0, SEEK_SET) == 0)
		write_all(file, text.data, text.length);
	flock(file, LOCK_UN);
}
