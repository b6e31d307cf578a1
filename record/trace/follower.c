#include "record/trace/follower.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/address.h"
#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/process.h"
#include "record/trace/keeping.h"

/* More commands than this at once are not answered, and so have no frame. */
enum { ASKER_LIMIT = 256, ANSWER_LIMIT = 1 << 20 };

static int open_door(const struct store *store, enum follower_name name)
{
	struct sockaddr_un address = unix_address(trace_socket_path(store->folder, name));
	int door = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

	close(store_subfolder(store, SESSION_LOCKS));
	unlinkat(store->folder, trace_socket_name(name), 0);
	if (door < 0 || bind(door, (struct sockaddr *)&address, sizeof(address)) < 0 ||
	    listen(door, ASKER_LIMIT) < 0)
		die_system("cannot make a socket in %s", store->path);
	return door;
}

static int start_tool(const char *const *words)
{
	struct command command = { .words = words };
	int ends[2];

	make_socket_pair(SOCK_STREAM, ends);
	command_pass(&command, ends[1], STDIN_FILENO);
	command_pass(&command, ends[1], STDOUT_FILENO);
	/* Its last words come to us. They may quote a title, which a log must not keep. */
	command_pass(&command, memory_file("", 0), STDERR_FILENO);
	close(process_start(&command).pidfd);
	close(ends[1]);
	return ends[0];
}

bool follower_begin(struct follower *follower, const struct store *store, enum follower_name name,
    const char *const *tool)
{
	*follower = (struct follower){ store, .chore_at = NO_DEADLINE,
		.askers = allocate(ASKER_LIMIT, sizeof(int)) };
	follower->tool = start_tool(tool);
	follower->door = open_door(store, name);
	follower->signals = signal_descriptor((const int[]){ SIGTERM, SIGINT, SIGHUP, 0 });
	signal(SIGPIPE, SIG_IGN);
	store_confine(store, CALLS_ACCEPT);
	follower->record = store_current(store);
	if (record_has_ended(follower->record))
		die(EXIT_REFUSED, "not-running", "%s has no open generation", store->path);
	follower->generation = json_integer(follower->record, "generation", 0);
	follower->began = clock_of_utc(json_string(follower->record, "started_at"));
	store_lock(store, LOCK_EX);
	follower->index = trace_index_create(store, follower->generation);
	store_unlock(store);
	return json_true(follower_hear(follower), "ready");
}

void follower_announce(int descriptor)
{
	if (descriptor >= 0 && (!write_all(descriptor, "ready\n", 6) || close(descriptor) < 0))
		die_system("cannot say that the trace has begun");
}

/* The first two of watched are ours to fill. False at the deadline. */
static bool await_any(
    struct follower *follower, struct pollfd *watched, nfds_t count, int64_t deadline)
{
	watched[0] = (struct pollfd){ follower->signals, POLLIN, 0 };
	watched[1] = (struct pollfd){ follower->tool, POLLIN, 0 };
	for (;;) {
		if (clock_now() >= follower->chore_at) {
			follower->chore_at = NO_DEADLINE;
			follower->chore(follower->context);
		}
		bool woken = poll_until(watched, count, MIN(deadline, follower->chore_at));

		follower->stopping |= woken && watched[0].revents;
		if (woken || clock_now() >= deadline)
			return woken;
	}
}

static bool read_more(struct follower *follower)
{
	static char block[1 << 16];
	struct pollfd watched[2];

	await_any(follower, watched, LENGTH(watched), NO_DEADLINE);
	ssize_t length = follower->stopping ? 0 : read(follower->tool, block, sizeof(block));

	if (length > 0)
		buffer_append(&follower->unread, block, (size_t)length);
	return length > 0;
}

static void consume(struct buffer *unread, size_t length)
{
	unread->length -= length;
	memmove(unread->data, unread->data + length, unread->length + 1);
}

