#include "launch/host/memo.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/base/text.h"

/* Beside the sessions. No session's name begins with a dot. */
#define MEMO_NAME ".host-settings"

enum { MEMO_LIMIT = 16 << 20 };

/* The file has the answer, and then pairs of a path and its state, each with a NUL after it. */
static int file = -1;
static struct buffer seen;
static const char *program_state;
static bool has_recent_change;

static const char *state_of(const char *path, int flags)
{
	struct stat status = { 0 };

	fstatat(AT_FDCWD, path, &status, flags);
	/* Another change within the clock's tick would leave the time as it is. */
	has_recent_change |= status.st_ctim.tv_sec >= time(NULL) - 2;
	return format("%jx %jx %jx.%lx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
	    (uintmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

static void add_text(struct buffer *buffer, const char *text)
{
	buffer_append(buffer, text, strlen(text) + 1);
}

void memo_open(const char *folder)
{
	struct stat status;

	program_state = format("%s %u %s", state_of("/proc/self/exe", 0), geteuid(), folder);
	file = open(format("%s/" MEMO_NAME, folder),
	    O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
	if (file >= 0 &&
	    (fstat(file, &status) < 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid())) {
		close(file);
		file = -1;
	}
}

cJSON *memo_recall(void)
{
	struct buffer text = { 0 };
	bool read = file >= 0 && flock(file, LOCK_SH | LOCK_NB) == 0 &&
	    read_bounded(file, MEMO_LIMIT, &text);

	flock(file, LOCK_UN);
	const char *answer = buffer_string(&text), *end = answer + text.length,
		   *at = answer + strlen(answer) + 1;

	/* The program's own state comes last, and so also shows that the file was written to its
	 * end. */
	for (const char *state; read && at < end && (state = at + strlen(at) + 1) < end;
	     at = state + strlen(state) + 1) {
		if (!*at)
			return text_equal(state, program_state) ?
			    json_parse_object(answer, strlen(answer)) :
			    NULL;
		if (!text_equal(state, state_of(at, AT_SYMLINK_NOFOLLOW)))
			break;
	}
	return NULL;
}

void memo_note(const char *path)
{
	add_text(&seen, path);
	add_text(&seen, state_of(path, AT_SYMLINK_NOFOLLOW));
}

/* A failure only means that the next survey is made afresh too. */
void memo_keep(const cJSON *answer)
{
	struct buffer text = { 0 };

	add_text(&text, json_compact(answer));
	buffer_append(&text, seen.data, seen.length);
	add_text(&text, "");
	add_text(&text, program_state);
	if (file >= 0 && !has_recent_change && flock(file, LOCK_EX | LOCK_NB) == 0 &&
	    ftruncate(file, 0) == 0 && lseek(file, 0, SEEK_SET) == 0)
		write_all(file, text.data, text.length);
}
