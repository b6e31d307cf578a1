/* xwitness: parse a command, compose the programs that carry it out, and report. */
#include <stdio.h>

#include "cli/verbs.h"
#include "cli/xvfb-run.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

#define SESSION "session= "
#define TARGET SESSION "window-kind= title= window= root screen-number= timeout= "
#define TARGET_HELP                                                                                \
	"\nTARGET: --window-kind KIND (default main), --title REGEX, --window ID,\n"               \
	"        or --root for a whole screen; --screen-number N; --timeout S"
#define INPUT                                                                                      \
	TARGET "anchor= if-frame= settle try-settle settle-for= settle-timeout= ignore= "          \
	       "screenshot label= redact= "
#define INPUT_HELP                                                                                 \
	TARGET_HELP                                                                                \
	"\n  --anchor PNG@X,Y   send nothing unless the target shows that picture there"           \
	"\n  --if-frame PNG     or unless all of it still shows that; or give a pixel digest"      \
	"\n  --settle           return when the screen has come to rest, and say what changed"     \
	"\n                     (--settle-for S, --settle-timeout S, --ignore X,Y,W,H)"            \
	"\n  --try-settle       the same, but a screen that never rests is no failure"             \
	"\n  --screenshot       settle, then take a picture (--label L, --redact X,Y,W,H)"
#define VIEW "size= native settle-for= settle-timeout= "
#define VIEW_USAGE "[--size WxH | --native] [--settle-for S] [--settle-timeout S]"
#define PROFILE SESSION "a11y wm gl profile= input= archive= user= "
#define START                                                                                      \
	PROFILE "fresh timeout= screen= dpi= put= ro= rw= keep-root env= forward= limit= "         \
		"untrusted max-actions= max-seconds= confirm "
