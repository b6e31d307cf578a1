/* xinput-send: real input, through XTEST, to exactly one window. */
#include "xinput/sender.h"

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/text.h"
#include "lib/session/recorder.h"
#include "lib/session/tool-launch.h"
#include "lib/x11/connection.h"

static const char usage[] =
    "xinput-send key | type | mouse | window | release ...\nEach takes --help.";

static input_verb *const verbs[VERBS + 1] = { [VERB_KEY] = verb_key,
	[VERB_TYPE] = verb_type,
	[VERB_MOUSE] = verb_mouse,
	[VERB_WINDOW] = verb_window,
	[VERB_RELEASE] = verb_release };

static void send_input(const char *const *words)
{
	enum verb verb = verb_named(words[0]);

	if (!verbs[verb])
		options_refuse_verb(
		    words[0], WORDS("key", "type", "mouse", "window", "release"), usage);
	struct arguments arguments = command_parse(verb, AS_TOOL, words + 1);
	struct buffer text =
	    verb == VERB_TYPE ? request_text(verb, &arguments) : (struct buffer){ 0 };
	struct request request = input_request(verb, &arguments, text);

	verbs[verb](&arguments, &request);
}

static noreturn void stay(void)
{
	resident_keep(TOOL_TURN);
	struct pollfd server = { connection_prepare_resident(0), POLLRDHUP, 0 };

	for (;;) {
		send_input(resident_next(&server, 1) + 1);
		connection_on_loss(NULL);
		resident_done(EXIT_DONE);
		signals_unblock();
		sender_leave_nothing();
		watchdog_stop();
	}
}

int main(int argc, char **argv)
{
	if (argc == 2 && text_equal(argv[1], "resident"))
		stay();
	send_input((const char *const *)argv + (argc > 0));
	return recorder_end();
}
