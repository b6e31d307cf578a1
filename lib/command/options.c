#include "lib/command/options.h"

#include "lib/base/memory.h"

#define SESSIONS (~(FOR(SUITE) | FOR(GUEST_WAIT) | FOR(EXPECT)))
#define INPUT (FOR(KEY) | FOR(TYPE) | FOR(MOUSE) | FOR(WINDOW))
#define CAMERA (INPUT | FOR(SCREENSHOT) | FOR(WAIT))
#define TARGETED (CAMERA | FOR(WINDOWS))
#define TIMED                                                                                      \
	(TARGETED | FOR(GUEST_WAIT) | FOR(RELEASE) | FOR(A11Y) | FOR(CLIPBOARD) | FOR(PUT) |       \
	    FOR(GET))
#define RANGE(from, to) .form = WHOLE, .least = (from), .most = (to)

/* clang-format off */
const struct option_row option_rows[] = {
	/* Starting */
	{ "--isolated", NULL, FOR(RUN), .help = "share neither the working folder nor the environment" },
	{ "--server-args", "OPTIONS", FOR(RUN), .help = "-s: -screen N WxHxD, -dpi N, -extension GLX" },
	{ "--error-file", "FILE", FOR(RUN), .help = "-e: append the X server's log to that file" },
	{ "--auto-servernum", NULL, FOR(RUN), .help = "-a: accepted and not needed, like -d, -f, -n, -p and -w" },
	{ "--auto-display", .verbs = FOR(RUN) }, { "--listen-tcp", .verbs = FOR(RUN) },
	{ "--auth-file", "FILE", .verbs = FOR(RUN) }, { "--server-num", "N", .verbs = FOR(RUN) },
	{ "--xauth-protocol", "NAME", .verbs = FOR(RUN) }, { "--wait", "S", .verbs = FOR(RUN) },
	{ "-a", .verbs = FOR(RUN) }, { "-d", .verbs = FOR(RUN) }, { "-l", .verbs = FOR(RUN) },
	{ "-s", "OPTIONS", .verbs = FOR(RUN) }, { "-e", "FILE", .verbs = FOR(RUN) }, { "-f", "FILE", .verbs = FOR(RUN) },
	{ "-as", "OPTIONS", .verbs = FOR(RUN) }, { "-n", "N", .verbs = FOR(RUN) }, { "-p", "NAME", .verbs = FOR(RUN) }, { "-w", "S", .verbs = FOR(RUN) },
	{ "--notify-fd", "N", FOR(SERVE), "write a newline there when it is ready", RANGE(3, INT32_MAX) },
	{ "--profile", "P", FOR(START) | FOR(DOCTOR) | FOR(REPLAY), "a profile's name or path", .replay = APART },
	{ "--fresh", NULL, FOR(START), "begin with an empty runtime folder", .replay = NOT_AGAIN },
	{ "--set-aside", NULL, FOR(START), "the same, and keep the old one in the session's folder", .replay = NOT_AGAIN },
	{ "--timeout", "S", FOR(START), "how long the start may take", .form = SECONDS },
	{ "--screen", "WxH[xD]", FOR(START), "a screen; repeat it for more", .replay = HARMLESS },
	{ "--dpi", "N", FOR(START), "the screens' resolution", .replay = HARMLESS },
	{ "--wm", NULL, FOR(START) | FOR(DOCTOR), "run a window manager", .replay = HARMLESS },
	{ "--gl", NULL, FOR(START) | FOR(DOCTOR), "turn GLX on", .replay = HARMLESS },
	{ "--a11y", NULL, FOR(START) | FOR(DOCTOR), "run an accessibility bus", .replay = HARMLESS },
	{ "--put", "FILE", FOR(START) | FOR(REPLAY), "copy a file into the guest's working directory", .form = HOST_PATH },
	{ "--ro", "PATH", FOR(START) | FOR(REPLAY), "let the guest read a path of the host", .form = HOST_PATH },
	{ "--rw", "PATH", FOR(START) | FOR(REPLAY), "let it write there too", .form = HOST_PATH },
	{ "--forward", "PORT", FOR(START) | FOR(REPLAY), "let it reach that port of the host's loopback", RANGE(1, UINT16_MAX) },
	{ "--env", "NAME[=VALUE]", FOR(START) | FOR(REPLAY), .help = "set a variable in the guest, or pass ours on" },
	{ "--limit", "NAME=N", FOR(START) | FOR(REPLAY), .help = "processes, tmp, file, log, address_space or lifetime" },
	{ "--untrusted", NULL, FOR(START), "give it a cookie with which it cannot forge input", .replay = HARMLESS },
	/* In a replay nobody is there to approve, and it has a pace of its own. */
	{ "--max-actions", "N", FOR(START), "refuse input after that many actions", RANGE(0, INT32_MAX), .replay = NOT_AGAIN },
	{ "--max-seconds", "S", FOR(START), "or after that long", SECONDS, .replay = NOT_AGAIN },
	{ "--confirm", NULL, FOR(START), "hold each input until it is approved", .replay = NOT_AGAIN },
	{ "--input", "NAME=FILE", FOR(START) | FOR(DOCTOR) | FOR(REPLAY), .help = "supply a file that the profile pins" },
	{ "--archive", "FILE", FOR(START) | FOR(DOCTOR) | FOR(REPLAY), "the same as --input archive=FILE", .form = HOST_PATH },
	{ "--user", "UID[:GID]", FOR(START) | FOR(DOCTOR) | FOR(REPLAY), .help = "for root: the host user that the sandboxes run as" },
	{ "--keep-root", NULL, FOR(START) | FOR(REPLAY), .help = "for root: let the guest write root's own files under --rw" },

	/* The rest of a session's life */
	{ "--timeout", "S", FOR(STOP), "how long the program has to end", .form = SECONDS },
	{ "--discard", NULL, FOR(STOP), "then delete the session", .not_in_script = true },
	{ "--older-than", "AGE", FOR(PRUNE), .help = "delete the sessions that run, play and replay kept, such as 7d" },
	{ "--detach", NULL, FOR(EXEC), .help = "return once it runs" },
	{ "--show-sensitive", NULL, FOR(WITH) | FOR(WATCH), .help = "although the profile has sensitive places" },

	/* Keys and text */
	{ "--down", NULL, FOR(KEY), .help = "press, and keep holding" },
	{ "--up", NULL, FOR(KEY), .help = "let go" },
	{ "--secret", NULL, FOR(TYPE), "keep the text out of the records; it comes from --file or standard input", .key = "secret",
		.for_models = "True for a password or the like, which then stays out of the records." },
	{ "--enter", NULL, FOR(TYPE), "press Return afterwards", .key = "enter" },
	{ "--file", "FILE", FOR(TYPE) | FOR(CLIPBOARD), "take the text from there; - is standard input", HOST_PATH, .route = TRANSLATED },
	{ "--delay-ms", "N", FOR(KEY) | FOR(TYPE), "the time between keys", RANGE(0, 60000), "0", .key = "delay_ms" },
	{ "--hold-ms", "N", FOR(KEY) | FOR(TYPE), "how long each key is down", RANGE(0, 600000), .key = "hold_ms" },
	{ "--alias", "NAME=KEY", FOR(KEY), "another name for a key", .route = TOOL_ONLY },
	{ "--xdotool-keys", NULL, FOR(KEY), "read the names as xdotool does", .route = TOOL_ONLY },
	{ "--us-keys", NULL, FOR(TYPE), "refuse what a US keyboard cannot type", .route = TOOL_ONLY },
	{ "--strays", NULL, FOR(RELEASE), "only what is not held on purpose", .key = "strays_only", .route = TOOL_ONLY },

	/* The pointer, and controls */
	{ "--button", "N", FOR(MOUSE), "1 by default", RANGE(1, 9), "1", "button", .words = WORDS("click", "drag") },
	{ "--count", "N", FOR(MOUSE), "2 for a double click", RANGE(1, 1000), "1", "count", .words = WORDS("click") },
	{ "--hold-ms", "N", FOR(MOUSE), "how long the button is down", RANGE(0, 600000), .key = "hold_ms", .words = WORDS("click") },
	/* Browsers see no drag in fewer steps, or quicker ones. */
	{ "--steps", "N", FOR(MOUSE), "of a drag", RANGE(1, 1000), "12", "steps", .words = WORDS("drag") },
	{ "--duration-ms", "N", FOR(MOUSE), "of a drag", RANGE(0, 600000), "240", "duration_ms", .words = WORDS("drag") },
	{ "--hold", "KEYS", FOR(MOUSE), "hold those keys meanwhile", .key = "hold", .for_models = "Keys to hold meanwhile, such as ctrl." },
	{ "--role", "ROLE", FOR(MOUSE) | FOR(A11Y), "of a control", .key = "node.role", .words = WORDS("move", "click", "find"),
		.for_models = "Of a control, as accessibility lists it." },
	{ "--name", "NAME", FOR(MOUSE) | FOR(A11Y), "of a control", .key = "node.name", .words = WORDS("move", "click", "find"),
		.for_models = "Of a control, as accessibility lists it." },
	{ "--all", NULL, FOR(A11Y), "also what is mere layout", .words = WORDS("tree") },
	{ "--image", "PNG", FOR(MOUSE), "where that picture shows, in place of X Y", HOST_PATH, .words = WORDS("move", "click"), .route = COMMAND_ONLY },
	{ "--tolerance", "N", FOR(MOUSE), "by how much a pixel of it may differ", RANGE(0, 254), .route = COMMAND_ONLY },
	{ "--region", "X,Y,W,H", FOR(MOUSE), "where to look for it", BOX, .route = COMMAND_ONLY },
	{ "--last-button", "N", FOR(MOUSE), "refuse any higher button", RANGE(1, 9), .route = TOOL_ONLY },

	/* Any input */
	{ "--anchor", "PNG@X,Y", INPUT, "send nothing unless the target shows that picture there", .route = TRANSLATED },
	{ "--if-frame", "PNG", INPUT, "or unless all of it still shows that; or give a pixel digest", .route = TRANSLATED },
	{ "--settle", NULL, INPUT, .help = "return when the screen has come to rest, and say what changed" },
	{ "--try-settle", NULL, INPUT, .help = "the same, but a screen that never rests is no failure" },
	{ "--settle-for", "S", INPUT | FOR(ACT), "how long a rest is; 0.2 by default", .form = SECONDS },
	{ "--settle-timeout", "S", INPUT | FOR(ACT), "how long to wait for one", .form = SECONDS },
	{ "--screenshot", NULL, INPUT, "settle, then take a picture", .route = COMMAND_ONLY },
	{ "--redact", "X,Y,W,H", INPUT, "blank that part of it", BOXES, .route = TRANSLATED },
	{ "--dry-run", NULL, INPUT, "check all, and send nothing", .route = TOOL_ONLY },
	{ "--if-pixels", "PPM", INPUT, .route = TOOL_ONLY },
	{ "--require-node", "JSON", INPUT, .route = TOOL_ONLY },
	{ "--idle-fd", "N", INPUT, .route = TOOL_ONLY },
	{ "--no-ping", NULL, INPUT, .route = TOOL_ONLY },

	/* Waits */
	{ "--any", NULL, FOR(WAIT), .help = "at least one window matches; by default, exactly one" },
	{ "--gone", NULL, FOR(WAIT), .help = "none does" },
	{ "--stable-for", "S", FOR(WAIT), "nothing but a cursor has changed for that long", SECONDS, .key = "duration_ms", .replay = APART },
	{ "--changed-from", "PNG", FOR(WAIT), "it differs from that picture", HOST_PATH, .route = TRANSLATED },
	{ "--same-as", "PNG", FOR(WAIT), "it is that picture, or has that pixel digest", HOST_PATH, .route = TRANSLATED },
	{ "--image", "PNG...", FOR(WAIT), "it shows one of these", HOST_PATH, .route = TRANSLATED },
	{ "--text", "TEXT", FOR(WAIT), "it shows that text", .key = "text", .for_models = "Until the screen shows this." },
	{ "--seconds", "S", FOR(WAIT), "that time has passed", SECONDS, .key = "duration_ms", .replay = APART },
	{ "--log", "TEXT", FOR(GUEST_WAIT), "the program has printed that", .key = "text", .replay = APART },
	{ "--file", "NAME", FOR(GUEST_WAIT), "it has written that file, perhaps with a --text", .key = "name" },
	{ "--exit", NULL, FOR(GUEST_WAIT), .help = "it has ended" },
	{ "--text", "TEXT", FOR(GUEST_WAIT), "the file holds that", .key = "text", .replay = APART },
	{ "--sha256", "DIGEST", FOR(GUEST_WAIT), .help = "the file has that digest" },
	{ "--count", "N", FOR(GUEST_WAIT), "how often the log or the file holds the text", RANGE(1, INT32_MAX), .key = "count" },
	{ "--tolerance", "N", FOR(WAIT) | FOR(REPLAY), "by how much a pixel may differ", RANGE(0, 254), .key = "tolerance", .replay = APART },
	{ "--unique", NULL, FOR(WAIT), "refuse a picture that shows more than once", .route = TOOL_ONLY },
	{ "--image-fd", "N NAME", FOR(WAIT), .route = TOOL_ONLY },
	{ "--ocr-fd", "N", FOR(WAIT), .route = TOOL_ONLY },
	{ "--session-fd", "N", FOR(GUEST_WAIT), "ends with the session", .route = TOOL_ONLY },
	{ "--runtime-fd", "N", FOR(GUEST_WAIT), "the guest's working directory", .route = TOOL_ONLY },
	{ "--logs-fd", "N", FOR(GUEST_WAIT), "the folder of its log", .route = TOOL_ONLY },

	/* Pictures */
	{ "--label", "L", INPUT | FOR(SCREENSHOT) | FOR(EXPECT), "the picture's name in the session", PLAIN_NAME, .route = COMMAND_ONLY },
	{ "--region", "X,Y,W,H", FOR(SCREENSHOT) | FOR(WAIT), "only that part of the target", BOX, .key = "region", .replay = APART },
	{ "--redact", "X,Y,W,H", FOR(SCREENSHOT) | FOR(EXPECT), "blank that part", BOXES, .key = "redact" },
	{ "--redact", "X,Y,W,H", FOR(WAIT), .form = BOXES, .route = TOOL_ONLY },
	{ "--ignore", "X,Y,W,H", INPUT | FOR(WAIT) | FOR(REPLAY), "a part that may change or differ", BOXES, .key = "ignore", .replay = APART },
	{ "--stdout", NULL, FOR(SCREENSHOT), "also print it", .route = COMMAND_ONLY, .not_in_script = true },
	{ "--output-fd", "N", FOR(SCREENSHOT) | FOR(CLIPBOARD), "write to that descriptor", .route = TOOL_ONLY },
	{ "--sensitive", "JSON", CAMERA, .route = TOOL_ONLY },
	{ "--a11y-fd", "N", CAMERA, .route = TOOL_ONLY },

	/* The target. The log has the window that was found; a replay also needs how it was sought. */
	{ "--window-kind", "KIND", TARGETED, "the target: main by default, dialog, popup or other", .key = "selection.kind", .replay = APART },
	{ "--title", "REGEX", TARGETED, "the target, by its title", .key = "selection.title", .replay = APART },
	{ "--window", "ID", TARGETED, "the target, by its id", RANGE(1, UINT32_MAX), .key = "selection.id", .replay = APART },
	{ "--root", NULL, TARGETED, .help = "the target is a whole screen" },
	{ "--screen-number", "N", TARGETED | FOR(WATCH), "which screen", RANGE(0, 255) },
	{ "--define-kind", "KIND=REGEX", TARGETED, "windows with such a title are of that kind", .route = TOOL_ONLY },
	{ "--timeout", "S", TIMED, "how long it may take", .form = SECONDS },

	/* Scripts */
	{ "--check", NULL, FOR(PLAY), .help = "only check it" },
	{ "--update", NULL, FOR(PLAY) | FOR(SUITE), .help = "accept the pictures and files that differ from those expected" },
	{ "--secret", "FILE", FOR(PLAY) | FOR(REPLAY), "the text of the next secret or clipboard set", .form = HOST_PATH },
	{ "--print", NULL, FOR(REPLAY), .help = "print the script instead" },
	{ "--timeout", "S", FOR(REPLAY), "how long to wait for each picture", .form = SECONDS },
	{ "--supply", "FILE", FOR(REPLAY), "a file that was put while it ran", .form = HOST_PATH },
	{ "--folder", "/host-N=DIR", FOR(REPLAY), .help = "what stands in for a folder that an export renamed" },
	{ "--allow", "PROGRAM", FOR(REPLAY), .help = "one that exec or with may run" },
	{ "--output", "DIR", FOR(SUITE), .help = "for the results; xwitness-results by default" },
	{ "--jobs", "N", FOR(SUITE), "how many at once on each host; one a processor by default", RANGE(1, 1000) },
	{ "--resume", NULL, FOR(SUITE), .help = "keep the results that are there" },
	{ "--sshlogin", "HOST", FOR(SUITE), .help = "a host to use, as GNU parallel takes it" },
	{ "--sshloginfile", "FILE", FOR(SUITE), .help = "a list of them" },
	{ "--ssh", "COMMAND", FOR(SUITE), .help = "how to reach the hosts" },
	{ "--worker", .verbs = FOR(SUITE) }, { "--worker-bundle", .verbs = FOR(SUITE) },

	/* Evidence */
	{ "--output", "FILE", FOR(REPORT), .help = "the page; NAME-report.html by default" },
	{ "--animation", "PNG", FOR(REPORT), .help = "write the pictures as an animation instead" },
	{ "--pictures", "LIST", FOR(REPORT), .help = "of these numbers, ranges and labels" },
	{ "--frame-ms", "N", FOR(REPORT), .help = "how long each shows" },
	{ "--force", NULL, FOR(REPORT), .help = "replace a file that is not an earlier report" },
	{ "--allowed-signers", "FILE", FOR(VERIFY) | FOR(REPORT), .help = "require a signature by one of these keys" },
	{ "--sign", "KEY", FOR(EXPORT), .help = "sign it with that SSH key" },
	{ "--no-pixels", NULL, FOR(EXPORT), .help = "leave out what the screen showed" },
	{ "--purpose", "TEXT", FOR(CURATE), .help = "why it is published" },
	{ "--basis", "TEXT", FOR(CURATE), .help = "by what right" },
	{ "--alt", "TEXT", FOR(CURATE), .help = "what it shows" },
	{ "--name", "NAME", FOR(CURATE), .help = "its name in the catalog" },
	{ "--crop", "X,Y,W,H", FOR(CURATE), "copy only that part", .form = BOX },
	{ "--from", "RECORD", FOR(CURATE), .help = "the record that has a picture of that number or label" },
	{ "--generation", "N", FOR(LOG) | FOR(REPORT) | FOR(CURATE) | FOR(REPLAY), .help = "the newest by default" },

	/* Agents */
	{ "--size", "WxH", FOR(ACT), .help = "the largest picture that the model is shown" },
	{ "--native", NULL, FOR(ACT), .help = "show it the screen's own pixels" },
	{ "--max-starts", "N", FOR(MCP), "how many sessions it may start", RANGE(0, INT32_MAX) },
	{ "--port", "N", FOR(WATCH), "also on that port of the loopback; 0 takes a free one", RANGE(0, UINT16_MAX) },
	{ "--stop", NULL, FOR(WATCH), .help = "end the view" },

	{ "--session", "NAME", SESSIONS, .route = COMMAND_ONLY, .not_in_script = true },
	{ 0 },
};
/* clang-format on */