#define START_HELP                                                                                 \
	"\n  --profile P        a profile's name or path"                                          \
	"\n  --fresh            begin with an empty runtime folder"                                \
	"\n  --timeout S        how long the start may take"                                       \
	"\n  --screen WxH[xD]   a screen; repeat it for more"                                      \
	"\n  --dpi N            the screens' resolution"                                           \
	"\n  --wm               run a window manager"                                              \
	"\n  --gl               turn GLX on"                                                       \
	"\n  --a11y             run an accessibility bus"                                          \
	"\n  --put FILE         copy a file into the guest's working directory"                    \
	"\n  --ro PATH          let the guest read a path of the host"                             \
	"\n  --rw PATH          let it write there too"                                            \
	"\n  --forward PORT     let it reach that port of the host's loopback"                     \
	"\n  --env NAME[=VALUE] set a variable in the guest, or pass ours on"                      \
	"\n  --limit NAME=N     processes, tmp, file, log, address_space or lifetime"              \
	"\n  --untrusted        give it a cookie with which it cannot forge input"                 \
	"\n  --max-actions N    refuse input after that many actions"                              \
	"\n  --max-seconds S    or after that long"                                                \
	"\n  --confirm          hold each input until it is approved"                              \
	"\n  --input NAME=FILE  supply a file that the profile pins (--archive F: archive=F)"      \
	"\n  --user UID[:GID]   for root: the host user that the sandboxes run as"                 \
	"\n  --keep-root        for root: let the guest write root's own files under --rw"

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
	{ "run", "run a program on a display of its own, as xvfb-run does", verb_run,
	    { "xwitness run [--isolated] [XVFB-RUN-OPTION...] [OPTION...] [--] PROGRAM [ARG...]"
	      "\n  --isolated         share neither the working folder nor the environment"
	      "\n  -s XVFB-OPTIONS    -screen N WxHxD, -dpi N, -extension GLX"
	      "\n  -e FILE            append the X server's log to that file"
	      "\n  -a -d -f -n -p -w  accepted, and not needed" START_HELP,
		START XVFB_RUN_OPTIONS "isolated", 1 } },
	{ "status", "say what state a session is in", verb_status,
	    { "xwitness status", SESSION, 0 } },
	{ "list", "list the sessions", verb_list, { "xwitness list", SESSION, 0 } },
	{ "windows", "list the visible windows", verb_windows,
	    { "xwitness windows [TARGET]" TARGET_HELP, TARGET, 0 } },
	{ "log", "print what the program wrote", verb_log,
	    { "xwitness log [--generation N] [guest | xvfb | supervisor | bus | a11y | wm | vnc]",
		SESSION "generation=", 0 } },
	{ "wait", "wait for a window, a picture, a text, a file or the end", verb_wait,
	    { "xwitness wait [CONDITION] [--region X,Y,W,H] [--ignore X,Y,W,H]... [TARGET]"
	      "\n  (none)              the window is there"
	      "\n  --any               at least one is"
	      "\n  --gone              none is"
	      "\n  --stable-for S      nothing but a cursor has changed for that long"
	      "\n  --changed-from PNG  it differs from that picture"
	      "\n  --same-as PNG       it is that picture (--tolerance N), or has that pixel digest"
	      "\n  --image PNG...      it shows one of these (--tolerance N)"
	      "\n  --text TEXT         it shows that text"
	      "\n  --log TEXT          the program has printed that (--count N)"
	      "\n  --file NAME         it has written that file (--text TEXT, --sha256 DIGEST)"
	      "\n  --exit              it has ended"
	      "\n  --seconds S         that time has passed" TARGET_HELP,
		TARGET "any gone seconds= stable-for= changed-from= image= tolerance= text= log= "
		       "same-as= sha256= count= file= exit region= ignore=",
		0 } },
	{ "key", "press keys, such as Return or ctrl+s", verb_key,
	    { "xwitness key [--down | --up | --hold-ms N] [--delay-ms N] [TARGET] "
	      "KEY..." INPUT_HELP,
		INPUT "down up delay-ms= hold-ms=", 0 } },
	{ "type", "type text", verb_type,
	    { "xwitness type [--delay-ms N] [--enter] [--secret] [TARGET] TEXT | --file "
	      "FILE" INPUT_HELP,
		INPUT "delay-ms= enter file= secret", 0 } },
	{ "mouse", "move, click, drag or scroll", verb_mouse,
	    { "xwitness mouse [TARGET] move X Y\n"
	      "       xwitness mouse [TARGET] click X Y [--button N] [--count N]\n"
	      "       xwitness mouse [TARGET] move | click [--role ROLE] [--name NAME]\n"
	      "       xwitness mouse [TARGET] move | click --image PNG [--tolerance N] [--region "
	      "X,Y,W,H]\n"
	      "       xwitness mouse [TARGET] down N | up N\n"
	      "       xwitness mouse [TARGET] drag X1 Y1 X2 Y2... [--button N] [--duration-ms N] "
	      "[--steps N]\n"
	      "       xwitness mouse [TARGET] scroll X Y up|down|left|right N" INPUT_HELP
	      "\n  --hold KEYS        hold those keys meanwhile",
		INPUT
		"button= count= duration-ms= steps= hold= role= name= image= tolerance= region=",
		0 } },
	{ "release", "let go of every key and button", verb_release,
	    { "xwitness release", SESSION "timeout=", 0 } },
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
	{ "put", "copy a file to the guest", verb_put,
	    { "xwitness put [--timeout S] FILE [NAME]", SESSION "timeout=", 0 } },
	{ "get", "print a file of the guest's", verb_get,
	    { "xwitness get [--timeout S] NAME", SESSION "timeout=", 0 } },
	{ "exec", "run another program in the guest's sandbox", verb_exec,
	    { "xwitness exec [--detach] [--] PROGRAM [ARG...]", SESSION "detach", 1 } },
	{ "with", "run an X tool of the host on the session's display", verb_with,
	    { "xwitness with [--show-sensitive] [--] PROGRAM [ARG...]", SESSION "show-sensitive",
		1 } },
	{ "act", "carry out a computer-use model's actions, from standard input", verb_act,
	    { "xwitness act " VIEW_USAGE, SESSION VIEW, 0 } },
	{ "mcp", "serve the Model Context Protocol on standard input and output", verb_mcp,
	    { "xwitness mcp [--profile P]... [--max-starts N] " VIEW_USAGE
	      " [OPTION...] [[--] PROGRAM [ARG...]]" START_HELP,
		START VIEW "max-starts=", 1 } },
	{ "pause", "interrupt input, and refuse more", verb_pause,
	    { "xwitness pause", SESSION, 0 } },
	{ "resume", "take input again", verb_resume, { "xwitness resume", SESSION, 0 } },
	{ "approve", "let the input that is waiting be sent", verb_approve,
	    { "xwitness approve [ATTEMPT]", SESSION, 0 } },
	{ "deny", "refuse it", verb_deny, { "xwitness deny [ATTEMPT]", SESSION, 0 } },
	{ "watch", "offer a live picture to a VNC viewer", verb_watch,
	    { "xwitness watch [--port N] [--screen-number N] [--show-sensitive] | --stop",
		SESSION "port= screen-number= show-sensitive stop", 0 } },
	{ "prune", "delete expired pictures, or the kept sessions of old runs", verb_prune,
	    { "xwitness prune [--older-than AGE]"
	      "\n  --older-than AGE   delete the sessions that run, play and replay kept, such as "
	      "7d",
		SESSION "older-than=", 0 } },
	{ "stop", "end the program and the session", verb_stop,
	    { "xwitness stop [--timeout S] [--discard]", SESSION "timeout= discard", 0 } },
	{ "audit", "show what the kernel says of each process, and judge it", verb_audit,
	    { "xwitness audit", SESSION, 0 } },
	{ "verify", "check a session's records, or a copy of them", verb_verify,
	    { "xwitness verify [--allowed-signers FILE] [RECORD]",
		SESSION "allowed-signers=", 0 } },
	{ "report", "write a page that shows what happened, or an animation", verb_report,
	    { "xwitness report [--output FILE] [--generation N] [--allowed-signers FILE] [RECORD]\n"
	      "       xwitness report --animation PNG [--pictures LIST] [--frame-ms N] [RECORD]",
		SESSION "output= allowed-signers= generation= animation= pictures= frame-ms=",
		0 } },
	{ "export", "write the records as a bag that others can verify", verb_export,
	    { "xwitness export [--sign KEY] [--no-pixels] DIR", SESSION "sign= no-pixels", 0 } },
	{ "curate", "copy one picture into a catalog, for publication", verb_curate,
	    { "xwitness curate --purpose TEXT --basis TEXT --alt TEXT [OPTION...] PICTURE "
	      "CATALOG-DIR"
	      "\n  PICTURE            its path, number or label (--from RECORD, --generation N)"
	      "\n  --name NAME        its name in the catalog"
	      "\n  --crop X,Y,W,H     copy only that part",
		SESSION "purpose= basis= alt= name= crop= from= generation=", 0 } },
};

