/* guest-wait: wait for text in the guest's log, a file in its folder, or its end. inotify wakes it.
 */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/confine.h"
#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/encoding.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/request.h"
#include "lib/session/log-reader.h"
#include "lib/session/recorder.h"
#include "lib/session/runtime.h"

enum { GRACE_MS = 3000, SEARCH_LIMIT = 64 << 20, LINE_REACH = 500 };
#define CHANGES (IN_MODIFY | IN_CREATE | IN_MOVED_TO | IN_CLOSE_WRITE | IN_ATTRIB | IN_DELETE)

struct waiter {
	int folder, changes;
	const char *name, *text; /* a file, and what it or else the log must hold */
	int64_t count;
	struct list digests; /* or one of which the file must have */
	int parent_watch;
	bool closed; /* by a writer, as the last thing that happened to it */
	cJSON *result;
	char *instead; /* what the last look saw */
	char *tail;    /* and how the content ended, which is for the caller and not the record */
	int absence;   /* or the errno that kept it from the file */
};

static void saw(struct waiter *waiter, char *instead)
{
	free(waiter->instead);
	waiter->instead = instead;
	free(waiter->tail);
	waiter->tail = NULL;
}

static void saw_content(struct waiter *waiter, char *instead, struct buffer text)
{
	const char *encoding = waiter->name ? encoding_foreign(text.data, text.length) : NULL;

	saw(waiter, encoding ? format("%s, and seems to be in %s", instead, encoding) : instead);
	if (encoding)
		free(instead);
	waiter->tail = log_last_lines(text);
}

static noreturn void give_up(struct waiter *waiter, const char *code, const char *when)
{
	const char *summary = format("%s %s", when, waiter->instead), *content = "";

	if (waiter->tail)
		content = *waiter->tail ? format("; it ends: %s", waiter->tail) : "; it is empty";
	if (waiter->tail)
		json_set_string(waiter->result, "summary", summary);
	die_add_details(json_compact(waiter->result));
	die(EXIT_REFUSED, code, "%s%s", summary, content);
}

static void report_line(cJSON *result, struct buffer text, const char *found)
{
	const char *start = found, *end = found;

	while (start > text.data && found - start < LINE_REACH && !strchr("\r\n", start[-1]))
		start--;
	while (end < text.data + text.length && end - found < LINE_REACH && !strchr("\r\n", *end))
		end++;
	json_set_string(result, "line", text_repair(start, (size_t)(end - start)));
	json_set_bool(result, "self_reported", true);
}

/* Frees text. */
static bool search(struct waiter *waiter, struct buffer text, const char *place)
{
	size_t length = strlen(waiter->text);
	const char *found = NULL;
	int64_t count = 0;

	for (const char *at = text.data; count < waiter->count &&
	     (found = memmem(at, (size_t)(text.data + text.length - at), waiter->text, length));
	     count++)
		at = found + length;
	if (found)
		report_line(waiter->result, text, found);
	else if (count == 0)
		saw_content(waiter, format("%s did not contain \"%s\"", place, waiter->text), text);
	else
		saw_content(waiter,
		    format("%s contained \"%s\" only %lld time%s, and not %lld", place,
			waiter->text, (long long)count, count == 1 ? "" : "s",
			(long long)waiter->count),
		    text);
	free(text.data);
	return found != NULL;
}

/* The last lines are quoted without it. */
static const char *unseen_ending(struct buffer text)
{
	size_t end = text.length - (text.length && text.data[text.length - 1] == '\n');

	if (!end || !text.data[end - 1] || !strchr(" \t\r\n", text.data[end - 1]))
		return "";
	if (text.data[end - 1] == '\r')
		return ", with a carriage return at its end";
	return text.data[end - 1] == '\n' ? ", with a blank line at its end" :
					    ", with a space at its end";
}

/* Frees text. */
static bool has_digest(struct waiter *waiter, struct buffer text)
{
	struct digest digest = digest_bytes(text.data, text.length);
	bool met = false;

	for (size_t i = 0; i < waiter->digests.count; i++)
		met |= strcasecmp(waiter->digests.items[i], digest.text) == 0;
	json_set_string(waiter->result, "sha256", digest.text);
	saw_content(
	    waiter, format("%s had other content%s", waiter->name, unseen_ending(text)), text);
	free(text.data);
	return met;
}

static int watch_folder(const struct waiter *waiter, int folder)
{
	char *path = format("/proc/self/fd/%d", folder);
	int watch = inotify_add_watch(waiter->changes, path, CHANGES);

	if (watch < 0 && errno != EACCES)
		die_system("cannot watch a folder");
	free(path);
	return watch;
}

/* From the top down, so that a folder that is made meanwhile is not missed. */
static int watch_parents(const struct waiter *waiter, const char *name)
{
	char *parent = path_parent(name);

	if (!text_equal(parent, "."))
		watch_parents(waiter, parent);
	int folder = runtime_open(waiter->folder, parent, O_RDONLY | O_DIRECTORY);
	int watch = folder < 0 ? -1 : watch_folder(waiter, folder);

	close(folder);
	free(parent);
	return watch;
}

