/* script-record: start a program, let a person work it through VNC, and write that as a script. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/command/call.h"
#include "lib/command/command.h"
#include "lib/session/session-folder.h"
#include "script/player.h"
#include "script/record/manuscript.h"

#define OWN_OPTIONS "--output", "--port", "--hot-key", "--screen-number", "--show-sensitive"
#define HOT_KEY "F9"

struct scribe {
	struct child child;
	int output, signals;
	struct buffer unread;
};

static struct arguments start_arguments(const struct arguments *arguments)
{
	struct arguments start = { arguments->syntax, .operands = arguments->operands };
	const char *profile = getenv("XWITNESS_PROFILE");

	/* Without it there would be no locators, and a password could not be told from other text.
	 */
	if (!option_given(arguments, "--a11y"))
		arguments_add(&start, "--a11y", NULL);
	if (profile && *profile && !option_given(arguments, "--profile"))
		arguments_add(&start, "--profile", profile);
	for (size_t i = 0; i < arguments->use_count; i++)
		if (!text_is_among(arguments->uses[i].name, WORDS(OWN_OPTIONS, "--session")))
			arguments_add(&start, arguments->uses[i].name, arguments->uses[i].value);
	return start;
}

/* With an empty runtime folder, as the script will have when it is played. */
static struct child start_session(const char *session, const struct arguments *start)
{
	struct list words = { 0 };
	struct child server;

	list_add(&words, "--set-aside");
	add_uses(&words, start);
	list_add(&words, "--");
	list_extend(&words, start->operands.items);
	struct called started = call_serve(session, words.items, true, &server);

	if (!started.ok)
		json_die(started.status ? started.status : EXIT_REFUSED, started.said);
	return server;
}

static struct scribe start_scribe(const char *session, const struct arguments *arguments)
{
	struct arguments view =
	    arguments_only(arguments, WORDS("--screen-number", "--show-sensitive"));
	struct scribe scribe = { .signals = signal_descriptor(
				     (const int[]){ SIGTERM, SIGINT, SIGHUP, 0 }) };
	struct list words = { 0 };
	int ends[2];

	LIST_ADD(&words, path_installed(BIN_FOLDER "/xwitness"), "takeover", "--session", session,
	    "--port", option_value(arguments, "--port", "0"), "--scribe",
	    option_value(arguments, "--hot-key", HOT_KEY));
	add_uses(&words, &view);
	struct command command = {
		.words = words.items, .death_signal = SIGTERM, .own_group = true
	};

	make_pipe(ends);
	command_pass(&command, ends[1], STDOUT_FILENO);
	command_pass(&command, memory_file("", 0), STDERR_FILENO);
	scribe.child = process_start(&command);
	scribe.output = ends[0];
	close(ends[1]);
	return scribe;
}

/* A first signal has the scribe finish its line; a second one does not wait for that. */
static bool read_more(struct scribe *scribe)
{
	static int ending = SIGTERM;
	struct pollfd watched[] = { { scribe->output, POLLIN, 0 }, { scribe->signals, POLLIN, 0 } };
	char block[4096];

	while (poll_until(watched, LENGTH(watched), NO_DEADLINE) && !watched[0].revents &&
	    read(scribe->signals, block, sizeof(block)) > 0) {
		kill(scribe->child.pid, ending);
		ending = SIGKILL;
	}
	ssize_t length = read(scribe->output, block, sizeof(block));

	if (length > 0)
		buffer_append(&scribe->unread, block, (size_t)length);
	return length > 0 && scribe->unread.length <= CLIPBOARD_LIMIT;
}

static struct buffer take(struct scribe *scribe, size_t length)
{
	struct buffer taken = { 0 }, rest = { 0 };

	buffer_append(&taken, scribe->unread.data, length);
	buffer_append(&rest, scribe->unread.data + length, scribe->unread.length - length);
	free(scribe->unread.data);
	scribe->unread = rest;
	return taken;
}

