#include "launch/host/memo.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "launch/memo-file.h"
#include "lib/base/clock.h"
#include "lib/base/text.h"

/* The file has the answer, and then pairs of a path and its state, each with a NUL after it. */
static int file = -1;
static struct buffer seen;
static const char *program_state;
static bool has_recent_change;

static const char *state_of(const char *path, int flags)
{
	struct stat status = { 0 };

	fstatat(AT_FDCWD, path, &status, flags);
	has_recent_change |= clock_is_recent(status.st_ctim.tv_sec);
	return format("%jx %jx %jx.%lx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
	    (uintmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

static void add_text(struct buffer *buffer, const char *text)
{
	buffer_append(buffer, text, strlen(text) + 1);
}

void memo_open(const char *question)
{
	program_state = format("%s %s", state_of("/proc/self/exe", 0), question);
	file = memo_file_open("settings");
}

cJSON *memo_recall(void)
{
	struct buffer text = memo_file_read(file);
	const char *answer = buffer_string(&text), *end = answer + text.length,
		   *at = answer + strlen(answer) + 1;

	/* The program's own state comes last, and so also shows that the file was written to its
	 * end. */
	for (const char *state; at < end && (state = at + strlen(at) + 1) < end;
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
	if (!has_recent_change)
		memo_file_write(file, text);
}
