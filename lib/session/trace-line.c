#include "lib/session/trace-line.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/address.h"
#include "lib/base/clock.h"
#include "lib/base/memory.h"
#include "lib/session/session-folder.h"

enum { PATIENCE_MS = 3000 };

const char *trace_socket_name(enum follower_name follower)
{
	return follower == FOLLOWS_SCREEN ? SESSION_LOCKS "/trace-screen" :
					    SESSION_LOCKS "/trace-input";
}

char *trace_socket_path(int folder, enum follower_name follower)
{
	return format("/proc/self/fd/%d/%s", folder, trace_socket_name(follower));
}

struct trace_line trace_line_open(int folder)
{
	struct trace_line line = { .turn = 0 };

	for (enum follower_name follower = 0; follower < FOLLOWERS; follower++) {
		struct stat status;

		line.sockets[follower] = -1;
		/* In someone else's copy of a session it could be a link to any socket. */
		if (fstatat(folder, trace_socket_name(follower), &status, AT_SYMLINK_NOFOLLOW) <
			0 ||
		    !S_ISSOCK(status.st_mode))
			continue;
		char *path = trace_socket_path(folder, follower);

		line.sockets[follower] = unix_connect(path, SOCK_SEQPACKET | SOCK_NONBLOCK);
		release(path);
	}
	return line;
}

void trace_line_close(struct trace_line *line)
{
	for (int *socket = line->sockets; socket < line->sockets + FOLLOWERS; socket++) {
		if (*socket >= 0)
			close(*socket);
		*socket = -1;
	}
}

/* The answer to an earlier question that we gave up on may come first. */
static int64_t hear(int socket, int64_t turn, int64_t deadline)
{
	struct trace_question answer;

	while (socket >= 0 && readable_by(socket, deadline) &&
	    recv(socket, &answer, sizeof(answer), 0) == sizeof(answer))
		if (answer.turn == turn)
			return answer.number;
	return NO_FRAME;
}

static int socket_asked(const struct trace_line *line, enum follower_name follower)
{
	return follower == FOLLOWS_INPUT && line->request == TRACE_GLANCE ? -1 :
									    line->sockets[follower];
}

void trace_line_tell(struct trace_line *line, enum trace_request request, int64_t number)
{
	struct trace_question question = { request, number, ++line->turn };

	line->request = request;
	line->deadline = clock_now() + PATIENCE_MS;
	for (enum follower_name follower = 0; follower < FOLLOWERS; follower++)
		if (socket_asked(line, follower) >= 0)
			send(line->sockets[follower], &question, sizeof(question), MSG_NOSIGNAL);
}

struct trace_answer trace_line_hear(struct trace_line *line)
{
	int observer = socket_asked(line, FOLLOWS_INPUT);
	struct trace_answer answer = { hear(line->sockets[FOLLOWS_SCREEN], line->turn,
					   line->deadline),
		hear(observer, line->turn, line->deadline) == 0 };

	/* The observer then finds that it was too late, and does not blame the guest for our input.
	 */
	if (line->request == TRACE_VOUCH && !answer.observed && observer >= 0) {
		close(observer);
		line->sockets[FOLLOWS_INPUT] = -1;
	}
	return answer;
}

struct trace_answer trace_ask_once(int folder, enum trace_request request)
{
	struct trace_line line = trace_line_open(folder);

	trace_line_tell(&line, request, 0);
	struct trace_answer answer = trace_line_hear(&line);

	trace_line_close(&line);
	return answer;
}
