/* xwitness: parse a command, compose the programs that carry it out, and report. */
#include <stdio.h>

#include "launch/xwitness/verbs.h"
#include "lib/die.h"
#include "lib/file.h"
#include "lib/text.h"

#define SESSION "session= "
#define TARGET SESSION "window-kind= title= window= root screen-number= timeout= "
#define TARGET_HELP                                                                                \
	"\nTARGET: --window-kind KIND (default main), --title REGEX, --window ID,\n"               \
	"        or --root for a whole screen; --screen-number N; --timeout S"
#define INPUT TARGET "anchor= "
#define INPUT_HELP                                                                                 \
	TARGET_HELP "\n--anchor PNG@X,Y sends nothing unless the target shows that picture there"
#define PROFILE SESSION "a11y profile= input= archive= user= "
#define START PROFILE "fresh timeout= screen= dpi= put= ro= env= "
#define START_HELP                                                                                 \
	"\n  --profile P        a profile's name or path"                                          \
	"\n  --fresh            begin with an empty runtime folder"                                \
	"\n  --timeout S        how long the window may take to appear"                            \
	"\n  --screen WxH[xD]   a screen; repeat it for more"                                      \
	"\n  --dpi N            the screens' resolution"                                           \
	"\n  --a11y             run an accessibility bus"                                          \
	"\n  --put FILE         copy a file into the guest's working directory"                    \
	"\n  --ro PATH          let the guest read a path of the host"                             \
	"\n  --env NAME=VALUE   set a variable in the guest"                                       \
	"\n  --input NAME=FILE  supply a file that the profile pins (--archive F: archive=F)"      \
	"\n  --user UID[:GID]   for root: the host user that the sandboxes run as"

static const struct verb {
	const char *name, *purpose;
	verb_function *run;
	struct syntax syntax;
} verbs[] = {
	{ "doctor", "check that this machine can run a session", verb_doctor,
	    { "xwitness doctor [--profile P] [--input NAME=FILE]... [--user UID[:GID]]", PROFILE,
		0 } },
	{ "start", "run a program in a sandbox, and return when its window is up", verb_start,
	    { "xwitness start [OPTION...] [--] [PROGRAM [ARG...]]" START_HELP, START, 1 } },
	{ "serve", "the same in the foreground, for a service directory", verb_serve,
	    { "xwitness serve [--notify-fd N] [OPTION...] [--] [PROGRAM [ARG...]]" START_HELP,
		START "notify-fd=", 1 } },
	{ "status", "say what state a session is in", verb_status,
	    { "xwitness status", SESSION, 0 } },
	{ "list", "list the sessions", verb_list, { "xwitness list", SESSION, 0 } },
	{ "windows", "list the visible windows", verb_windows,
	    { "xwitness windows [TARGET]" TARGET_HELP, TARGET, 0 } },
	{ "log", "print what the program wrote", verb_log,
	    { "xwitness log [--generation N] [guest | xvfb | supervisor | bus | a11y]",
		SESSION "generation=", 0 } },
	{ "wait", "wait for a window, a change, or stillness", verb_wait,
	    { "xwitness wait [--gone | --seconds S | --stable-for S | --changed-from PNG] "
	      "[--region X,Y,W,H] [TARGET]" TARGET_HELP,
		TARGET "gone seconds= stable-for= changed-from= region=", 0 } },
	{ "key", "press keys, such as Return or ctrl+s", verb_key,
	    { "xwitness key [--down | --up] [--delay-ms N] [TARGET] KEY..." INPUT_HELP,
		INPUT "down up delay-ms=", 0 } },
	{ "type", "type text", verb_type,
	    { "xwitness type [--delay-ms N] [--enter] [--secret] [TARGET] TEXT | --file "
	      "FILE" INPUT_HELP,
		INPUT "delay-ms= enter file= secret", 0 } },
	{ "mouse", "move, click, drag or scroll", verb_mouse,
	    { "xwitness mouse [TARGET] move X Y\n"
	      "       xwitness mouse [TARGET] click X Y [--button N] [--count N]\n"
	      "       xwitness mouse [TARGET] move | click [--role ROLE] [--name NAME]\n"
	      "       xwitness mouse [TARGET] down N | up N\n"
	      "       xwitness mouse [TARGET] drag X1 Y1 X2 Y2 [--button N] [--duration-ms N] "
	      "[--steps N]\n"
	      "       xwitness mouse [TARGET] scroll X Y up|down|left|right N" INPUT_HELP,
		INPUT "button= count= duration-ms= steps= role= name=", 0 } },
	{ "window", "raise, move, resize or close a window", verb_window,
	    { "xwitness window [TARGET] raise | move X Y | resize W H | close" INPUT_HELP, INPUT,
		0 } },
	{ "screenshot", "capture a window or a screen", verb_screenshot,
	    { "xwitness screenshot [--label L] [--redact X,Y,W,H]... [--region X,Y,W,H] [--stdout] "
	      "[TARGET]" TARGET_HELP,
		TARGET "label= region= redact= stdout", 0 } },
	{ "a11y", "list the controls, or find one", verb_a11y,
	    { "xwitness a11y [--timeout S] tree [--all] | find [--role ROLE] [--name NAME]",
		SESSION "timeout= all role= name=", 0 } },
	{ "clipboard", "set or get the clipboard's text", verb_clipboard,
	    { "xwitness clipboard [--timeout S] set [TEXT | --file FILE] | get",
		SESSION "timeout= file=", 0 } },
	{ "prune", "delete the pictures that have expired", verb_prune,
	    { "xwitness prune", SESSION, 0 } },
	{ "stop", "end the program and the session", verb_stop,
	    { "xwitness stop [--timeout S] [--discard]", SESSION "timeout= discard", 0 } },
	{ "verify", "check a session's records, or a copy of them", verb_verify,
	    { "xwitness verify [DIR]", SESSION, 0 } },
};

static noreturn void refuse_verb(const char *word)
{
	struct buffer usage = { 0 };
	struct list known = { 0 };

	buffer_append_string(&usage, "xwitness COMMAND [--session NAME] [ARG...]\n\n");
	for (size_t i = 0; i < LENGTH(verbs); i++) {
		list_add(&known, verbs[i].name);
		buffer_append_string(
		    &usage, format("  %-12s%s\n", verbs[i].name, verbs[i].purpose));
	}
	buffer_append_string(&usage, "\nEach takes --help. The manual is xwitness(1).");
	options_refuse_verb(word, known.items, usage.data);
}

int main(int argc, char **argv)
{
	char **words = argv + (argc > 0);
	const char *name = NULL;

	fill_standard_descriptors();
	/* People put it before the command, too. */
	if (text_equal(words[0], "--session") && words[1]) {
		name = words[1];
		words += 2;
	}
	for (size_t i = 0; i < LENGTH(verbs); i++) {
		if (!text_equal(words[0], verbs[i].name))
			continue;
		struct arguments arguments = options_parse(&verbs[i].syntax, words + 1);
		struct session session = session_named(option_value(&arguments, "--session", name));

		return verbs[i].run(&arguments, &session);
	}
	refuse_verb(words[0]);
}
