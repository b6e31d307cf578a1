/* The guest's limits, from the defaults, the profile and --limit. */
#include "lib/session/limits.h"

#include <ctype.h>
#include <string.h>

#include "cli/configure/configuration.h"
#include "cli/configure/profile.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"
#include "lib/session/log-parts.h"

/* 0: none. */
static const int64_t defaults[LIMITS] = { [LIMIT_PROCESSES] = 2048,
	[LIMIT_TMP] = 1 << 30,
	[LIMIT_FILE] = INT64_C(16) << 30,
	[LIMIT_LOG] = LOG_LIMIT_DEFAULT };

/* The unit may be left out of the name, and a size may end in K, M or G. */
static void take_flag(cJSON *limits, const char *pair)
{
	static const char units[] = "KMG";
	const char *text, *name = option_split("--limit", pair, &text);
	const struct field *field = limit_fields;

	while (field->key && !text_equal(field->key, name) &&
	    !text_equal(field->key, format("%s_bytes", name)) &&
	    !text_equal(field->key, format("%s_seconds", name)))
		field++;
	if (!field->key)
		die_usage("there is no limit \"%s\"; they are processes, tmp, file, log, "
			  "address_space and lifetime",
		    name);
	int length = (int)strlen(text);
	const char *unit = length && strstr(field->key, "_bytes") ?
	    strchr(units, toupper((unsigned char)text[length - 1])) :
	    NULL;
	int shift = unit ? 10 * (int)(unit - units + 1) : 0;
	int64_t value;

	if (!parse_integer(format("%.*s", length - (unit != NULL), text), 0,
		field->shape->most >> shift, &value) ||
	    value << shift < field->shape->least)
		die_usage("the limit %s must be a whole number from %lld to %lld, not \"%s\"",
		    field->key, (long long)field->shape->least, (long long)field->shape->most,
		    text);
	json_set_integer(limits, field->key, value << shift);
}

void configure_limits(cJSON *configuration, const struct arguments *arguments)
{
	struct list given = option_values(arguments, "--limit");
	cJSON *limits = json_object();

	for (int i = 0; i < LIMITS; i++)
		json_set(limits, WORDS(LIMIT_NAMES)[i],
		    defaults[i] ? cJSON_CreateNumber((double)defaults[i]) : json_text(NULL));
	json_merge(limits, json_get(configuration, "limits"), NULL);
	for (size_t i = 0; i < given.count; i++)
		take_flag(limits, given.items[i]);
	/* The kernel does not count root's processes. */
	if (json_true(configuration, "keep_root"))
		json_set(limits, "processes", json_text(NULL));
	json_set(configuration, "limits", limits);
}