/* Its next line, and any picture that follows that. NULL at the end. */
static cJSON *hear(struct scribe *scribe, struct buffer *png)
{
	while (!memchr(buffer_string(&scribe->unread), '\n', scribe->unread.length))
		if (!read_more(scribe))
			return NULL;
	struct buffer text = take(scribe,
	    (size_t)((char *)memchr(scribe->unread.data, '\n', scribe->unread.length) -
		scribe->unread.data) +
		1);
	cJSON *line = json_parse_object(text.data, text.length);
	size_t size = (size_t)json_integer(line, "png_bytes", 0);

	while (scribe->unread.length < size)
		if (!read_more(scribe))
			return NULL;
	*png = take(scribe, size);
	return line;
}

static void invite(const cJSON *view, const struct arguments *arguments)
{
	const char *key = option_value(arguments, "--hot-key", HOT_KEY);

	warn("connect with: %s", json_string(view, "viewer"));
	warn("%s expects what is under the pointer, and Shift+%s makes the next text a secret", key,
	    key);
	warn("to finish, close the viewer, quit the program, or press Ctrl-C here");
}

/* Returns the error with which the scribe ended, or NULL. */
static cJSON *take_dictation(struct scribe *scribe, struct manuscript *manuscript)
{
	struct buffer png;
	cJSON *line;

	while ((line = hear(scribe, &png)) && !json_string(line, "error"))
		manuscript_take(manuscript, json_strings(json_get(line, "words")), &png);
	/* It gives the line that it was working on after its error. */
	for (cJSON *last; line && (last = hear(scribe, &png)) && json_get(last, "words");)
		manuscript_take(manuscript, json_strings(json_get(last, "words")), &png);
	int status = process_wait(scribe->child);

	return line || !status ?
	    line :
	    json_error("interrupted", format("the scribe ended with status %d", status));
}

static cJSON *end_session(const char *session, struct child server)
{
	call("xwitness", WORDS("stop", "--session", session), NULL, false);
	kill(server.pid, SIGTERM);
	process_wait(server);
	return call("xwitness", WORDS("status", "--session", session), NULL, false).said;
}

/* The view comes from takeover, and then an empty object once the scribe is ready. */
static cJSON *await_view(struct scribe *scribe, const char *session, struct child server)
{
	struct buffer none;
	cJSON *view = hear(scribe, &none),
	      *ready = json_string(view, "viewer") ? hear(scribe, &none) : view;

	if (ready && !json_string(ready, "error"))
		return view;
	int status = process_wait(scribe->child);

	end_session(session, server);
	json_die(status ? status : EXIT_SYSTEM, ready);
}

int main(int argc, char **argv)
{
	struct arguments arguments =
	    command_parse(VERB_RECORD, AS_COMMAND, (const char *const *)argv + (argc > 0));
	const char *path = option_value(&arguments, "--output", NULL),
		   *named = named_session(&arguments);

	if (!path)
		die_usage("name the script to write, as in: xwitness record --output edit.xw -- "
			  "mousepad");
	struct manuscript manuscript = manuscript_plan(path);
	struct arguments start = start_arguments(&arguments);
	const char *session = named ? named : session_unique_name("record");
	struct child server = start_session(session, &start);
	struct scribe scribe = start_scribe(session, &arguments);
	const cJSON *view = await_view(&scribe, session, server);

	manuscript_begin(&manuscript, &start);
	invite(view, &arguments);
	cJSON *error = take_dictation(&scribe, &manuscript), *status = end_session(session, server),
	      *result = json_object();
	const cJSON *exit = json_get(status, "exit");
	bool quit = text_equal(json_string(status, "ended_by"), "program");

	if (quit)
		manuscript_add(&manuscript,
		    WORDS("expect", "exit",
			format("%d",
			    (int)json_integer(
				exit, "code", 128 + json_integer(exit, "signal", 0)))));
	if (close(manuscript.file) < 0)
		die_system("cannot write %s", path);
	if (error && !quit)
		die(EXIT_REFUSED, json_string(error, "error"),
		    "%s; %s has what was done until then", json_string(error, "message"), path);
	json_set_string(result, "script", path_absolute(path));
	json_set_integer(result, "steps", manuscript.lines);
	json_set_integer(result, "pictures", manuscript.picture_count);
	json_set_integer(result, "secrets", manuscript.secrets);
	json_merge(result, status, WORDS("session", "session_dir", "runtime_dir"));
	json_print(result);
	return EXIT_DONE;
}
