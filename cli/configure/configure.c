#include "cli/configure/configure.h"

#include <fnmatch.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/configure/profile.h"
#include "cli/configure/program-file.h"
#include "cli/plan.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/path.h"
#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "lib/session/credentials.h"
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

static void set_screens(struct configuration *configuration, const struct arguments *arguments)
{
	struct list screens = option_values(arguments, "--screen");
	const char *dpi = option_value(arguments, "--dpi", NULL);

	if (!screens.count)
		screens = configuration->screens;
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
	configuration->screens = screens;
	if (dpi)
		configuration->dpi = require_int("--dpi", dpi, DPI_LEAST, DPI_MOST);
}

/* All that the guest has in /etc of its own. The profile may replace some. */
static void set_etc(struct configuration *configuration)
{
	const char *user = configuration->user_name;
	const char *id = configuration->network ? "0" : GUEST_ID;
	const char *home = configuration->home;
	cJSON *etc = json_object();

	/* The bus reads this too, as the usual uid. */
	json_set_string(etc, "passwd",
	    format("%s:x:%s:%s::%s:/bin/sh\n%s", user, id, id, home ? home : GUEST_HOME,
		configuration->a11y && configuration->network ? "bus:x:" GUEST_ID ":" GUEST_ID
								"::/:\n" :
								""));
	json_set_string(etc, "group", format("%s:x:%s:\n", user, id));
	json_set_string(
	    etc, "hosts", format("127.0.0.1 localhost\n127.0.1.1 %s\n", configuration->hostname));
	json_set_string(etc, "nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n");
	/* The same everywhere: toolkits want one, and the host's would identify it. */
	json_set_string(etc, "machine-id", "00000000000000000000000000000001\n");
	json_merge(etc, configuration->etc, NULL);
	configuration->etc = etc;
}

/* A profile has seconds, as people think; the configuration has whole milliseconds. */
static void to_milliseconds(cJSON *settings, const char *key, int64_t usual)
{
	const cJSON *seconds = json_get(settings, key);

	if (settings && (seconds || usual != UNSET))
		json_set_integer(settings, format("%s_ms", key),
		    seconds ? (int64_t)(seconds->valuedouble * 1000 + 0.5) : usual);
	cJSON_DeleteItemFromObjectCaseSensitive(settings, key);
}

static void set_user(struct configuration *configuration, const char *given)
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
	configuration->user = geteuid() == 0 ? format("%d:%d", ids[0], ids[1]) : NULL;
}

static bool is_chromium(const char *program)
{
	return fnmatch("*chrom@(e|ium)*", path_name(program), FNM_EXTMATCH) == 0;
}

/* words holds the program so far. */
static void add_browser_options(struct list *words, const struct configuration *configuration)
{
	if (!is_chromium(words->items[0]))
		return;
	/* Chromium otherwise has a tree of its own buttons, and none of the page. */
	list_add_if(words, configuration->a11y, "--force-renderer-accessibility");
	/* If the caller's variables name a desktop, it asks that for a proxy and ignores ours. */
	if (configuration->allow_hosts.count)
		list_add(words,
		    format("--proxy-server=http://127.0.0.1:%d", (int)configuration->proxy_port));
}

/* Each is found, and shown to the guest, as the first program is. */
static void set_further_programs(struct configuration *configuration, const char *base)
{
	json_each (further, configuration->also) {
		struct list given = json_strings(json_get(further, "program")), words = { 0 };
		struct configuration own = *configuration;

		own.program = given;
		own.program_link = NULL;
		configure_program(&own, base);
		configuration->program_folders = own.program_folders;
		struct list shown = configured_paths(configuration);

		if (!in_system_tree(own.program_path) &&
		    !path_within(own.program_path, GUEST_RUNTIME) &&
		    !path_within_any(own.program_path, &shown) &&
		    !text_equal(own.program_path, configuration->program_path))
			list_add(&configuration->program_folders, own.program_path);
		list_add(&words, own.program_link ? own.program_link : own.program_path);
		add_browser_options(&words, configuration);
		list_extend(&words, given.items + 1);
		json_set_string(further, "path", own.program_path);
		json_set_strings(further, "program", &words);
	}
}

