/* xselection: set or get what is on the clipboard. What it reports never holds that. */
#include <fcntl.h>
#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/command/request.h"
#include "lib/session/recorder.h"
#include "lib/x11/connection.h"
#include "lib/x11/target.h"
#include "xinput/selection.h"

xcb_generic_event_t *clipboard_event(const struct clipboard *clipboard)
{
	xcb_flush(clipboard->connection);
	xcb_generic_event_t *event = xcb_wait_for_event(clipboard->connection);

	if (!event)
		connection_lost();
	return event;
}

xcb_window_t clipboard_owner(const struct clipboard *clipboard)
{
	const xcb_get_selection_owner_reply_t *reply =
	    xcb_get_selection_owner_reply(clipboard->connection,
		xcb_get_selection_owner(clipboard->connection, clipboard->atoms[SELECTION]), NULL);

	if (!reply)
		connection_lost();
	return reply->owner;
}

/* Selections go by the server's clock, which it tells only in an event. */
static void read_clock(struct clipboard *clipboard)
{
	xcb_change_property(clipboard->connection, XCB_PROP_MODE_REPLACE, clipboard->window,
	    XCB_ATOM_WM_NAME, XCB_ATOM_STRING, 8, 0, "");
	while (!clipboard->time) {
		const xcb_generic_event_t *event = clipboard_event(clipboard);

		if (event->response_type == XCB_PROPERTY_NOTIFY)
			clipboard->time = ((const xcb_property_notify_event_t *)event)->time;
	}
}

static struct clipboard open_clipboard(
    const struct arguments *arguments, const char *action, const cJSON *parameters)
{
	int64_t limit = connection_timeout(arguments, X_TIMEOUT_MS);
	bool primary = json_true(parameters, "primary");

	recorder_request(action, parameters, limit);
	xcb_connection_t *connection = connection_open(limit);
	struct clipboard clipboard = { .connection = connection,
		.name = primary ? "the primary selection" : "the clipboard",
		.type = json_string(parameters, "type"),
		.window = xcb_generate_id(connection) };
	const char *const atom_names[SELECTION_ATOMS] = { primary ? "PRIMARY" : "CLIPBOARD",
		clipboard.type ? clipboard.type : "UTF8_STRING", "MULTIPLE", "TARGETS", "TIMESTAMP",
		"UTF8_STRING", "text/plain;charset=utf-8", "TEXT", "INCR", "XSELECTION" };

	connection_intern(connection, atom_names, SELECTION_ATOMS, clipboard.atoms);
	xcb_create_window(connection, 0, clipboard.window,
	    xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root, 0, 0, 1, 1, 0,
	    XCB_WINDOW_CLASS_INPUT_ONLY, XCB_COPY_FROM_PARENT, XCB_CW_EVENT_MASK,
	    &(uint32_t){ XCB_EVENT_MASK_PROPERTY_CHANGE });
	return clipboard;
}

/*
 * The owner keeps nothing of ours but the connection, so no caller waits for it. After two forks
 * it is an orphan of the pid namespace that our children are born in, and ends with that.
 */
static void leave_owner(const struct clipboard *clipboard, const struct buffer *text, int nowhere)
{
	int connection = xcb_get_file_descriptor(clipboard->connection), status = 0;
	pid_t child = fork();

	if (child != 0) {
		if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
			die_system("cannot leave an owner for the clipboard");
		return;
	}
	for (int descriptor = 0; descriptor < 3; descriptor++)
		dup2(nowhere, descriptor);
	close_other_descriptors(&connection, 1);
	if (setsid() < 0 || chdir("/") < 0 || (child = fork()) != 0)
		_exit(child > 0 ? EXIT_DONE : EXIT_SYSTEM);
	calls_restrict(0);
	clipboard_serve(clipboard, text);
	_exit(EXIT_DONE);
}

static cJSON *set(const struct arguments *arguments)
{
	struct buffer text = request_text(VERB_CLIPBOARD, arguments);
	cJSON *result = clipboard_parameters(arguments);

	int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);

	if (nowhere < 0)
		die_system("cannot open /dev/null");
	connection_prepare(&(struct confinement){ .calls = CALLS_FORK });
	json_set_integer(result, "bytes", (int64_t)text.length);
	struct clipboard clipboard = open_clipboard(arguments, "clipboard-set", result);
	struct scene scene = { .connection = clipboard.connection };
	cJSON *intent = json_object();

	scene_read(&scene);
	json_set(intent, "titles", scene_titles(&scene));
	if (recorder_intent(intent))
		recorder_go();
	/* Only now: the server ignores a claim that is older than the last, and approval takes
	 * time. */
	read_clock(&clipboard);
	xcb_set_selection_owner(
	    clipboard.connection, clipboard.window, clipboard.atoms[SELECTION], clipboard.time);
	if (clipboard_owner(&clipboard) != clipboard.window)
		die(EXIT_REFUSED, "rejected", "another program took %s at the same moment",
		    clipboard.name);
	leave_owner(&clipboard, &text, nowhere);
	return result;
}

static cJSON *get(const struct arguments *arguments, int output)
{
	cJSON *result = clipboard_parameters(arguments);

	options_expect(arguments, 1, 1);
	struct clipboard clipboard = open_clipboard(arguments, "clipboard-get", result);

	read_clock(&clipboard);
	struct buffer text = clipboard_fetch(&clipboard);

	watchdog_stop();
	json_set_integer(result, "bytes", (int64_t)text.length);
	if (isatty(output))
		text = text_for_terminal(text);
	if (!write_all(output, text.data, text.length))
		die_system("cannot print the text");
	return result;
}

int main(int argc, char **argv)
{
	struct arguments arguments =
	    command_parse(VERB_CLIPBOARD, AS_TOOL, (const char *const *)argv + (argc > 0));
	int output =
	    require_int("--output-fd", option_value(&arguments, "--output-fd", "1"), 1, INT_MAX);

	command_expect_operands(VERB_CLIPBOARD, &arguments);
	const char *verb = arguments.operands.items[0];

	if (text_equal(verb, "set")) {
		json_print(set(&arguments));
	} else if (output == STDOUT_FILENO) {
		die_without_json();
		get(&arguments, output);
	} else {
		json_print(get(&arguments, output));
	}
	return EXIT_DONE;
}
