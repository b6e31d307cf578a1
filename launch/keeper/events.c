/* Everything that the keeper waits for, it waits for here. */
#include "launch/keeper/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/message.h"
#include "lib/base/text.h"
#include "lib/session/guest-protocol.h"
#include "lib/session/session-folder.h"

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

static void hear_guest(struct keeper *keeper)
{
	struct ending *ending = &keeper->ending;
	struct message message;
	int number;

	/* A line that was closed with a word of ours unread gives an error first, and its own words
	 * after. */
	if (errno = 0, !message_receive(keeper->control, &message)) {
		keeper->control = errno == ECONNRESET ? keeper->control : -1;
		return;
	}
	message_close(&message);
	if (message_is(&message, GUEST_WAITING, &number)) {
		keeper->guest_waiting = true;
		keeper->guest_init = message.sender;
	}
	if (message_is(&message, GUEST_LIMIT, &number) && number < LIMITS)
		ending->limits_hit[number] = true;
	message_is(&message, GUEST_FAILED, &ending->exec_error);
	ending->guest_started |= message_is(&message, GUEST_STARTED, &number);
	ending->killed |= message_is(&message, GUEST_KILLED, &ending->status);
	ending->guest_ended |=
	    ending->killed || message_is(&message, GUEST_EXITED, &ending->status);
}

/* If it is dropped, its line closes, and that tells the one who asked. */
static void pass_request(const struct keeper *keeper)
{
	struct message message;
	int unused;

	if (message_receive(keeper->spawn, &message) &&
	    (message_is(&message, GUEST_SPAWN, &unused) ||
		message_is(&message, GUEST_LISTEN, &unused)) &&
	    keeper->ending.was_ready && !keeper_must_end(keeper))
		message_send(keeper->control, &message);
	message_close(&message);
}

/* It ends of itself, with status 0, when the guest has. */
static void hear_relay(struct keeper *keeper)
{
	if (process_wait(keeper->relay) != EXIT_DONE && !keeper_must_end(keeper))
		keeper_fail(keeper, "service-failed", "the relay of the forwarded ports died");
	keeper->relay.pid = 0;
}

static void hear_proxy(struct keeper *keeper)
{
	process_wait(keeper->proxy.sandbox);
	keeper->proxy.sandbox.pid = 0;
	if (!keeper_must_end(keeper))
		keeper_fail(keeper, "service-failed", "the proxy died; see xwitness log proxy");
}

static void hear_logger(struct keeper *keeper)
{
	unsigned char answer[2];

	if (read(keeper->logger, answer, sizeof(answer)) != sizeof(answer) ||
	    answer[1] >= WATCH_LIMIT)
		keeper->logger = -1;
	else
		(answer[0] == WATCH_SEEN ? keeper->seen : keeper->armed)[answer[1]] = true;
}

/* rfc868d writes a newline when it listens. Its finish script writes a word, after the record. */
static void hear_time_service(struct keeper *keeper)
{
	char byte = 0;

	if (read(keeper->time_service, &byte, 1) == 1 && byte == '\n') {
		keeper->time_ready = true;
		return;
	}
	keeper->time_service = -1;
	if (!keeper->configuration->time_service || keeper_must_end(keeper))
		return;
	const cJSON *provenance = json_get(session_folder_record(keeper->folder), "provenance");

	keeper->time_served =
	    json_get(provenance, "time_service") && json_get(provenance, "time_service_exit");
	if (!keeper->time_served && byte)
		keeper_fail(keeper, "service-failed", "the time service ended without its records");
}

static void hear_notice(struct keeper *keeper)
{
	struct signalfd_siginfo received;
	struct list ended = { 0 };

	if (read(keeper->notices, &received, sizeof(received)) < 0)
		die_system("cannot receive signals");
	keeper->socket_made |= faccessat(keeper->sockets, "X0", F_OK, AT_SYMLINK_NOFOLLOW) == 0;
	list_folder(keeper->ended, ".", &ended);
	keeper->service_ended = ended.count > 0;
}