/* These are programs of their own, which parse their own words. */
static const struct {
	const char *name, *purpose, *program;
} delegates[] = {
	{ "play", "run a script of these commands", "script-play" },
	{ "replay", "repeat a record, and find the first step that differs", "script-replay" },
	{ "suite", "run scripts side by side", "script-suite" },
};

static noreturn void delegate(const char *program, char **words, const char *session)
{
	struct list all = { 0 };

	LIST_ADD(&all, path_installed(format(LIBEXEC_FOLDER "/%s", program)),
	    session ? "--session" : NULL, session);
	list_extend(&all, (const char *const *)words);
	process_become(&(struct command){ .words = all.items });
}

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
	for (size_t i = 0; i < LENGTH(delegates); i++) {
		list_add(&known, delegates[i].name);
		buffer_append_string(
		    &usage, format("  %-12s%s\n", delegates[i].name, delegates[i].purpose));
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
	if (text_equal(words[0], "help") && words[1]) {
		words[0] = words[1];
		words[1] = copy_string("--help");
	}
	for (size_t i = 0; i < LENGTH(verbs); i++) {
		if (!text_equal(words[0], verbs[i].name))
			continue;
		if (text_is_among(words[0], WORDS("run", "exec", "with")))
			die_as_runner();
		struct arguments arguments = options_parse(&verbs[i].syntax,
		    verbs[i].run == verb_run ? xvfb_run_spell_out(&verbs[i].syntax, words + 1) :
					       words + 1);
		struct session session = session_named(option_value(&arguments, "--session", name));

		return verbs[i].run(&arguments, &session);
	}
	for (size_t i = 0; i < LENGTH(delegates); i++)
		if (text_equal(words[0], delegates[i].name))
			delegate(delegates[i].program, words + 1, name);
	refuse_verb(words[0]);
}