static bool any_program_needs_gl(const struct configuration *configuration)
{
	json_each (further, configuration->also)
		if (program_needs_gl(json_string(further, "path")))
			return true;
	return program_needs_gl(configuration->program_path);
}

/* The profile's options stay with its program, even when the caller gives the arguments. */
static void set_program(
    struct configuration *configuration, const struct arguments *arguments, struct list options)
{
	struct list own = configuration->program, words = { 0 };
	struct list given = arguments->operands.count ? arguments->operands : own;

	if (!given.count)
		die_usage("name a program, as in: xwitness start -- xterm");
	list_add(&words, given.items[0]);
	if (own.count && text_equal(path_name(own.items[0]), path_name(given.items[0])))
		list_extend(&words, options.items);
	add_browser_options(&words, configuration);
	list_extend(&words, given.items + 1);
	configuration->program = words;
	/* At SIGTERM it leaves at once, without the cookies that it has yet to write. */
	configuration->stops_by_interrupt = is_chromium(words.items[0]);
}

static void set_forward(struct configuration *configuration, const struct arguments *arguments)
{
	static bool wanted[UINT16_MAX + 1];
	struct list given = option_values(arguments, "--forward");
	cJSON *ports = json_array();

	json_each (port, configuration->forward)
		wanted[port->valueint] = true;
	for (size_t i = 0; i < given.count; i++)
		wanted[require_int("--forward", given.items[i], 1, UINT16_MAX)] = true;
	for (int port = 1; port <= UINT16_MAX; port++)
		if (wanted[port])
			json_append(ports, cJSON_CreateNumber(port));
	configuration->forward = ports;
	if (cJSON_GetArraySize(ports) > FORWARD_LIMIT)
		die_usage("at most %d ports can be forwarded", FORWARD_LIMIT);
}

static void default_to_main(cJSON *place)
{
	if (json_get(place, "x") && !json_get(place, "title") && !json_get(place, "window_kind"))
		json_set_string(place, "window_kind", "main");
}

/* The anchor is measured now, so that the session does not depend on its file. */
static void set_places(struct configuration *configuration, const char *base)
{
	cJSON *anchor = configuration->anchor;

	json_each (place, configuration->sensitive)
		default_to_main(place);
	if (anchor)
		default_to_main(
		    anchor_measure(anchor, path_from(base, json_string(anchor, "image"))));
}

/* The defaults, and over them the profile's settings. */
static cJSON *read_settings(const char *name)
{
	cJSON *settings = json_object();

	json_set_integer(settings, "dpi", DEFAULT_DPI);
	json_set_string(settings, "hostname", "xwitness");
	json_set_string(settings, "user_name", "guest");
	if (name) {
		struct profile profile = profile_load(name);
		cJSON *source = json_set(settings, "profile", json_object());

		json_set_string(source, "path", profile.path);
		json_set_string(source, "sha256", profile.digest.text);
		json_merge(settings, profile.settings, NULL);
	}
	to_milliseconds(settings, "start_timeout", START_MS);
	to_milliseconds(settings, "stop_timeout", STOP_MS);
	to_milliseconds(settings, "retention", UNSET);
	for (const char *const *step = WORDS("prompt_timeout", "progress_timeout", "kill_after");
	     *step; step++)
		to_milliseconds(json_get(settings, "shutdown"), *step, DIALOGUE_STEP_MS);
	return settings;
}

