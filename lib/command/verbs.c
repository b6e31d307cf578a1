#include "lib/command/verbs.h"

#include "lib/base/die.h"
#include "lib/base/options.h"
#include "lib/base/text.h"
#include "lib/session/log-reader.h"

#define STARTED "[OPTION...] [--] [PROGRAM [ARG...]]"

/* clang-format off */
const struct verb_row verb_rows[VERBS] = {
	[VERB_DOCTOR] = { "doctor", "Sessions", "check that this machine can run a session", .synopsis = "[OPTION...]" },
	[VERB_START] = { "start", .purpose = "run a program in a sandbox, and return when its window is up",
		.synopsis = STARTED, .most = ANY_NUMBER, .command_at = 1, .in_script = true },
	[VERB_SERVE] = { "serve", .purpose = "do what start does, but stay in the foreground, as a service",
		.synopsis = STARTED, .most = ANY_NUMBER, .command_at = 1, .also_takes = FOR(START) },
	[VERB_RUN] = { "run", .purpose = "run a program on a display of its own, as xvfb-run does",
		.synopsis = "[XVFB-RUN-OPTION...] [OPTION...] [--] PROGRAM [ARG...]",
		.most = ANY_NUMBER, .command_at = 1, .also_takes = FOR(START), .passes_status = true },
	[VERB_STATUS] = { "status", .purpose = "say what state a session is in", .synopsis = "", .in_script = true },
	[VERB_LIST] = { "list", .purpose = "list the sessions", .synopsis = "" },
	[VERB_LOG] = { "log", .purpose = "print what the program wrote",
		.synopsis = "[--generation N] [guest | xvfb | supervisor | bus | a11y | wm | vnc | network | proxy]",
		.most = 1, .words = WORDS(LOG_NAMES) },
	[VERB_AUDIT] = { "audit", .purpose = "check with the kernel that each process is still confined",
		.synopsis = "", .in_script = true },
	[VERB_STOP] = { "stop", .purpose = "end the program and the session",
		.synopsis = "[--timeout S] [--discard]", .in_script = true },
	[VERB_PRUNE] = { "prune", .purpose = "delete expired pictures, or the kept sessions of old runs",
		.synopsis = "[--older-than AGE]" },

	[VERB_WINDOWS] = { "windows", "Looking", "list the visible windows",
		.synopsis = "[OPTION...]", .tool = "xwindows", .in_script = true },
	[VERB_A11Y] = { "a11y", .purpose = "list the buttons, fields and other controls, or find one",
		.synopsis = "tree [--all | --outline] [LOCATOR] | find LOCATOR",
		.least = 1, .most = 1, .words = WORDS("tree", "find"), .tool = "xa11y", .in_script = true },
	[VERB_SCREENSHOT] = { "screenshot", .purpose = "capture a window or a screen",
		.synopsis = "[OPTION...]", .tool = "xshot capture", .in_script = true },
	[VERB_WAIT] = { "wait", .purpose = "wait for a window, a control, a picture, a text, a file or the end",
		.synopsis = "[CONDITION] [OPTION...]",
		.most = ANY_NUMBER, .also_takes = FOR(GUEST_WAIT) | FOR(CONTROL_WAIT), .tool = "xwait", .in_script = true },

	[VERB_KEY] = { "key", "Input", "press keys, such as Return or ctrl+s",
		.synopsis = "[OPTION...] KEY...", .least = 1, .most = ANY_NUMBER, .tool = "xinput-send key", .in_script = true },
	[VERB_TYPE] = { "type", .purpose = "type text",
		.synopsis = "[OPTION...] TEXT | --file FILE", .most = ANY_NUMBER, .tool = "xinput-send type", .in_script = true },
	[VERB_MOUSE] = { "mouse", .purpose = "move, click, drag or scroll",
		.synopsis = "[OPTION...] move | click X Y\n"
			"[OPTION...] move | click LOCATOR\n"
			"[OPTION...] down | up BUTTON\n"
			"[OPTION...] drag X1 Y1 X2 Y2...\n"
			"[OPTION...] scroll X Y up|down|left|right N",
		.least = 1, .most = ANY_NUMBER, .words = WORDS("move", "click", "down", "up", "drag", "scroll"),
		.tool = "xinput-send mouse", .in_script = true },
	[VERB_WINDOW] = { "window", .purpose = "raise, move, resize or close a window",
		.synopsis = "[OPTION...] raise | move X Y | resize W H | close",
		.least = 1, .most = 3, .words = WORDS("raise", "move", "resize", "close"),
		.tool = "xinput-send window", .in_script = true },
	[VERB_RELEASE] = { "release", .purpose = "let go of every key and button",
		.synopsis = "[OPTION...]", .tool = "xinput-send release", .in_script = true },
	[VERB_CLIPBOARD] = { "clipboard", .purpose = "set or get the clipboard's text",
		.synopsis = "[OPTION...] set [TEXT | --file FILE] | get",
		.least = 1, .most = ANY_NUMBER, .words = WORDS("set", "get"), .tool = "xselection", .in_script = true },

	[VERB_FILL] = { "fill", "Forms and menus, in a session started with --a11y", "replace the text of a field",
		.synopsis = "LOCATOR [OPTION...] TEXT | --file FILE", .most = ANY_NUMBER, .in_script = true },
	[VERB_CHOOSE] = { "choose", .purpose = "pick an option of a combo box, a list or a row of tabs",
		.synopsis = "LOCATOR [OPTION...] OPTION-NAME", .least = 1, .most = 1, .in_script = true },
	[VERB_CHECK] = { "check", .purpose = "set or clear a check box, a radio button or a switch",
		.synopsis = "[--off] LOCATOR [OPTION...]", .in_script = true },
	[VERB_MENU] = { "menu", .purpose = "go through menus, such as File 'Save As...'",
		.synopsis = "[OPTION...] ITEM...", .least = 1, .most = 16, .in_script = true },

	[VERB_PUT] = { "put", "Files and other programs", "copy a file into the program's working folder",
		.synopsis = "[--timeout S] FILE [NAME]", .least = 1, .most = 2, .in_script = true },
	[VERB_GET] = { "get", .purpose = "print a file from the program's working folder",
		.synopsis = "[--timeout S] NAME", .least = 1, .most = 1, .in_script = true },
	[VERB_EXEC] = { "exec", .purpose = "run another program in the same sandbox",
		.synopsis = "[--detach] [--operator] [--] PROGRAM [ARG...]",
		.least = 1, .most = ANY_NUMBER, .command_at = 1, .in_script = true, .passes_status = true },
	[VERB_WITH] = { "with", .purpose = "run an X tool of the host on the session's display",
		.synopsis = "[--show-sensitive] [--] PROGRAM [ARG...]",
		.least = 1, .most = ANY_NUMBER, .command_at = 1, .in_script = true, .passes_status = true },

	[VERB_VERIFY] = { "verify", "Keeping evidence", "check a session's records, or a copy of them",
		.synopsis = "[--allowed-signers FILE] [RECORD]", .most = 1 },
	[VERB_REPORT] = { "report", .purpose = "write a page that shows what happened, an animation or a video",
		.synopsis = "[--output FILE] [OPTION...] [RECORD]\n--animation PNG [OPTION...] [RECORD]\n"
			"--video FILE.webm | FILE.mp4 [OPTION...] [RECORD]", .most = 1 },
	[VERB_EXPORT] = { "export", .purpose = "write the records to a folder (a bag) that others can verify",
		.synopsis = "[--sign KEY] [--no-pixels] DIR", .least = 1, .most = 2 },
	[VERB_CURATE] = { "curate", .purpose = "copy one picture into a catalog, for publication",
		.synopsis = "--purpose TEXT --basis TEXT --alt TEXT [OPTION...] PICTURE CATALOG-DIR", .least = 1, .most = 2 },

	[VERB_PLAY] = { "play", "Testing with scripts", "run a script of these commands and of expect lines",
		.synopsis = "[--check | --update] [--attach] [--secret FILE]... SCRIPT", .least = 1, .most = 1, .program = "script-play" },
	[VERB_RECORD] = { "record", .purpose = "write a script of what you do through a VNC viewer",
		.synopsis = "--output SCRIPT " STARTED, .most = ANY_NUMBER, .command_at = 1, .also_takes = FOR(START),
		.program = "script-record" },
	[VERB_REPLAY] = { "replay", .purpose = "repeat a record, and find the first step that differs",
		.synopsis = "[--print] [OPTION...] [RECORD [[--] PROGRAM [ARG...]]]",
		.most = ANY_NUMBER, .command_at = 2, .program = "script-replay" },
	[VERB_SUITE] = { "suite", .purpose = "run scripts side by side",
		.synopsis = "[OPTION...] SCRIPT...", .least = 1, .most = ANY_NUMBER, .program = "script-suite" },

	[VERB_ACT] = { "act", "Giving an agent a desktop", "carry out a computer-use model's actions, from standard input",
		.synopsis = "[OPTION...]" },
	[VERB_MCP] = { "mcp", .purpose = "serve the Model Context Protocol on standard input and output",
		.synopsis = "[--profile P]... " STARTED, .most = ANY_NUMBER, .command_at = 1, .also_takes = FOR(START) | FOR(ACT) },
	[VERB_PAUSE] = { "pause", "Supervising an agent", "interrupt input, and refuse more", .synopsis = "" },
	[VERB_RESUME] = { "resume", .purpose = "take input again after a pause", .synopsis = "" },
	[VERB_APPROVE] = { "approve", .purpose = "send the input that is waiting under --confirm", .synopsis = "[ATTEMPT]", .most = 1 },
	[VERB_DENY] = { "deny", .purpose = "refuse the input that is waiting under --confirm", .synopsis = "[ATTEMPT]", .most = 1 },
	[VERB_WATCH] = { "watch", .purpose = "offer a live picture to a VNC viewer", .synopsis = "[OPTION...] | --stop" },
	[VERB_TAKEOVER] = { "takeover", .purpose = "shut the agent out, and give a VNC viewer the keyboard and the pointer",
		.synopsis = "[OPTION...]" },
	[VERB_HANDBACK] = { "handback", .purpose = "end a takeover, and let the agent go on", .synopsis = "" },

	[VERB_EXPECT] = { "expect", .synopsis = "image PNG | text TEXT | file NAME [TEXT | --same-as FILE] | exit STATUS | node LOCATOR | tree FILE",
		.most = ANY_NUMBER, .also_takes = FOR(WAIT) | FOR(GUEST_WAIT) | FOR(CONTROL_WAIT), .in_script = true },
	[VERB_GUEST_WAIT] = { "wait", .synopsis = "--exit | --log TEXT | --file NAME [OPTION...]", .tool = "guest-wait" },
	[VERB_CONTROL_WAIT] = { "wait", .synopsis = "LOCATOR [OPTION...]", .tool = "xcontrol wait" },
	[VERB_CONTROLS] = { "a11y", .synopsis = "tree [--all | --outline] [LOCATOR] | find LOCATOR", .tool = "xcontrol" },
};
/* clang-format on */

