/* watch: start the live view's service, and a relay if it is to be on a port. */
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/action.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/session/records.h"
#include "lib/session/scratch.h"

/* The protocol looks at no more. */
enum { PASSWORD_LENGTH = 8 };

static void run_script(const struct session *session, const char *name)
{
	struct command command = { .words = WORDS(format(SCRATCH_VNC "/%s", name)),
		.environment = WORDS(JOINED_ENVIRONMENT),
		.namespaces = session_namespaces(session) };

	if (process_wait(process_start(&command)) != 0)
		die(EXIT_SYSTEM, "service-failed",
		    "the live view did not do as it was told; see xwitness log vnc");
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

static void start_relay(const struct session *session, int folder, int listener)
{
	struct command command = { .words = WORDS(path_installed(LIBEXEC_FOLDER "/watch-relay"),
				       "--session-fd", "3", "--listen-fd", "4", "--socket-fd", "5",
				       "--until-fd", "6"),
		.outlives_us = true,
		.own_session = true };
	int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
	int passed[] = { nowhere, nowhere, nowhere, session_namespaces(session), listener,
		openat(folder, "socket", O_PATH | O_CLOEXEC),
		openat(folder, "alive", O_RDONLY | O_NONBLOCK | O_CLOEXEC) };

	for (int i = 0; i < (int)LENGTH(passed); i++) {
		if (passed[i] < 0)
			die_system("cannot start the relay");
		command_pass(&command, passed[i], i);
	}
	process_start(&command);
}

static void log_view(const struct session *session, const char *action, const cJSON *parameters)
{
	cJSON *facts = json_object();

	json_set(facts, "parameters", json_copy(parameters));
	if (record_event(session->path, action, facts, NULL, true) != EXIT_DONE)
		die(EXIT_SYSTEM, "not-recorded",
		    "cannot write the action log, so there is no live view");
}

static void put_settings(int folder, int screen, const char *password)
{
	const char *text = format("-display :0.%d\n%s%s\n", screen, password ? "-passwd " : "-nopw",
	    password ? password : "");

	if (!write_durably(folder, "settings", text, strlen(text), 0444))
		die_system("cannot write the live view's settings");
}

int verb_watch(const struct arguments *arguments, struct session *session)
{
	const char *given = option_value(arguments, "--port", NULL),
		   *password = given ? make_password() : NULL;
	int port = given ? require_int("--port", given, 0, UINT16_MAX) : 0;

	session_require(session);
	const struct configuration *configuration = configuration_of(session->record);
	const char *place = format("%s" SCRATCH_VNC, session_root(session));
	int folder = open_folder(AT_FDCWD, place);
	cJSON *result = json_object();

	close(session_namespaces(session));
	int screen = require_int("--screen-number", option_value(arguments, "--screen-number", "0"),
	    0, (int)configuration->screens.count - 1);

	if (folder < 0)
		die(EXIT_REFUSED, "missing-dependency",
		    "x11vnc was not installed when the session started; run: sudo apt-get install "
		    "x11vnc");
	if (!option_given(arguments, "--stop"))
		refuse_logged(session, "watch", sensitive_refusal(arguments, configuration));
	run_script(session, "take-down");
	json_set_bool(result, "watching", !option_given(arguments, "--stop"));
	if (option_given(arguments, "--stop")) {
		log_view(session, "watch-ended", json_object());
		json_print(result);
		return EXIT_DONE;
	}
	int listener = given ? listen_on(&port) : -1;

	json_set_integer(result, "screen", screen);
	json_set(result, "port", given ? cJSON_CreateNumber(port) : json_text(NULL));
	log_view(session, "watch", result);
	put_settings(folder, screen, password);
	run_script(session, "up");
	if (given)
		start_relay(session, folder, listener);
	json_set_string(result, "socket", format("%s/socket", place));
	json_set_string(result, "password", password);
	json_set_string(result, "viewer",
	    given ? format("VNC_PASSWORD=%s vncviewer 127.0.0.1::%d", password, port) :
		    format("vncviewer %s/socket", place));
	json_print(result);
	return EXIT_DONE;
}
