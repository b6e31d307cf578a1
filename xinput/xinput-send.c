/* xinput-send: real input, through XTEST, to exactly one window. */
#include "lib/base/text.h"
#include "xinput/sender.h"

static const char usage[] =
    "xinput-send key [--down | --up] [--delay-ms N] [TARGET] KEY...\n"
    "       xinput-send type [--delay-ms N] [--enter] [TARGET] TEXT | --file FILE\n"
    "       xinput-send mouse [TARGET] move | click | down | up | drag | scroll ...\n"
    "       xinput-send window [TARGET] raise | move X Y | resize W H | close\n"
    "       xinput-send release\n" TARGET_USAGE;

int main(int argc, char **argv)
{
	const char *verb = argc > 1 ? argv[1] : NULL;

	if (text_equal(verb, "key"))
		verb_key(argv + 2);
	if (text_equal(verb, "type"))
		verb_type(argv + 2);
	if (text_equal(verb, "mouse"))
		verb_mouse(argv + 2);
	if (text_equal(verb, "window"))
		verb_window(argv + 2);
	if (text_equal(verb, "release"))
		verb_release(argv + 2);
	options_refuse_verb(verb, WORDS("key", "type", "mouse", "window", "release"), usage);
}