enum verb verb_named(const char *name)
{
	enum verb verb = 0;

	while (verb < VERBS && !(verb_rows[verb].purpose && text_equal(verb_rows[verb].name, name)))
		verb++;
	return verb;
}

const char *verb_owning(const char *word)
{
	for (const struct verb_row *row = verb_rows; row->purpose; row++)
		if (row->words && text_is_among(word, row->words))
			return format("%s %s", row->name, word);
	return NULL;
}

void verb_refuse(const char *word)
{
	struct buffer usage = { 0 };
	struct list known = { 0 };

	if (text_equal(word, verb_rows[VERB_EXPECT].name))
		die_usage("expect is a line of a script, for xwitness play; here, use wait");
	if (verb_owning(word))
		die_usage("unknown command \"%s\"; did you mean %s?", word, verb_owning(word));
	buffer_append_string(&usage, "xwitness COMMAND [--session NAME] [ARG...]\n");
	for (const struct verb_row *row = verb_rows; row->purpose; row++) {
		list_add(&known, row->name);
		if (row->group)
			buffer_append_string(&usage, format("\n%s:\n", row->group));
		buffer_append_string(&usage, format("  %-12s%s\n", row->name, row->purpose));
	}
	buffer_append_string(&usage,
	    "\nA first session:\n"
	    "  $ xwitness start -- xterm\n"
	    "  $ xwitness type --enter 'echo hello'\n"
	    "  $ xwitness screenshot\n"
	    "  $ xwitness stop\n"
	    "\nEach command takes --help. The manual is xwitness(1).");
	options_refuse_verb(word, known.items, usage.data);
}
