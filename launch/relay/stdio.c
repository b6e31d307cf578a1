#include "launch/relay/stdio.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/process.h"

static void open_pipe(struct stdio *stdio, int number)
{
	bool input = number == STDIN_FILENO;
	struct flow *flow = &stdio->flows[number];
	int ends[2];

	make_pipe(ends);
	/* The sandbox's user may be another, and must be able to open /dev/stdout. */
	if (!share_pipe(ends[0], 0666) || fcntl(ends[input], F_SETFL, O_NONBLOCK) < 0)
		die_system("cannot make a pipe");
	stdio->theirs[number] = ends[!input];
	*flow = (struct flow){ .from = input ? number : ends[0],
		.to = input ? ends[1] : number,
		.most = input ? 0 : PIPE_BUF };
}

void stdio_open(struct stdio *stdio)
{
	struct stat status[3];

	for (int i = 0; i < 3; i++) {
		if (fstat(i, &status[i]) < 0)
			die_system("cannot look at descriptor %d", i);
		stdio->theirs[i] = i;
		stdio->flows[i].ended = true;
		if (isatty(i) || (i == STDIN_FILENO && share_pipe(i, 0644)))
			continue;
		/* After 2>&1 there must be one pipe, or the order would be lost. */
		if (i == STDERR_FILENO && status[i].st_dev == status[1].st_dev &&
		    status[i].st_ino == status[1].st_ino)
			stdio->theirs[i] = stdio->theirs[1];
		else
			open_pipe(stdio, i);
	}
}

void stdio_close_theirs(struct stdio *stdio)
{
	/* The input's stays open, so that we can count what is left in it. */
	for (int i = 1; i < 3; i++)
		if (!stdio->flows[i].ended)
			close(stdio->theirs[i]);
}

static void remember(struct stdio *stdio, const char *bytes, size_t length)
{
	if (stdio->recent_length + length > sizeof(stdio->recent)) {
		memmove(
		    stdio->recent, stdio->recent + stdio->recent_length - FLOW_BLOCK, FLOW_BLOCK);
		stdio->recent_length = FLOW_BLOCK;
	}
	memcpy(stdio->recent + stdio->recent_length, bytes, length);
	stdio->recent_length += length;
}

/* Returns how many bytes it has read. */
static size_t move(struct stdio *stdio, int number)
{
	struct flow *flow = &stdio->flows[number];
	size_t length = flow_move(flow);

	if (number != STDIN_FILENO)
		remember(stdio, flow->bytes, length);
	/* So that the program gets its end of file, or its SIGPIPE. */
	if (flow->ended)
		close(number == STDIN_FILENO ? flow->to : flow->from);
	return length;
}

void stdio_move(struct stdio *stdio, const struct pollfd watched[3])
{
	for (int i = 0; i < 3; i++)
		if (watched[i].revents)
			move(stdio, i);
}

static long unread_in(int pipe)
{
	int count = 0;

	return ioctl(pipe, FIONREAD, &count) == 0 ? count : 0;
}

void stdio_finish(struct stdio *stdio)
{
	const struct flow *input = &stdio->flows[STDIN_FILENO];

	if (stdio->theirs[STDIN_FILENO] != STDIN_FILENO)
		lseek(STDIN_FILENO,
		    -(unread_in(stdio->theirs[STDIN_FILENO]) + (long)(input->end - input->start)),
		    SEEK_CUR);
	/* Not to the end of file: a process that the program left behind may hold the pipe. */
	for (int i = 1; i < 3; i++) {
		struct flow *flow = &stdio->flows[i];

		for (long left = flow->ended ? 0 : unread_in(flow->from);
		     !flow->ended && (left > 0 || flow->start < flow->end);) {
			struct pollfd wish = flow_wish(flow);

			if (!poll_until(&wish, 1, wish.events == POLLIN ? 0 : NO_DEADLINE))
				break;
			left -= (long)move(stdio, i);
		}
	}
}
