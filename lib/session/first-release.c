#include "lib/session/first-release.h"

#include <string.h>

#include "lib/base/text.h"

#define ENV "--env="

static cJSON *take_variables(cJSON *configuration)
{
	cJSON *taken = json_object(), *environment = json_get(configuration, "environment");

	if (!environment || json_get(configuration, "passed_environment"))
		return taken;
	cJSON *passed = json_set(configuration, "passed_environment", json_array());

	json_each (option, json_get(json_get(configuration, "asked"), "options")) {
		char *word = cJSON_GetStringValue(option);
		char *equals =
		    word && text_starts_with(word, ENV) ? strchr(word + strlen(ENV), '=') : NULL;

		if (!equals)
			continue;
		*equals = '\0';
		json_set_string(taken, word + strlen(ENV), equals + 1);
		json_append(passed, json_text(word + strlen(ENV)));
		cJSON_DeleteItemFromObjectCaseSensitive(environment, word + strlen(ENV));
	}
	return taken;
}

static void shorten_message(cJSON *entry)
{
	char *message = cJSON_GetStringValue(json_get(entry, "message")), *rest;

	for (const char *const *words = WORDS("; it showed \"", "; it ends: "); message && *words;
	     words++)
		if ((rest = strstr(message, *words)))
			*rest = '\0';
	if (text_equal(json_string(json_get(entry, "result"), "condition"), "file"))
		cJSON_DeleteItemFromObjectCaseSensitive(json_get(entry, "result"), "line");
}

cJSON *record_bring_up_to_date(cJSON *value)
{
	shorten_message(value);
	shorten_message(json_get(value, "script_ending"));
	return take_variables(json_get(json_get(value, "provenance"), "configuration"));
}
