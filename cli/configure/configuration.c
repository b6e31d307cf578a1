#include "cli/configure/configuration.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/action.h"
#include "cli/configure/profile.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/summary.h"
#include "lib/session/trees.h"

enum { DEFAULT_DPI = 96, START_MS = 60000, STOP_MS = 10000, DIALOGUE_STEP_MS = 3000 };
/* The command travels to its service in one variable, which the kernel limits to 128 KiB. */
enum { COMMAND_LIMIT = 96 << 10 };

/* The record is JSON, and must say exactly what was run. */
static void require_unicode(const char *text)
{
	if (text && text_valid_length(text, strlen(text)) != strlen(text))
		die_usage("the argument \"%s\" is not valid UTF-8", text);
}

static void set_screens(cJSON *configuration, const struct arguments *arguments)
{
	struct list screens = option_values(arguments, "--screen");
	const char *dpi = option_value(arguments, "--dpi", NULL);

	if (!screens.count)
		screens = json_strings(json_get(configuration, "screens"));
	if (!screens.count)
		list_add(&screens, DEFAULT_SCREEN);
	if (screens.count > SCREEN_LIMIT)
		die_usage("there can be at most %d screens", SCREEN_LIMIT);
	for (size_t i = 0; i < screens.count; i++) {
		const char *normal = screen_normalize(screens.items[i]);

		if (!normal)
			die_usage("--screen must be " SCREEN_RULE "; not \"%s\"", screens.items[i]);
		screens.items[i] = normal;
	}
	json_set_strings(configuration, "screens", &screens);
	if (dpi)
		json_set_integer(
		    configuration, "dpi", require_int("--dpi", dpi, DPI_LEAST, DPI_MOST));
}

/* All that the guest has in /etc of its own. The profile may replace some. */
static void set_etc(cJSON *configuration)
{
	const char *user = json_string(configuration, "user_name");
	const char *id = json_get(configuration, "network") ? "0" : GUEST_ID;
	const char *home = json_string(configuration, "home");
	cJSON *etc = json_object();

	/* The bus reads this too, as the usual uid. */
	json_set_string(etc, "passwd",
	    format("%s:x:%s:%s::%s:/bin/sh\n%s", user, id, id, home ? home : GUEST_HOME,
		json_true(configuration, "a11y") && json_get(configuration, "network") ?
		    "bus:x:" GUEST_ID ":" GUEST_ID "::/:\n" :
		    ""));
	json_set_string(etc, "group", format("%s:x:%s:\n", user, id));
	json_set_string(etc, "hosts",
	    format("127.0.0.1 localhost\n127.0.1.1 %s\n", json_string(configuration, "hostname")));
	json_set_string(etc, "nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n");
	/* The same everywhere: toolkits want one, and the host's would identify it. */
	json_set_string(etc, "machine-id", "00000000000000000000000000000001\n");
	json_merge(etc, json_get(configuration, "etc"), NULL);
	json_set(configuration, "etc", etc);
}

/* A profile has seconds, as people think; the configuration has whole milliseconds. */
static void set_timeout(cJSON *configuration, const char *key, int64_t usual, const char *given)
{
	const cJSON *seconds = json_get(configuration, key);

	json_set_integer(configuration, format("%s_ms", key),
	    given	? require_seconds("--timeout", given) :
		seconds ? (int64_t)(seconds->valuedouble * 1000 + 0.5) :
			  usual);
	cJSON_DeleteItemFromObjectCaseSensitive(configuration, key);
}

static void set_user(cJSON *configuration, const char *given)
{
	const struct passwd *entry = given ? getpwnam(given) : NULL;
	int ids[2] = { NOBODY, NOBODY };

	if (given && geteuid() != 0)
		die_usage("--user is for root; your sandboxes run as you");
	if (entry) {
		ids[0] = (int)entry->pw_uid;
		ids[1] = (int)entry->pw_gid;
	} else if (given && parse_integers(given, ':', 1, ids)) {
		ids[1] = ids[0];
	} else if (given && !parse_integers(given, ':', 2, ids)) {
		die_usage("--user must be a user's name, UID or UID:GID, not \"%s\"", given);
	}
	if (ids[0] <= 0 || ids[1] <= 0)
		die_usage("--user must not be root, nor in root's group");
	json_set_string(
	    configuration, "user", geteuid() == 0 ? format("%d:%d", ids[0], ids[1]) : NULL);
}

/* The profile's options stay with its program, even when the caller gives the arguments. */
static void set_program(cJSON *configuration, const struct arguments *arguments)
{
	struct list own = json_strings(json_get(configuration, "program")), words = { 0 };
	struct list given = arguments->operands.count ? arguments->operands : own;

	if (!given.count)
		die_usage("name a program, as in: xwitness start -- xterm");
	list_add(&words, given.items[0]);
	if (own.count && text_equal(path_name(own.items[0]), path_name(given.items[0])))
		list_extend(&words, json_strings(json_get(configuration, "options")).items);
	list_extend(&words, given.items + 1);
	json_set_strings(configuration, "program", &words);
	cJSON_DeleteItemFromObjectCaseSensitive(configuration, "options");
}