enum wake keeper_await(struct keeper *keeper, int other, int64_t deadline)
{
	/* In order of precedence: last words are heard before the tree's end. */
	enum {
		CONTROL,
		LOGGER,
		TIME,
		SIGNALS,
		NOTIFY,
		NOTICES,
		OTHER,
		RELAY,
		PROXY,
		SPAWN,
		HOLDER
	};
	struct pollfd watched[] = {
		[CONTROL] = { keeper->control, POLLIN, 0 },
		[LOGGER] = { keeper->logger, POLLIN, 0 },
		[TIME] = { keeper->time_service, POLLIN, 0 },
		[SIGNALS] = { keeper->signals, POLLIN, 0 },
		[NOTIFY] = { keeper->notify, 0, 0 },
		[NOTICES] = { keeper->notices, POLLIN, 0 },
		[OTHER] = { other, POLLIN, 0 },
		[RELAY] = { keeper->relay.pid ? keeper->relay.pidfd : -1, POLLIN, 0 },
		[PROXY] = { keeper->proxy.sandbox.pid ? keeper->proxy.sandbox.pidfd : -1, POLLIN,
		    0 },
		[SPAWN] = { keeper->spawn, POLLIN, 0 },
		[HOLDER] = { keeper->holder.pid && !keeper->ending.tree_ended ?
			keeper->holder.pidfd :
			-1,
		    POLLIN, 0 },
	};

	if (!poll_until(watched, LENGTH(watched), deadline))
		return WOKE_DEADLINE;
	if (watched[CONTROL].revents) {
		hear_guest(keeper);
	} else if (watched[LOGGER].revents) {
		hear_logger(keeper);
	} else if (watched[TIME].revents) {
		hear_time_service(keeper);
	} else if (watched[SIGNALS].revents) {
		hear_signal(keeper);
	} else if (watched[NOTIFY].revents) {
		/* Whoever wanted this session has been interrupted before it was ready. */
		keeper->ending.stop_requested = true;
		keeper->notify = -1;
	} else if (watched[NOTICES].revents) {
		hear_notice(keeper);
	} else if (watched[OTHER].revents) {
		return WOKE_OTHER;
	} else if (watched[RELAY].revents) {
		hear_relay(keeper);
	} else if (watched[PROXY].revents) {
		hear_proxy(keeper);
	} else if (watched[SPAWN].revents) {
		pass_request(keeper);
	} else {
		keeper->ending.tree_ended = true;
	}
	return WOKE_NEWS;
}

bool keeper_must_end(const struct keeper *keeper)
{
	const struct ending *ending = &keeper->ending;

	return ending->stop_requested || ending->timed_out || ending->failure ||
	    ending->exec_error || ending->guest_ended || keeper->service_ended ||
	    ending->tree_ended;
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

bool keeper_await_line(struct keeper *keeper, int line, int64_t deadline, const char *failure)
{
	char byte = 0;

	if (!keeper_await_descriptor(keeper, line, deadline))
		return false;
	if (read(line, &byte, 1) != 1)
		keeper_fail(keeper, "service-failed", failure);
	return !keeper_must_end(keeper);
}

void keeper_tell_guest(const struct keeper *keeper, const char *word, int number)
{
	/* If it has gone, the tree's end will say so. */
	message_say(keeper->control, word, number);
}

bool keeper_await_flag(struct keeper *keeper, const bool *flag, int64_t deadline)
{
	while (!*flag && !keeper_must_end(keeper))
		keeper->ending.timed_out = keeper_await(keeper, -1, deadline) == WOKE_DEADLINE;
	return !keeper_must_end(keeper);
}

void keeper_watch(const struct keeper *keeper, int id, const char *text)
{
	/* If the logger has gone, the watch is never armed and the text never seen. */
	dprintf(keeper->logger, "%c%s", id, text);
}

void keeper_fail(struct keeper *keeper, const char *code, const char *message)
{
	keeper->ending.failure = json_error(code, message);
}
