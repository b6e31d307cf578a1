/* xinput-send: real input, through XTEST, to exactly one window. */
#include "xinput/sender.h"

static const char usage[] =
    "xinput-send key | type | mouse | window | release ...\nEach takes --help.";

static input_verb *const verbs[VERBS + 1] = { [VERB_KEY] = verb_key,
	[VERB_TYPE] = verb_type,
	[VERB_MOUSE] = verb_mouse,
	[VERB_WINDOW] = verb_window,
	[VERB_RELEASE] = verb_release };

int main(int argc, char **argv)
{
	const char *name = argc > 1 ? argv[1] : NULL;
	enum verb verb = verb_named(name);

	if (!verbs[verb])
		options_refuse_verb(
		    name, WORDS("key", "type", "mouse", "window", "release"), usage);
	struct arguments arguments = command_parse(verb, AS_TOOL, (const char *const *)argv + 2);
	struct buffer text =
	    verb == VERB_TYPE ? request_text(verb, &arguments) : (struct buffer){ 0 };
	struct request request = input_request(verb, &arguments, text);

	verbs[verb](&arguments, &request);
}