static void take_flags(struct configuration *configuration, const struct arguments *arguments)
{
	const char *actions = option_value(arguments, "--max-actions", NULL),
		   *seconds = option_value(arguments, "--max-seconds", NULL),
		   *timeout = option_value(arguments, "--timeout", NULL);

	configuration->fresh =
	    option_given(arguments, "--fresh") || option_given(arguments, "--set-aside");
	configuration->a11y |= option_given(arguments, "--a11y");
	configuration->wm |= option_given(arguments, "--wm");
	configuration->gl |= option_given(arguments, "--gl");
	configuration->untrusted |= option_given(arguments, "--untrusted");
	configuration->confirm = option_given(arguments, "--confirm");
	configuration->foreground = option_given(arguments, "--foreground");
	configuration->shares_caller = option_given(arguments, "--share-caller");
	configuration->shared_memory =
	    configuration->foreground && !option_given(arguments, "--no-shared-memory");
	if (actions)
		configuration->max_actions = require_int("--max-actions", actions, 0, INT32_MAX);
	if (seconds)
		configuration->max_seconds_ms = require_seconds("--max-seconds", seconds);
	if (timeout)
		configuration->start_timeout_ms = require_seconds("--timeout", timeout);
}

/* A trace that nobody asked for must not keep what a program shows of a credential. */
static void set_trace(struct configuration *configuration, const struct arguments *arguments)
{
	bool usual = option_given(arguments, "--usual-trace");

	for (size_t i = 0; i < configuration->passed_environment.count; i++)
		usual &= !variable_suggests_credential(configuration->passed_environment.items[i]);
	configuration->trace = !option_given(arguments, "--no-trace") &&
	    (configuration->trace || usual || option_given(arguments, "--trace"));
}

static void require_short_command(const struct configuration *configuration)
{
	if (strlen(list_join(&configuration->program, "    ")) +
		strlen(json_compact(configuration->environment)) >
	    COMMAND_LIMIT)
		die(EXIT_USAGE, "too-large",
		    "the program's arguments and environment are larger than the limit of %d KiB",
		    COMMAND_LIMIT >> 10);
}

const char *profile_name(const struct arguments *arguments)
{
	const char *from_environment = getenv("XWITNESS_PROFILE");

	return option_value(arguments, "--profile",
	    from_environment && *from_environment ? from_environment : NULL);
}

struct configuration *configure(const struct arguments *arguments, struct list *missing)
{
	for (size_t i = 0; i < arguments->use_count; i++)
		require_unicode(arguments->uses[i].value);
	for (size_t i = 0; i < arguments->operands.count; i++)
		require_unicode(arguments->operands.items[i]);
	const cJSON *settings = read_settings(profile_name(arguments));
	struct configuration *configuration = configuration_decode(settings);
	/* Where the profile's relative paths start from. */
	const char *base =
	    configuration->profile ? path_parent(json_string(configuration->profile, "path")) : ".";

	take_flags(configuration, arguments);
	set_forward(configuration, arguments);
	configure_hosts(configuration, arguments);
	configure_from(configuration, arguments);
	set_program(configuration, arguments, json_strings(json_get(settings, "options")));
	configuration->ocr = path_search("tesseract", path_of_caller()) != NULL;
	configuration->vnc = path_search("x11vnc", path_of_caller()) != NULL;
	set_user(configuration, option_value(arguments, "--user", NULL));
	configure_mounts(configuration, arguments, base);
	configure_limits(configuration, arguments);
	set_places(configuration, base);
	set_screens(configuration, arguments);
	configure_environment(configuration, arguments);
	set_trace(configuration, arguments);
	set_etc(configuration);
	require_short_command(configuration);
	configure_inputs(configuration, arguments, base, missing);
	configure_files(configuration, arguments, base);
	configure_program(configuration, arguments->operands.count ? "." : base);
	set_further_programs(configuration, base);
	if (!configuration->foreground && !json_get(settings, "gl"))
		configuration->gl |= any_program_needs_gl(configuration);
	configure_asked(configuration, arguments);
	return configuration;
}