static void set_forward(cJSON *configuration, const struct arguments *arguments)
{
	static bool wanted[UINT16_MAX + 1];
	struct list given = option_values(arguments, "--forward");
	cJSON *ports = json_array();

	json_each (port, json_get(configuration, "forward"))
		wanted[port->valueint] = true;
	for (size_t i = 0; i < given.count; i++)
		wanted[require_int("--forward", given.items[i], 1, UINT16_MAX)] = true;
	for (int port = 1; port <= UINT16_MAX; port++)
		if (wanted[port])
			json_append(ports, cJSON_CreateNumber(port));
	if (cJSON_GetArraySize(json_set(configuration, "forward", ports)) > FORWARD_LIMIT)
		die_usage("at most %d ports can be forwarded", FORWARD_LIMIT);
}

static void default_to_main(cJSON *place)
{
	if (json_get(place, "x") && !json_get(place, "title") && !json_get(place, "window_kind"))
		json_set_string(place, "window_kind", "main");
}

/* The anchor is measured now, so that the session does not depend on its file. */
static void set_places(cJSON *configuration, const char *base)
{
	cJSON *anchor = json_get(configuration, "anchor");

	json_each (place, json_get(configuration, "sensitive"))
		default_to_main(place);
	if (anchor)
		default_to_main(
		    anchor_measure(anchor, path_from(base, json_string(anchor, "image"))));
}

/* Returns the folder that the profile's relative paths start from. */
static const char *apply_profile(cJSON *configuration, const char *name)
{
	json_set(configuration, "profile", json_text(NULL));
	json_set_integer(configuration, "dpi", DEFAULT_DPI);
	json_set_string(configuration, "hostname", "xwitness");
	json_set_string(configuration, "user_name", "guest");
	if (!name)
		return ".";
	struct profile profile = profile_load(name);
	cJSON *source = json_set(configuration, "profile", json_object());

	json_set_string(source, "path", profile.path);
	json_set_string(source, "sha256", profile.digest.text);
	json_merge(configuration, profile.settings, NULL);
	return path_parent(profile.path);
}

const char *profile_name(const struct arguments *arguments)
{
	const char *from_environment = getenv("XWITNESS_PROFILE");

	return option_value(arguments, "--profile",
	    from_environment && *from_environment ? from_environment : NULL);
}

cJSON *configure(const struct arguments *arguments, struct list *missing)
{
	cJSON *configuration = json_object();

	for (size_t i = 0; i < arguments->use_count; i++)
		require_unicode(arguments->uses[i].value);
	for (size_t i = 0; i < arguments->operands.count; i++)
		require_unicode(arguments->operands.items[i]);
	const char *base = apply_profile(configuration, profile_name(arguments));

	set_program(configuration, arguments);
	json_set_bool(configuration, "fresh", option_given(arguments, "--fresh"));
	for (const char *const *flag =
		 WORDS("--a11y", "--wm", "--gl", "--untrusted", "--confirm", "--foreground");
	     *flag; flag++)
		if (option_given(arguments, *flag))
			json_set_bool(configuration, *flag + 2, true);
	json_set_bool(configuration, "shares_caller", option_given(arguments, "--share-caller"));
	json_set_bool(configuration, "shared_memory",
	    option_given(arguments, "--foreground") &&
		!option_given(arguments, "--no-shared-memory"));
	json_set_bool(configuration, "ocr", path_search("tesseract", path_of_caller()) != NULL);
	json_set_bool(configuration, "vnc", path_search("x11vnc", path_of_caller()) != NULL);
	if (option_given(arguments, "--max-actions"))
		json_set_integer(configuration, "max_actions",
		    require_int("--max-actions", option_value(arguments, "--max-actions", NULL), 0,
			INT32_MAX));
	if (option_given(arguments, "--max-seconds"))
		json_set_integer(configuration, "max_seconds_ms",
		    require_seconds(
			"--max-seconds", option_value(arguments, "--max-seconds", NULL)));
	set_forward(configuration, arguments);
	set_user(configuration, option_value(arguments, "--user", NULL));
	configure_mounts(configuration, arguments, base);
	configure_limits(configuration, arguments);
	if (json_get(configuration, "retention"))
		set_timeout(configuration, "retention", 0, NULL);
	set_places(configuration, base);
	set_screens(configuration, arguments);
	configure_environment(configuration, arguments);
	set_timeout(
	    configuration, "start_timeout", START_MS, option_value(arguments, "--timeout", NULL));
	set_timeout(configuration, "stop_timeout", STOP_MS, NULL);
	for (const char *const *step = WORDS("prompt_timeout", "progress_timeout", "kill_after");
	     *step && json_get(configuration, "shutdown"); step++)
		set_timeout(json_get(configuration, "shutdown"), *step, DIALOGUE_STEP_MS, NULL);
	set_etc(configuration);
	if (strlen(json_compact(json_get(configuration, "program"))) +
		strlen(json_compact(json_get(configuration, "environment"))) >
	    COMMAND_LIMIT)
		die(EXIT_USAGE, "too-large",
		    "the program's arguments and environment are larger than the limit of %d KiB",
		    COMMAND_LIMIT >> 10);
	configure_inputs(configuration, arguments, base, missing);
	configure_files(configuration, arguments, base);
	configure_program(configuration, arguments->operands.count ? "." : base);
	configure_asked(configuration, arguments);
	return configuration;
}