static cJSON *read_line(struct follower *follower)
{
	struct buffer *unread = &follower->unread;
	const char *newline;

	while (!(newline = memchr(buffer_string(unread), '\n', unread->length)))
		if (unread->length > ANSWER_LIMIT || !read_more(follower))
			return NULL;
	size_t length = (size_t)(newline - unread->data) + 1;
	cJSON *line = json_parse_object(unread->data, length);

	consume(unread, length);
	if (!json_string(line, "error"))
		return line;
	follower->error = line;
	return NULL;
}

/* News that comes before an answer is covered by that answer. */
cJSON *follower_hear(struct follower *follower)
{
	cJSON *line;

	while (json_true(line = read_line(follower), "changed"))
		cJSON_Delete(line);
	return line;
}

cJSON *follower_ask(struct follower *follower, const char *question)
{
	char *line = format("%s\n", question);

	follower->changed = false;
	/* If the tool has ended, its error is there to read. */
	send(follower->tool, line, strlen(line), MSG_NOSIGNAL);
	free(line);
	return follower_hear(follower);
}

bool follower_read(struct follower *follower, size_t length, struct buffer *out)
{
	while (follower->unread.length < length)
		if (!read_more(follower))
			return false;
	buffer_append(out, follower->unread.data, length);
	consume(&follower->unread, length);
	return true;
}

static struct news hear_asker(struct follower *follower, size_t which)
{
	struct news news = { NEWS_QUESTION, .asker = follower->askers[which] };

	if (recv(news.asker, &news.question, sizeof(news.question), 0) == sizeof(news.question))
		return news;
	close(news.asker);
	follower->askers[which] = follower->askers[--follower->asker_count];
	news.kind = NEWS_HANGUP;
	return news;
}

static void admit(struct follower *follower)
{
	int asker = accept4(follower->door, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

	if (asker >= 0 && follower->asker_count == ASKER_LIMIT)
		close(asker);
	else if (asker >= 0)
		follower->askers[follower->asker_count++] = asker;
}

static struct news hear_news(struct follower *follower)
{
	cJSON *line = read_line(follower);
	struct news news = { .kind = json_true(line, "changed") ? NEWS_NONE : NEWS_OVER };

	follower->changed = true;
	cJSON_Delete(line);
	return news;
}

struct news follower_await(struct follower *follower, int64_t deadline)
{
	enum { TOOL = 1, DOOR, FIRST_ASKER };
	struct pollfd watched[FIRST_ASKER + ASKER_LIMIT];

	if (follower->unread.length)
		return hear_news(follower);
	watched[DOOR] = (struct pollfd){ follower->door, POLLIN, 0 };
	for (size_t i = 0; i < follower->asker_count; i++)
		watched[FIRST_ASKER + i] = (struct pollfd){ follower->askers[i], POLLIN, 0 };
	if (!await_any(follower, watched, FIRST_ASKER + follower->asker_count, deadline))
		return (struct news){ .kind = NEWS_NONE };
	if (follower->stopping)
		return (struct news){ .kind = NEWS_OVER };
	if (watched[TOOL].revents)
		return hear_news(follower);
	for (size_t i = 0; i < follower->asker_count; i++)
		if (watched[FIRST_ASKER + i].revents)
			return hear_asker(follower, i);
	admit(follower);
	return (struct news){ .kind = NEWS_NONE };
}

bool follower_answer(struct news news, int64_t number)
{
	news.question.number = number;
	return send(news.asker, &news.question, sizeof(news.question), MSG_NOSIGNAL) > 0;
}

cJSON *follower_controls(const struct follower *follower)
{
	cJSON *controls = json_read_file(follower->store->folder, SESSION_CONTROLS);

	if (json_integer(controls, "generation", 0) == follower->generation)
		return controls;
	cJSON_Delete(controls);
	return NULL;
}

cJSON *follower_line(const struct follower *follower, const char *action)
{
	cJSON *line = json_object();

	json_set_string(line, "phase", "observation");
	json_set_string(line, "action", action);
	json_set_integer(line, "at", MAX(clock_now() - follower->began, 0));
	return line;
}

void follower_write(struct follower *follower, cJSON *line)
{
	action_log_refresh(&follower->index);
	action_log_append(&follower->index, line);
	cJSON_Delete(line);
}