/* The kernel grants a read lease only on a file that nobody has open for writing. */
static bool has_writer(int file)
{
	if (fcntl(file, F_SETLEASE, F_RDLCK) < 0)
		return errno == EAGAIN;
	fcntl(file, F_SETLEASE, F_UNLCK);
	return false;
}

static bool look_at_file(struct waiter *waiter)
{
	struct buffer text = { 0 };
	struct stat status;
	bool met = false;

	waiter->parent_watch = watch_parents(waiter, waiter->name);
	int file = runtime_open_regular(waiter->folder, waiter->name);

	if (file < 0 || fstat(file, &status) < 0) {
		waiter->absence = errno;
		return false;
	}
	waiter->absence = 0;
	json_set_integer(waiter->result, "bytes", status.st_size);
	if ((waiter->text || waiter->digests.count) && !read_bounded(file, SEARCH_LIMIT, &text))
		die(EXIT_REFUSED, "no-file",
		    "cannot search %s, which may be past the limit of %d MiB: %s", waiter->name,
		    SEARCH_LIMIT >> 20, strerror(errno));
	if (waiter->text)
		met = search(waiter, text, waiter->name);
	else if (waiter->digests.count)
		met = has_digest(waiter, text);
	else if (!(met = waiter->closed || !has_writer(file)))
		saw(waiter,
		    format("the guest still had %s open for writing; see --text", waiter->name));
	close(file);
	return met;
}

static bool look(struct waiter *waiter, bool ended)
{
	if (waiter->name)
		return look_at_file(waiter);
	if (waiter->text)
		return search(waiter, log_read_at(waiter->folder, "guest.log"), "the log");
	saw(waiter, copy_string("the program was still running"));
	return ended;
}

/* The event of a close comes just before the kernel would grant the lease, and none comes after. */
static void take_changes(struct waiter *waiter)
{
	_Alignas(struct inotify_event) char events[16384];
	ssize_t length = read(waiter->changes, events, sizeof(events));

	for (ssize_t at = 0; at < length && waiter->name;) {
		const struct inotify_event *event = (const void *)(events + at);

		if (event->wd == waiter->parent_watch && event->len &&
		    text_equal(event->name, path_name(waiter->name)))
			waiter->closed = event->mask & IN_CLOSE_WRITE;
		at += (ssize_t)(sizeof(*event) + event->len);
	}
}

int main(int argc, char **argv)
{
	struct arguments arguments =
	    command_parse(VERB_GUEST_WAIT, AS_TOOL, (const char *const *)argv + (argc > 0));
	const cJSON *parameters = guest_wait_request(&arguments).parameters;
	struct waiter waiter = { .name = json_string(parameters, "name"),
		.text = json_string(parameters, "text"),
		.count = json_integer(parameters, "count", 1),
		.digests = json_strings(json_get(parameters, "sha256")),
		.result = json_object() };
	int64_t timeout = json_integer(parameters, "timeout_ms", 0), started = clock_now();
	int session = option_descriptor(&arguments, "--session-fd", false);

	json_merge(waiter.result, parameters, WORDS("condition", "name"));
	recorder_request("wait", parameters, timeout + GRACE_MS);
	/* What a lease's holder gets when another opens the file. */
	signal(SIGIO, SIG_IGN);
	waiter.folder = waiter.name ? runtime_enter(&arguments, false) :
				      option_descriptor(&arguments, "--logs-fd", false);
	if (!waiter.name)
		confine(&(struct confinement){
		    waiter.text ? CALLS_READ | CALLS_RUNTIME : 0, .folder = waiter.folder });
	recorder_await_turn();
	if ((waiter.changes = waiter.folder < 0 ? -1 : inotify_init1(IN_CLOEXEC)) < 0 &&
	    waiter.folder >= 0)
		die_system("cannot watch for changes");
	if (waiter.text && !waiter.name)
		watch_folder(&waiter, waiter.folder);
	for (bool ended = session < 0, late = false; !look(&waiter, ended);) {
		struct pollfd watched[] = { { waiter.changes, POLLIN, 0 }, { session, POLLIN, 0 } };

		if ((ended || late) && waiter.absence)
			saw(&waiter, runtime_absence(waiter.folder, waiter.name, waiter.absence));
		if (ended)
			give_up(&waiter, "not-running", "the session has ended, and");
		json_set_integer(waiter.result, "waited_ms", clock_now() - started);
		if (late)
			give_up(&waiter, "timeout", format("after %g s,", (double)timeout / 1000));
		poll_until(watched, LENGTH(watched), started + timeout);
		if (watched[0].revents)
			take_changes(&waiter);
		ended = watched[1].revents;
		late = clock_now() >= started + timeout;
	}
	json_set_integer(waiter.result, "waited_ms", clock_now() - started);
	json_print(waiter.result);
	return EXIT_DONE;
}
