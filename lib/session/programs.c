#include "lib/session/programs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/summary.h"

#define BIN BIN_FOLDER "/"
#define INNER LIBEXEC_FOLDER "/"
#define SERVICES INNER "services/"

static const struct program programs[] = {
	{ BIN "xwitness", NULL, NULL },
	{ BIN "recordctl", NULL, NULL },
	{ BIN "stage-verify", NULL, NULL },
	{ BIN "xvfb-guard", NULL, NULL },
	{ BIN "xinput-send", NULL, NULL },
	{ BIN "xwindows", NULL, NULL },
	{ BIN "xshot", NULL, NULL },
	{ BIN "xwait", NULL, NULL },
	{ BIN "xselection", NULL, NULL },
	{ BIN "xa11y", NULL, "a11y" },
	{ BIN "netns-setup", NULL, "network" },
	{ BIN "rfc868d", NULL, "time_service" },
	{ INNER "session-keeper", NULL, NULL },
	{ INNER "session-ns", NULL, NULL },
	{ INNER "sandbox", NULL, NULL },
	{ INNER "sandbox-probe", NULL, NULL },
	{ INNER "session-audit", NULL, NULL },
	{ INNER "host-settings", NULL, NULL },
	{ INNER "guest-init", NULL, NULL },
	{ INNER "guest-log", NULL, NULL },
	{ INNER "guest-exec", NULL, NULL },
	{ INNER "guest-file", NULL, NULL },
	{ INNER "guest-wait", NULL, NULL },
	{ INNER "with-display", NULL, NULL },
	{ INNER "port-relay", NULL, "forward" },
	{ INNER "watch-relay", NULL, "vnc" },
	{ INNER "xocr", NULL, "ocr" },
	{ INNER "host-provenance", NULL, "host_provenance" },
	{ SERVICES "xvfb/run", NULL, NULL },
	{ SERVICES "xvfb/check", NULL, NULL },
	{ SERVICES "xvfb/finish", NULL, NULL },
	{ SERVICES "xvfb/log", NULL, NULL },
	{ SERVICES "guest/run", NULL, NULL },
	{ SERVICES "guest/admit", NULL, NULL },
	{ SERVICES "guest/finish", NULL, NULL },
	{ SERVICES "guest/finish-client", NULL, NULL },
	{ SERVICES "guest/end", NULL, NULL },
	{ SERVICES "guest/log", NULL, NULL },
	{ SERVICES "wm/run", NULL, "wm" },
	{ SERVICES "wm/settings", NULL, "wm" },
	{ SERVICES "wm/finish", NULL, "wm" },
	{ SERVICES "wm/log", NULL, "wm" },
	{ SERVICES "vnc/run", NULL, "vnc" },
	{ SERVICES "vnc/serve", NULL, "vnc" },
	{ SERVICES "vnc/log", NULL, "vnc" },
	{ SERVICES "vnc/up", NULL, "vnc" },
	{ SERVICES "vnc/take-down", NULL, "vnc" },
	{ SERVICES "bus/run", NULL, "a11y" },
	{ SERVICES "bus/settings", NULL, "a11y" },
	{ SERVICES "bus/finish", NULL, "a11y" },
	{ SERVICES "bus/log", NULL, "a11y" },
	{ SERVICES "a11y/run", NULL, "a11y" },
	{ SERVICES "a11y/finish", NULL, "a11y" },
	{ SERVICES "a11y/log", NULL, "a11y" },
	{ SERVICES "time/run", NULL, "time_service" },
	{ SERVICES "time/finish", NULL, "time_service" },

	{ "Xvfb", "xvfb", NULL },
	{ "bwrap", "bubblewrap", NULL },
	{ "grep", "grep", NULL },
	{ "s6-svscan", "s6", NULL },
	{ "s6-supervise", "s6", NULL },
	{ "s6-svscanctl", "s6", NULL },
	{ "s6-svlink", "s6", "vnc" },
	{ "s6-svc", "s6", "vnc" },
	{ "s6-svlisten1", "s6", "vnc" },
	{ "s6-ftrigrd", "s6", "vnc" },
	{ "s6-ipcserver-socketbinder", "s6", "vnc" },
	{ "s6-ipcserverd", "s6", "vnc" },
	{ "s6-applyuidgid", "s6", "network" },
	{ "s6-svstat", "s6", "time_service" },
	{ "execlineb", "execline", NULL },
	{ "background", "execline", NULL },
	{ "backtick", "execline", "time_service" },
	{ "eltest", "execline", NULL },
	{ "exit", "execline", NULL },
	{ "fdclose", "execline", NULL },
	{ "fdmove", "execline", NULL },
	{ "foreground", "execline", NULL },
	{ "if", "execline", NULL },
	{ "ifelse", "execline", NULL },
	{ "importas", "execline", NULL },
	{ "multisubstitute", "execline", NULL },
	{ "piperw", "execline", NULL },
	{ "redirfd", "execline", NULL },
	{ "echo", "coreutils", "time_service" },
	{ "nsenter", "util-linux", "time_service" },
	{ "dbus-daemon", "dbus-daemon", "a11y" },
	{ "at-spi2-registryd", "at-spi2-core", "a11y" },
	{ "openbox", "openbox", "wm" },
	{ "x11vnc", "x11vnc", "vnc" },
	{ "tesseract", "tesseract-ocr", "ocr" },
	{ "ld.so", "libc-bin", "preload" },
};

static bool is_needed(const struct program *program, const cJSON *configuration)
{
	const cJSON *setting = program->feature ? json_get(configuration, program->feature) : NULL;

	return !program->feature || cJSON_IsTrue(setting) || json_first(setting);
}

const struct program *program_next(const struct program *after, const cJSON *configuration)
{
	for (const struct program *next = after ? after + 1 : programs;
	     next < programs + LENGTH(programs); next++)
		if (is_needed(next, configuration))
			return next;
	return NULL;
}

const char *program_script(const struct program *program)
{
	return text_starts_with(program->name, SERVICES) ? program->name + strlen(SERVICES) : NULL;
}

static char *find(const struct program *program)
{
	/* The scripts name execlineb by its path, and its helpers are kept beside it. */
	const char *found = !program->package ?
	    path_installed(program->name) :
	    path_search(program->name,
		text_equal(program->package, "execline") ?
		    EXECLINE_DIR :
		    format("%s:/usr/libexec:/usr/lib", path_of_caller()));

	return found && access(found, X_OK) == 0 ? realpath(found, NULL) : NULL;
}

char *program_path(const struct program *program)
{
	static char *found[LENGTH(programs)];
	char **path = &found[program - programs];

	return *path ? *path : (*path = find(program));
}

char *program_launch_path(const struct program *program)
{
	if (program_script(program))
		return format(SCRATCH "/%s", program->name);
	return format(SCRATCH_PROGRAMS "/%s", path_name(program->name));
}

char *program_advice(const struct program *program)
{
	if (!program->package)
		return format(
		    "%s is missing; install that part of xwitness", path_installed(program->name));
	return format(
	    "%s is not installed; run: sudo apt-get install %s", program->name, program->package);
}
