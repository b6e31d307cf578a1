#include "record/tool.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/pidfd.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/path.h"
#include "record/action-log.h"

enum {
	/* For a tool to read its arguments and state its request. */
	REQUEST_MS = 30000,
	/* For a tool to report for itself that its time is up, or its server gone. */
	GRACE_MS = 2000,
};

struct tool tool_follow(const struct command *command, struct launched launched)
{
	return (struct tool){ .name = path_name(command->words[0]),
		.child = launched.child,
		.resident = launched.resident,
		.channel = launched.channel,
		.signals = -1,
		.session = command->namespaces > 0 ? command->namespaces : -1,
		.started = clock_now(),
		.deadline = clock_now() + REQUEST_MS,
		.review_at = NO_DEADLINE };
}

/* A tool that has died meanwhile is found out by tool_finish(). */
static void say(const struct tool *tool, const char *text)
{
	send(tool->channel, text, strlen(text), MSG_NOSIGNAL);
}

static void signal_tool(const struct tool *tool, int number)
{
	pidfd_send_signal(tool->child.pidfd, number, NULL, 0);
}

static void start_time(struct tool *tool)
{
	tool->deadline = clock_now() + json_integer(tool->request, "limit_ms", 0) + GRACE_MS;
}

void tool_cue(struct tool *tool)
{
	tool->deadline = clock_now() + REQUEST_MS;
	say(tool, "\n");
}

void tool_give_turn(struct tool *tool, const cJSON *turn)
{
	tool->signals =
	    signal_descriptor((const int[]){ SIGTERM, SIGINT, SIGHUP, CONTROLS_SIGNAL, 0 });
	tool->started = clock_now();
	start_time(tool);
	say(tool, format("%s\n", json_compact(turn)));
}

void tool_cancel(const struct tool *tool)
{
	if (tool->child.pid)
		signal_tool(tool, SIGKILL);
}

static int await_status(struct tool *tool)
{
	int status = tool->resident ? resident_wait(tool->resident) : process_wait(tool->child);

	tool->child.pid = 0;
	return status;
}

void tool_dismiss(struct tool *tool)
{
	if (!tool->child.pid)
		return;
	signal_tool(tool, SIGKILL);
	await_status(tool);
}

static void hurry(struct tool *tool)
{
	if (tool->deadline > clock_now() + GRACE_MS)
		tool->deadline = clock_now() + GRACE_MS;
}

static bool is_told_to_end(int signals)
{
	struct signalfd_siginfo received;

	return read(signals, &received, sizeof(received)) > 0 &&
	    received.ssi_signo != CONTROLS_SIGNAL;
}

bool tool_await_news(const struct tool *tool, int64_t deadline)
{
	struct pollfd watched[] = { { tool->signals, POLLIN, 0 }, { tool->session, POLLIN, 0 },
		{ tool->child.pidfd, POLLIN, 0 } };

	return !poll_until(watched, LENGTH(watched), deadline) ||
	    (watched[0].revents && !is_told_to_end(tool->signals));
}

/* Waits for descriptor, passing signals on meanwhile. Kills a tool that passes its deadline. */
static bool await(struct tool *tool, int descriptor)
{
	for (;;) {
		struct pollfd watched[] = { { descriptor, POLLIN, 0 }, { tool->signals, POLLIN, 0 },
			{ tool->session, POLLIN, 0 } };

		if (!poll_until(watched, LENGTH(watched), MIN(tool->deadline, tool->review_at)) &&
		    clock_now() >= tool->deadline) {
			tool->overran = true;
			signal_tool(tool, SIGKILL);
			return false;
		}
		if (watched[0].revents)
			return true;
		if (watched[2].revents) {
			tool->session = -1;
			hurry(tool);
		} else if ((watched[1].revents && is_told_to_end(tool->signals)) ||
		    (tool->must_stop && tool->must_stop(tool->context))) {
			tool->review_at = NO_DEADLINE;
			signal_tool(tool, SIGTERM);
			hurry(tool);
		}
	}
}

/* NULL when there are no more. A line that is no JSON object counts as an empty one. */
static cJSON *next_message(struct tool *tool)
{
	struct buffer *unread = &tool->unread;
	char block[65536], *newline;

	while (!(newline = memchr(buffer_string(unread), '\n', unread->length))) {
		ssize_t length = unread->length < LINE_LIMIT - 4096 && await(tool, tool->channel) ?
		    read(tool->channel, block, sizeof(block)) :
		    0;

		if (length <= 0)
			return NULL;
		buffer_append(unread, block, (size_t)length);
	}
	size_t length = (size_t)(newline - unread->data);
	cJSON *message = json_parse_object(unread->data, length);

	unread->length -= length + 1;
	memmove(unread->data, newline + 1, unread->length);
	return message ? message : json_object();
}

bool tool_listen(struct tool *tool)
{
	for (cJSON *message; (message = next_message(tool));) {
		if (!tool->request && json_string(json_get(message, "request"), "action")) {
			tool->request = json_get(message, "request");
			return true;
		} else if (tool->request && !tool->intent && json_get(message, "intent")) {
			tool->intent = json_get(message, "intent");
			return true;
		} else if (tool->intent && json_get(message, "go")) {
			tool->went_ahead = true;
		} else if (tool->intent && !tool->done && json_get(message, "done")) {
			tool->done = json_get(message, "done");
		} else if (tool->request && tool->reply && json_get(message, "end")) {
			tool->succeeded = !tool->resident && !json_get(tool->reply, "error");
			if (tool->succeeded)
				return false;
		} else {
			cJSON_Delete(tool->reply);
			tool->reply = message;
		}
	}
	return false;
}

void tool_acknowledge(struct tool *tool)
{
	start_time(tool);
	say(tool, "\n");
}

int tool_finish(struct tool *tool)
{
	close(tool->channel);
	if (tool->succeeded)
		return EXIT_DONE;
	await(tool, tool->resident ? tool->resident->door : tool->child.pidfd);
	int status = await_status(tool);

	if (status == EXIT_DONE ? tool->request && tool->reply :
				  status < 128 && json_string(tool->reply, "error"))
		return status;
	const char *message = tool->overran ? format("%s passed its time limit", tool->name) :
	    status > 128 ? format("%s was killed by signal %d", tool->name, status - 128) :
			   format("%s ended with status %d and no report", tool->name, status);

	warn("%s", message);
	tool->killed = status > 128;
	tool->reply = json_error(tool->overran ? "timeout" : "interrupted", message);
	return tool->overran ? EXIT_REFUSED : EXIT_SYSTEM;
}
