/* Everything that the keeper waits for, it waits for here. */
#include "launch/keeper/keeper.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "launch/guest-protocol.h"
#include "lib/clock.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/session-folder.h"
#include "lib/text.h"

void keeper_limit_guest(struct keeper *keeper, int64_t milliseconds)
{
	keeper->kill_at = MIN(keeper->kill_at, clock_now() + milliseconds);
}

/* xwitness stop sends its --timeout along with the signal. */
static void hear_signal(struct keeper *keeper)
{
	struct signalfd_siginfo received;

	if (read(keeper->signals, &received, sizeof(received)) != sizeof(received))
		die_system("cannot receive signals");
	if (received.ssi_code == SI_QUEUE)
		keeper_limit_guest(keeper, received.ssi_int);
	keeper->ending.stop_requested = true;
}

/* The kernel adds the sender's pid, translated into our namespace. */
static bool receive(int socket, char *text, size_t size, pid_t *sender)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(struct ucred))];
	} attached = { .bytes = { 0 } };
	struct msghdr message = { .msg_iov = &(struct iovec){ text, size },
		.msg_iovlen = 1,
		.msg_control = &attached,
		.msg_controllen = sizeof(attached) };
	struct ucred credentials;

	if (recvmsg(socket, &message, 0) <= 0 || attached.header.cmsg_type != SCM_CREDENTIALS)
		return false;
	memcpy(&credentials, CMSG_DATA(&attached.header), sizeof(credentials));
	*sender = credentials.pid;
	return true;
}

static void hear_guest(struct keeper *keeper)
{
	struct ending *ending = &keeper->ending;
	char word[GUEST_MESSAGE_LIMIT] = "", *space;
	pid_t sender;

	if (!receive(keeper->control, word, sizeof(word) - 1, &sender) ||
	    !(space = strchr(word, ' '))) {
		keeper->control = -1;
		return;
	}
	int number = (int)strtol(space + 1, NULL, 10);

	*space = '\0';
	if (text_equal(word, GUEST_WAITING))
		keeper->guest_init = sender;
	if (text_equal(word, GUEST_FAILED))
		ending->exec_error = number;
	if (text_equal(word, GUEST_STARTED))
		ending->guest_started = true;
	if (text_equal(word, GUEST_EXITED) || text_equal(word, GUEST_KILLED)) {
		ending->guest_ended = true;
		ending->killed = text_equal(word, GUEST_KILLED);
		ending->status = number;
	}
}

enum wake keeper_await(struct keeper *keeper, int other, int64_t deadline)
{
	/* In order of precedence: the guest's last words are heard before the tree's end. */
	enum { CONTROL, SIGNALS, NOTIFY, OTHER, HOLDER };
	struct pollfd watched[] = {
		[CONTROL] = { keeper->control, POLLIN, 0 },
		[SIGNALS] = { keeper->signals, POLLIN, 0 },
		[NOTIFY] = { keeper->notify, 0, 0 },
		[OTHER] = { other, POLLIN, 0 },
		[HOLDER] = { keeper->holder.pid && !keeper->ending.tree_ended ?
			keeper->holder.pidfd :
			-1,
		    POLLIN, 0 },
	};

	if (!poll_until(watched, LENGTH(watched), deadline))
		return WOKE_DEADLINE;
	if (watched[CONTROL].revents) {
		hear_guest(keeper);
	} else if (watched[SIGNALS].revents) {
		hear_signal(keeper);
	} else if (watched[NOTIFY].revents) {
		/* Whoever wanted this session has been interrupted before it was ready. */
		keeper->ending.stop_requested = true;
		keeper->notify = -1;
	} else if (watched[OTHER].revents) {
		return WOKE_OTHER;
	} else {
		keeper->ending.tree_ended = true;
	}
	return WOKE_NEWS;
}

bool keeper_must_end(const struct keeper *keeper)
{
	const struct ending *ending = &keeper->ending;

	return ending->stop_requested || ending->timed_out || ending->failure ||
	    ending->exec_error || ending->guest_ended || ending->tree_ended;
}

bool keeper_await_descriptor(struct keeper *keeper, int other, int64_t deadline)
{
	while (!keeper_must_end(keeper)) {
		enum wake wake = keeper_await(keeper, other, deadline);

		if (wake == WOKE_OTHER)
			return true;
		keeper->ending.timed_out = wake == WOKE_DEADLINE;
	}
	return false;
}

void keeper_tell_guest(const struct keeper *keeper, const char *word, int number)
{
	/* If it has gone, the tree's end will say so. */
	dprintf(keeper->control, "%s %d", word, number);
}

cJSON *keeper_run(struct keeper *keeper, struct command *command, int64_t deadline)
{
	int output = memory_file("", 0);
	struct buffer text = { 0 };

	command_pass(command, output, STDOUT_FILENO);
	command_pass(command, keeper->log, STDERR_FILENO);
	struct child child = process_start(command);
	bool finished = keeper_await_descriptor(keeper, child.pidfd, deadline);

	if (!finished)
		kill(child.pid, SIGKILL);
	int status = process_wait(child);

	if (lseek(output, 0, SEEK_SET) < 0 || !read_bounded(output, RECORD_LIMIT, &text))
		die_system("cannot read from %s", command->words[0]);
	close(output);
	cJSON *said = json_parse_object(text.data, text.length);

	free(text.data);
	if (finished && status == EXIT_DONE)
		return said ? said : json_object();
	if (finished && !json_string(said, "error")) {
		said = json_object();
		json_set_string(said, "error", "system");
		json_set_string(said, "message",
		    format("%s ended with status %d", path_name(command->words[0]), status));
	}
	if (finished)
		keeper->ending.failure = said;
	return NULL;
}
