#include "lib/session/screen-text.h"

#include <string.h>

#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "lib/session/credentials.h"
#include "lib/session/session-folder.h"

static bool is_never_kept(const cJSON *record)
{
	const struct configuration *configuration = configuration_of(record);

	for (size_t i = 0; i < configuration->passed_environment.count; i++)
		if (variable_suggests_credential(configuration->passed_environment.items[i]))
			return true;
	return configuration->retention_ms != UNSET;
}

/* NULL until a secret has been given. */
static const cJSON *titles_before_secret(int folder, const cJSON *record)
{
	const cJSON *controls = json_read_file(folder, SESSION_CONTROLS),
		    *titles = json_get(controls, TITLES_BEFORE_SECRET);
	bool current =
	    json_integer(controls, "generation", 0) == json_integer(record, "generation", 0);

	return current && cJSON_IsArray(titles) ? titles : NULL;
}

bool screen_text_is_private(int folder, const cJSON *record)
{
	return is_never_kept(record) || titles_before_secret(folder, record);
}

char *message_without_quotations(const char *message)
{
	size_t plain = strcspn(message, "\"");

	return message[plain] ? format("%.*s[withheld]", (int)plain, message) :
				copy_string(message);
}

static void withhold_member(cJSON *object, const char *key, const cJSON *harmless)
{
	json_each (text, harmless)
		if (text_equal(text->valuestring, json_string(object, key)))
			return;
	if (json_string(object, key))
		json_set_string(object, key, NULL);
}

static void withhold(cJSON *value, const cJSON *harmless)
{
	const char *message = json_string(value, "message");

	if (message)
		json_set_string(value, "message", message_without_quotations(message));
	for (const char *const *key = WORDS("title", "window_title", "line"); *key; key++)
		withhold_member(value, *key, harmless);
	if (json_get(value, "extents"))
		withhold_member(value, "name", harmless);
	json_each (member, value)
		if (!text_is_among(member->string, WORDS("parameters", "provenance")))
			withhold(member, harmless);
}

void screen_text_withhold(cJSON *value)
{
	withhold(value, NULL);
}

void screen_text_protect(int folder, const cJSON *record, cJSON *value)
{
	const cJSON *harmless = titles_before_secret(folder, record);

	/* What a control holds may be a whole document, which a mere click is not to store. */
	cJSON_DeleteItemFromObjectCaseSensitive(
	    json_get(json_get(value, "result"), "node"), "value");
	if (is_never_kept(record))
		withhold(value, NULL);
	else if (harmless)
		withhold(value, harmless);
}
