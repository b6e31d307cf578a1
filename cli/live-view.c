#include "cli/live-view.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/digest.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/process.h"
#include "lib/base/text.h"
#include "lib/session/scratch.h"

/* The protocol looks at no more. */
enum { PASSWORD_LENGTH = 8 };

static bool run_script(const struct session *session, const char *name)
{
	struct command command = { .words = WORDS(format(SCRATCH_VNC "/%s", name)),
		.environment = WORDS(JOINED_ENVIRONMENT, die_command_variable()),
		.namespaces = session_namespaces(session) };

	return process_wait(process_start(&command)) == 0;
}

void live_view_fail(void)
{
	die(EXIT_SYSTEM, "service-failed",
	    "the live view could not be started or stopped; see xwitness log vnc");
}

static char *make_password(void)
{
	static const char letters[64] =
	    "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnpqrstuvwxyz23456789%+=@_.,:";
	char *password = allocate(PASSWORD_LENGTH + 1, 1);

	if (getrandom(password, PASSWORD_LENGTH, 0) != PASSWORD_LENGTH)
		die_system("cannot make a password");
	for (int i = 0; i < PASSWORD_LENGTH; i++)
		password[i] = letters[(unsigned char)password[i] % sizeof(letters)];
	return password;
}

/* Port 0 is any free one; *port is then that. */
static int listen_on(int *port)
{
	struct sockaddr_in address = { AF_INET, htons((uint16_t)*port), { htonl(INADDR_LOOPBACK) },
		{ 0 } };
	int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

	if (listener < 0 ||
	    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int)) < 0 ||
	    bind(listener, (struct sockaddr *)&address, sizeof(address)) < 0 ||
	    listen(listener, SOMAXCONN) < 0 ||
	    getsockname(listener, (struct sockaddr *)&address, &(socklen_t){ sizeof(address) }) < 0)
		die(EXIT_REFUSED, "busy", "cannot listen on port %d: %s; --port 0 takes a free one",
		    *port, strerror(errno));
	*port = ntohs(address.sin_port);
	return listener;
}

static void start_relay(const struct live_view *view)
{
	const char *relay = view->scribe ? "trace-viewer" : "watch-relay";
	struct list words = { 0 };

	LIST_ADD(&words, path_installed(format(LIBEXEC_FOLDER "/%s", relay)), "--session-fd", "3",
	    "--listen-fd", "4", "--socket-fd", "5", "--until-fd", "6");
	list_add_option(&words, "--scribe-fd", view->scribe ? "7" : NULL);
	struct command command = { .words = words.items, .outlives_us = true, .own_session = true };
	int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
	int passed[] = { nowhere, nowhere, nowhere, session_namespaces(view->session),
		view->listener, openat(view->folder, "socket", O_PATH | O_CLOEXEC),
		openat(view->folder, "alive", O_RDONLY | O_NONBLOCK | O_CLOEXEC) };

	if (view->scribe)
		command_pass(&command, view->scribe, (int)LENGTH(passed));
	for (int i = 0; i < (int)LENGTH(passed); i++) {
		if (passed[i] < 0)
			die_system("cannot start the relay");
		command_pass(&command, passed[i], i);
	}
	process_start(&command);
}

struct live_view live_view_find(const struct arguments *arguments, const struct session *session)
{
	const char *port = option_value(arguments, "--port", NULL);
	struct live_view view = { session, format("%s" SCRATCH_VNC, session_root(session)),
		.port = port ? require_int("--port", port, 0, UINT16_MAX) : -1, .listener = -1 };

	view.folder = open_folder(AT_FDCWD, view.place);
	close(session_namespaces(session));
	view.screen =
	    require_int("--screen-number", option_value(arguments, "--screen-number", "0"), 0,
		(int)configuration_of(session->record)->screens.count - 1);
	if (view.folder < 0)
		die(EXIT_REFUSED, "missing-dependency",
		    "x11vnc was not installed when the session started; run: sudo apt-get install "
		    "x11vnc");
	return view;
}

void live_view_take_down(const struct session *session)
{
	bool was_opened =
	    faccessat(AT_FDCWD, format("%s" SCRATCH "/scan/vnc", session_root(session)), F_OK,
		AT_SYMLINK_NOFOLLOW) == 0;

	if (was_opened && !run_script(session, "take-down"))
		live_view_fail();
}

/* The session has a link to each of the system's programs, or else the very file bound there. */
static char *hash_program(const struct session *session, const cJSON *program)
{
	const char *name = json_string(program, "name");
	int file = open(text_equal(json_string(program, "role"), "system") ?
		format("%s" SCRATCH_PROGRAMS "/%s", session_root(session), name) :
		json_string(program, "path"),
	    O_RDONLY | O_CLOEXEC);
	struct digest digest;

	if (file < 0 || !digest_descriptor(file, &digest, &(int64_t){ 0 }))
		die_system("cannot read %s", name);
	close(file);
	return copy_string(digest.text);
}

void live_view_prepare(struct live_view *view, cJSON *result)
{
	const cJSON *execution =
	    json_get(json_get(view->session->record, "provenance"), "execution");

	view->programs = json_object();
	json_each (program, json_get(execution, "on_demand"))
		json_set_string(view->programs, json_string(program, "name"),
		    hash_program(view->session, program));
	live_view_take_down(view->session);
	if (view->port >= 0)
		view->listener = listen_on(&view->port);
	json_set_string(result, "x11vnc_sha256", json_string(view->programs, "x11vnc"));
	json_set_integer(result, "screen", view->screen);
	json_set(
	    result, "port", view->port >= 0 ? cJSON_CreateNumber(view->port) : json_text(NULL));
}

static void put_settings(const struct live_view *view, const char *password, bool interactive)
{
	/* A person may type what no key has, and x11vnc then binds a spare one for a while. */
	const char *text = format("-display :0.%d\n%s\n%s\n", view->screen,
	    password ? format("-passwd %s", password) : "-nopw",
	    interactive ? "-xkb\n-add_keysyms" : "-viewonly\n-nomodtweak\n-noadd_keysyms");

	if (!write_durably(view->folder, "settings", text, strlen(text), 0444))
		die_system("cannot write the live view's settings");
}

bool live_view_open(const struct live_view *view, bool interactive, cJSON *result)
{
	const char *password = view->listener >= 0 ? make_password() : NULL;

	put_settings(view, password, interactive);
	if (!run_script(view->session, "up"))
		return false;
	if (password)
		start_relay(view);
	json_set_string(result, "socket", format("%s/socket", view->place));
	json_set_string(result, "password", password);
	json_set_string(result, "viewer",
	    password ? format("VNC_PASSWORD=%s vncviewer 127.0.0.1::%d", password, view->port) :
		       format("vncviewer %s/socket", view->place));
	return true;
}
