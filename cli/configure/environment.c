/* The variables that are set for the guest, and the names of those that it is passed. */
#include "cli/configure/configure.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/session/credentials.h"
#include "lib/session/trees.h"

#define JAVA_BRIDGE "/usr/share/java/java-atk-wrapper.jar"

/* For any guest, unless its caller has a value. */
static const char *const adjustments[][2] = {
	/* There is no sound card, and many games end without one. */
	{ "SDL_AUDIODRIVER", "dummy" },
	/* These engines have sandboxes of their own, which cannot nest in ours. */
	{ "QTWEBENGINE_DISABLE_SANDBOX", "1" },
	{ "ELECTRON_DISABLE_SANDBOX", "1" },
	{ "WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS", "1" },
};

static void set_rebuilt(cJSON *environment, const char *user)
{
	const char *const usual[][2] = {
		{ "USER", user },
		{ "LOGNAME", user },
		{ "SHELL", "/bin/sh" },
		{ "PATH", "/usr/local/bin:/usr/bin:/bin:" GAMES_PATH },
		{ "LANG", "C.UTF-8" },
		/* With no bus, toolkits would wait for one or try to start one. */
		{ "NO_AT_BRIDGE", "1" },
		{ "DBUS_SESSION_BUS_ADDRESS", "disabled:" },
		{ "GSETTINGS_BACKEND", "memory" },
	};

	for (size_t i = 0; i < LENGTH(usual); i++)
		json_set_string(environment, usual[i][0], usual[i][1]);
}

static void set_accessible(cJSON *environment)
{
	json_set_string(environment, "NO_AT_BRIDGE", "0");
	json_set_string(environment, "DBUS_SESSION_BUS_ADDRESS", GUEST_BUS_ADDRESS);
	/* Chromium and Qt otherwise wait to hear of a screen reader. */
	json_set_string(environment, "ACCESSIBILITY_ENABLED", "1");
	json_set_string(environment, "QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "1");
	json_set_string(environment, "GNOME_ACCESSIBILITY", "1");
	/* LibreOffice has a tree only through a toolkit. */
	json_set_string(environment, "SAL_USE_VCLPLUGIN", "gtk3");
	/* Java would end at once if it were told of a bridge that is not installed. */
	if (access(JAVA_BRIDGE, R_OK) == 0)
		json_set_string(environment, "JAVA_TOOL_OPTIONS",
		    "-Xbootclasspath/a:" JAVA_BRIDGE
		    " -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility."
		    "AtkWrapper");
}

/*
 * Without a value it is passed by name: the keeper takes it from our environment, and no record has
 * it. One whose name suggests a credential is passed so in any case.
 */
static void set_variable(cJSON *environment, cJSON *passed, const char *name, const char *value)
{
	bool by_name = !value || variable_suggests_credential(name);

	if (by_name && value)
		setenv(name, value, true);
	cJSON_DeleteItemFromObjectCaseSensitive(by_name ? environment : passed, name);
	json_set_string(by_name ? passed : environment, name, by_name ? NULL : value);
}

static void take_flags(cJSON *environment, cJSON *passed, struct list given)
{
	for (size_t i = 0; i < given.count; i++) {
		const char *name = given.items[i], *value = NULL;

		if (strchr(name, '='))
			name = option_split("--env", name, &value);
		else if (!getenv(name))
			die_usage("--env %s passes on your own %s, which is not set", name, name);
		set_variable(environment, passed, name, value);
	}
}

void configure_environment(struct configuration *configuration, const struct arguments *arguments)
{
	bool shares = configuration->shares_caller;
	cJSON *environment = json_object(), *passed = json_object();

	json_set_string(environment, "DISPLAY", ":0");
	json_set_string(environment, "XAUTHORITY", "/session/Xauthority");
	json_set_string(environment, "PWD", configuration->directory);
	if (!configuration->home)
		json_set_string(environment, "HOME", GUEST_HOME);
	if (!shares)
		set_rebuilt(environment, configuration->user_name);
	for (size_t i = 0; i < LENGTH(adjustments); i++)
		if (!shares || !getenv(adjustments[i][0]))
			json_set_string(environment, adjustments[i][0], adjustments[i][1]);
	if (configuration->a11y)
		set_accessible(environment);
	add_proxy_variables(configuration, environment);
	json_each (variable, configuration->environment)
		set_variable(environment, passed, variable->string, variable->valuestring);
	take_flags(environment, passed, option_values(arguments, "--env"));
	json_each (variable, passed)
		list_add(&configuration->passed_environment, variable->string);
	list_sort(&configuration->passed_environment);
	configuration->environment = environment;
}
