#include "lib/session/hint.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/cause.h"
#include "lib/session/configuration.h"
#include "lib/session/trees.h"

#define AROUND_PATHS " \t'\"`:,;=()[]<>"

enum { LINES_SEARCHED = 200 };

struct sandbox {
	const struct configuration *configuration;
	const char *here;
	struct list shown, writable, withheld;
};

static bool is_visible(const struct sandbox *sandbox, const char *path)
{
	return in_system_tree(path) || path_within_any(path, &sandbox->shown) ||
	    text_equal(path, sandbox->configuration->program_path);
}

/* Not the kernel's trees, nor a folder that the guest has, if only as the way to a mount. */
static bool is_worth_showing(const struct sandbox *sandbox, const char *path)
{
	for (const char *const *tree = WORDS("/sys", "/run", "/var/run"); *tree; tree++)
		if (path_within(path, *tree))
			return false;
	return !is_reserved(path) && !text_equal(path, sandbox->configuration->home) &&
	    !(text_equal(path_parent(path), "/etc") &&
		json_get(sandbox->configuration->etc, path_name(path)));
}

static const char *hint_to_read(const struct sandbox *sandbox, const char *path)
{
	const char *real = realpath(path, NULL);

	if (!real || is_visible(sandbox, real) || !is_worth_showing(sandbox, real))
		return NULL;
	if (path_within_any(real, &sandbox->withheld))
		return format("the sandbox hid %s, which is private or seems to hold a credential; "
			      "--ro %s shows it",
		    real, real);
	return format("the sandbox hid %s; --ro %s shows it", real, real);
}

/* Only where the caller could have written. */
static const char *hint_to_write(const struct sandbox *sandbox, const char *path)
{
	const char *real;

	while (!(real = realpath(path, NULL)))
		path = path_parent(path);
	if (in_system_tree(real) || path_within_any(real, &sandbox->writable) ||
	    !is_worth_showing(sandbox, real) || access(real, W_OK) < 0)
		return NULL;
	return format("the sandbox did not let it write %s; --rw %s allows that", real, real);
}

/* A name that the guest sought in its own folder, and that the caller has in theirs. */
static const char *hint_to_bring(const struct sandbox *sandbox, const char *name)
{
	const char *path = format("%s/%s", sandbox->here, name);
	struct stat status;

	if (!text_equal(sandbox->configuration->directory, GUEST_RUNTIME))
		return NULL;
	if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
		return NULL;
	if (text_equal(path_parent(name), "."))
		return json_get(sandbox->configuration->put, path_name(name)) ?
		    NULL :
		    format("it ran in a folder of its own, without %s; --put %s copies it there",
			name, name);
	return format("it ran in a folder of its own, without %s; give its full path, with --ro %s",
	    name, path_tidy(path));
}

static const char *hint_for_path(const struct sandbox *sandbox, const char *path, bool writing)
{
	if (text_starts_with(path, GUEST_RUNTIME "/"))
		path += sizeof(GUEST_RUNTIME);
	if (text_starts_with(path, "../") &&
	    !text_equal(sandbox->configuration->directory, GUEST_RUNTIME))
		path = path_tidy(format("%s/%s", sandbox->here, path));
	if (*path != '/')
		return *path && !writing ? hint_to_bring(sandbox, path) : NULL;
	return writing ? hint_to_write(sandbox, path) : hint_to_read(sandbox, path);
}

/* A path may hold spaces. It then stands in quotes, or before a colon or a bracket. */
static const char *hint_in_line(const struct sandbox *sandbox, const char *line, bool writing)
{
	const char *hint = NULL;

	for (const char *at = line; !hint && *(at += strspn(at, AROUND_PATHS));) {
		int word = (int)strcspn(at, AROUND_PATHS), phrase = (int)strcspn(at, "'\"`:(");

		while (phrase > word && at[phrase - 1] == ' ')
			phrase--;
		if (phrase > word)
			hint = hint_for_path(sandbox, format("%.*s", phrase, at), false);
		if (!hint)
			hint = hint_for_path(
			    sandbox, format("%.*s", word - (at[word - 1] == '.'), at), writing);
		at += word;
	}
	return hint;
}

static const char *hint_for_files(const struct sandbox *sandbox, const char *line)
{
	if (cause_mentions(line,
		WORDS("read-only file system", "EROFS", "cannot create", "cannot touch",
		    "for writing")))
		return hint_in_line(sandbox, line, true);
	return cause_mentions(line,
		   WORDS("no such file", "ENOENT", "not found", "NotFound", "NoSuchFile",
		       "not exist", "cannot open", "can't open", "cannot find", "cannot read",
		       "cannot access", "could not", "couldn't", "unable to", "failed to")) ?
	    hint_in_line(sandbox, line, false) :
	    NULL;
}

static const char *hint_for_service(const struct configuration *configuration, const char *cause)
{
	if (cause_mentions(cause,
		WORDS("No usable sandbox", "setuid sandbox", "SUID sandbox", "new namespace",
		    "sandbox helper")))
		return "a browser's own sandbox cannot nest in this one; give it --no-sandbox, as "
		       "--profile chromium does";
	if (cause_mentions(cause, WORDS("system bus", "system_bus")))
		return "the sandbox has no system bus of D-Bus";
	if (!configuration->a11y &&
	    cause_mentions(cause,
		WORDS("session bus", "\"session\" message bus", "dbus", "d-bus", "disabled:")))
		return "the sandbox has no session bus of D-Bus; put dbus-run-session before the "
		       "program to give it one";
	if (cause_mentions(cause,
		WORDS("audio device", "sound device", "sound card", "ALSA", "PulseAudio",
		    "/dev/dsp")))
		return "the sandbox has no audio device; turn the program's sound off";
	if (!configuration->gl &&
	    cause_mentions(cause, WORDS("GLX", "OpenGL", "GL context", "buffered visual")))
		return "its X server had no GLX; try --gl";
	if (cause_mentions(cause,
		WORDS("connection refused", "ECONNREFUSED", "CONNECTION_REFUSED",
		    "connect to server")))
		return "it could not reach the host's ports; --forward PORT gives it one";
	if (cause_mentions(cause,
		WORDS("network is unreachable", "name resolution", "resolve host", "EAI_AGAIN",
		    "UnknownHost", "ENOTFOUND", "service not known")))
		return "the sandbox has no network, so fetch what it needs beforehand, or give "
		       "--allow-host";
	if (cause_mentions(cause, WORDS("LeakSanitizer", "ptrace")))
		return "the sandbox allows no ptrace, which debuggers and LeakSanitizer need";
	return NULL;
}

const char *hint_find(const cJSON *record, struct list lines, const char *cause, const char *here)
{
	const struct configuration *configuration = configuration_of(record);
	const cJSON *settings = json_get(json_get(record, "provenance"), "host_settings");
	struct sandbox sandbox = { configuration, here, configured_paths(configuration),
		configuration->read_write, json_strings(json_get(settings, "withheld")) };
	struct list words = configuration->program;

	list_extend(&sandbox.shown, json_strings(json_get(settings, "shown")).items);
	const char *hint = cause ? hint_for_files(&sandbox, cause) : NULL;

	if (!hint && cause)
		hint = hint_for_service(configuration, cause);
	for (size_t i = lines.count; !hint && i > 0 && lines.count - i < LINES_SEARCHED; i--)
		hint = hint_for_files(&sandbox, lines.items[i - 1]);
	/* What went to a terminal has not been seen, but an argument may tell as much. */
	for (size_t i = 1; !hint && !lines.count && i < words.count; i++)
		hint = hint_for_path(&sandbox, words.items[i], false);
	return hint;
}
