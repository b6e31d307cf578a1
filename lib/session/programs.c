#include "lib/session/programs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/scratch.h"

#define BIN BIN_FOLDER "/"
#define INNER LIBEXEC_FOLDER "/"
#define SERVICES INNER "services/"

static const struct program programs[] = {
	{ BIN "xwitness", NULL, ALWAYS },
	{ BIN "recordctl", NULL, ALWAYS },
	{ BIN "stage-verify", NULL, ALWAYS },
	{ BIN "xvfb-guard", NULL, ALWAYS },
	{ BIN "xinput-send", NULL, ALWAYS },
	{ BIN "xwindows", NULL, ALWAYS },
	{ BIN "xshot", NULL, ALWAYS },
	{ BIN "xwait", NULL, ALWAYS },
	{ BIN "xselection", NULL, ALWAYS },
	{ BIN "xa11y", NULL, FOR_A11Y },
	{ INNER "xcontrol", NULL, FOR_A11Y },
	{ INNER "a11y-signpost", NULL, FOR_A11Y },
	{ BIN "netns-setup", NULL, FOR_NETWORK },
	{ BIN "rfc868d", NULL, FOR_TIME_SERVICE },
	{ INNER "session-keeper", NULL, ALWAYS },
	{ INNER "session-ns", NULL, ALWAYS },
	{ INNER "xshot-files", NULL, ALWAYS },
	{ INNER "xmaximize", NULL, ALWAYS },
	{ INNER "xkb-memo", NULL, ALWAYS },
	{ INNER "gl-memo.so", NULL, FOR_GL },
	{ INNER "sandbox", NULL, ALWAYS },
	{ INNER "sandbox-probe", NULL, ALWAYS },
	{ INNER "session-audit", NULL, ALWAYS },
	{ INNER "host-settings", NULL, ALWAYS },
	{ INNER "guest-init", NULL, ALWAYS },
	{ INNER "guest-log", NULL, ALWAYS },
	{ INNER "guest-exec", NULL, ALWAYS },
	{ INNER "guest-file", NULL, ALWAYS },
	{ INNER "guest-wait", NULL, ALWAYS },
	{ INNER "with-display", NULL, ALWAYS },
	{ INNER "port-relay", NULL, FOR_FORWARD },
	{ INNER "guest-listen", NULL, FOR_HOSTS },
	{ INNER "proxy-sockets.so", NULL, FOR_HOSTS },
	{ INNER "watch-relay", NULL, FOR_VNC },
	{ INNER "xocr", NULL, FOR_OCR },
	{ INNER "trace-screen", NULL, FOR_TRACE },
	{ INNER "trace-input", NULL, FOR_TRACE },
	{ INNER "host-provenance", NULL, FOR_HOST_PROVENANCE },
	{ SERVICES "xvfb/run", NULL, ALWAYS },
	{ SERVICES "xvfb/finish", NULL, ALWAYS },
	{ SERVICES "xvfb/log", NULL, ALWAYS },
	{ SERVICES "guest/run", NULL, ALWAYS },
	{ SERVICES "guest/finish", NULL, ALWAYS },
	{ SERVICES "guest/log", NULL, ALWAYS },
	{ SERVICES "wm/run", NULL, FOR_WM },
	{ SERVICES "wm/settings", NULL, FOR_WM },
	{ SERVICES "wm/finish", NULL, FOR_WM },
	{ SERVICES "wm/log", NULL, FOR_WM },
	{ SERVICES "vnc/run", NULL, FOR_VNC },
	{ SERVICES "vnc/serve", NULL, FOR_VNC },
	{ SERVICES "vnc/log", NULL, FOR_VNC },
	{ SERVICES "vnc/up", NULL, FOR_VNC },
	{ SERVICES "vnc/take-down", NULL, FOR_VNC },
	{ SERVICES "bus/run", NULL, FOR_A11Y },
	{ SERVICES "bus/settings", NULL, FOR_A11Y },
	{ SERVICES "bus/finish", NULL, FOR_A11Y },
	{ SERVICES "bus/log", NULL, FOR_A11Y },
	{ SERVICES "a11y/run", NULL, FOR_A11Y },
	{ SERVICES "a11y/finish", NULL, FOR_A11Y },
	{ SERVICES "a11y/log", NULL, FOR_A11Y },
	{ SERVICES "trace/run", NULL, FOR_TRACE },
	{ SERVICES "trace/finish", NULL, FOR_TRACE },
	{ SERVICES "observer/run", NULL, FOR_TRACE },
	{ SERVICES "observer/finish", NULL, FOR_TRACE },
	{ SERVICES "time/run", NULL, FOR_TIME_SERVICE },
	{ SERVICES "time/finish", NULL, FOR_TIME_SERVICE },

	{ "Xvfb", "xvfb", ALWAYS },
	{ "bwrap", "bubblewrap", ALWAYS },
	{ "grep", "grep", FOR_OTHER_SERVICES },
	{ "s6-svscan", "s6", ALWAYS },
	{ "s6-supervise", "s6", ALWAYS },
	{ "s6-svlink", "s6", FOR_VNC },
	{ "s6-svc", "s6", FOR_VNC },
	{ "s6-svlisten1", "s6", FOR_VNC },
	{ "s6-ftrigrd", "s6", FOR_VNC },
	{ "s6-ipcserver-socketbinder", "s6", FOR_VNC },
	{ "s6-ipcserverd", "s6", FOR_VNC },
	{ "s6-applyuidgid", "s6", FOR_NETWORK },
	{ "s6-svstat", "s6", FOR_TIME_SERVICE },
	{ "execlineb", "execline", ALWAYS },
	{ "background", "execline", FOR_OTHER_SERVICES },
	{ "backtick", "execline", FOR_TIME_SERVICE },
	{ "eltest", "execline", FOR_OTHER_SERVICES },
	{ "exit", "execline", ALWAYS },
	{ "fdclose", "execline", FOR_OTHER_SERVICES },
	{ "fdmove", "execline", ALWAYS },
	{ "foreground", "execline", FOR_OTHER_SERVICES },
	{ "if", "execline", FOR_OTHER_SERVICES },
	{ "ifelse", "execline", FOR_OTHER_SERVICES },
	{ "importas", "execline", ALWAYS },
	{ "multisubstitute", "execline", ALWAYS },
	{ "piperw", "execline", FOR_OTHER_SERVICES },
	{ "redirfd", "execline", ALWAYS },
	{ "echo", "coreutils", FOR_TIME_SERVICE },
	{ "nsenter", "util-linux", FOR_TIME_SERVICE },
	{ "dbus-daemon", "dbus-daemon", FOR_A11Y },
	{ "at-spi2-registryd", "at-spi2-core", FOR_A11Y },
	{ "openbox", "openbox", FOR_WM },
	{ "x11vnc", "x11vnc", FOR_VNC },
	{ "squid", "squid", FOR_HOSTS },
	{ "tesseract", "tesseract-ocr", FOR_OCR },
	{ "ld.so", "libc-bin", FOR_PRELOAD },
};

static bool is_needed(
    const struct program *program, const struct configuration *configuration, bool live_view)
{
	const bool wanted[FEATURES] = { [ALWAYS] = true,
		[FOR_OTHER_SERVICES] = configuration->a11y || configuration->wm || live_view ||
		    configuration->trace || configuration->time_service,
		[FOR_A11Y] = configuration->a11y,
		[FOR_GL] = configuration->gl,
		[FOR_WM] = configuration->wm,
		[FOR_VNC] = live_view,
		[FOR_TRACE] = configuration->trace,
		[FOR_OCR] = configuration->ocr,
		[FOR_HOST_PROVENANCE] = configuration->host_provenance,
		[FOR_NETWORK] = configuration->network,
		[FOR_TIME_SERVICE] = configuration->time_service,
		[FOR_FORWARD] = json_first(configuration->forward),
		[FOR_HOSTS] = configuration->allow_hosts.count,
		[FOR_PRELOAD] = json_first(configuration->preload) };

	return wanted[program->feature];
}

const struct program *program_next(
    const struct program *after, const struct configuration *configuration)
{
	for (const struct program *next = after ? after + 1 : programs;
	     next < programs + LENGTH(programs); next++)
		if (is_needed(next, configuration, configuration->vnc))
			return next;
	return NULL;
}

const char *program_script(const struct program *program)
{
	return text_starts_with(program->name, SERVICES) ? program->name + strlen(SERVICES) : NULL;
}

bool program_is_on_demand(const struct program *program, const struct configuration *configuration)
{
	return !is_needed(program, configuration, false);
}

static char *find(const struct program *program)
{
	/* The scripts name execlineb by its path, and its helpers are kept beside it. */
	const char *found = !program->package ?
	    path_installed(program->name) :
	    path_search(program->name,
		text_equal(program->package, "execline") ?
		    EXECLINE_DIR :
		    format("%s:/usr/libexec:/usr/lib:/usr/sbin", path_of_caller()));

	return found && access(found, X_OK) == 0 ? realpath(found, NULL) : NULL;
}

char *program_path(const struct program *program)
{
	static char *found[LENGTH(programs)];
	char **path = &found[program - programs];

	return *path ? *path : (*path = find(program));
}

char *program_path_of(const char *name)
{
	for (const struct program *program = programs; program < programs + LENGTH(programs);
	     program++)
		if (text_equal(path_name(program->name), name) && !program_script(program))
			return program_path(program);
	return NULL;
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
