/* The guest's limits, from the defaults, the profile and --limit. */
#include "lib/session/limits.h"

#include <ctype.h>
#include <string.h>

#include "cli/configure/configure.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/text.h"

/* The unit may be left out of the name. */
static enum limit require_limit(const char *name)
{
	for (const char *const *unit = WORDS("", "_bytes", "_seconds"); *unit; unit++) {
		enum limit limit = limit_of_key(format("%s%s", name, *unit));

		if (limit < LIMITS)
			return limit;
	}
	die_usage("there is no limit \"%s\"; they are processes, tmp, file, log, address_space, "
		  "lifetime and trace",
	    name);
}

/* A size may end in K, M or G. */
static void take_flag(int64_t limits[LIMITS], const char *pair)
{
	static const char units[] = "KMG";
	const char *text;
	enum limit limit = require_limit(option_split("--limit", pair, &text));
	const struct limit_rule *rule = &limit_rules[limit];
	int length = (int)strlen(text), shift = 0;
	const char *unit = length ? strchr(units, toupper((unsigned char)text[length - 1])) : NULL;
	int64_t value;

	if (unit && strstr(rule->key, "_bytes")) {
		shift = 10 * (int)(unit - units + 1);
		length--;
	}
	if (!parse_integer(format("%.*s", length, text), 0, rule->most >> shift, &value) ||
	    value << shift < rule->least)
		die_usage("the limit %s must be a whole number from %lld to %lld, not \"%s\"",
		    rule->key, (long long)rule->least, (long long)rule->most, text);
	limits[limit] = value << shift;
}

void configure_limits(struct configuration *configuration, const struct arguments *arguments)
{
	struct list given = option_values(arguments, "--limit");

	for (enum limit limit = 0; limit < LIMITS; limit++)
		if (!configuration->limits[limit])
			configuration->limits[limit] = limit_rules[limit].usual;
	for (size_t i = 0; i < given.count; i++)
		take_flag(configuration->limits, given.items[i]);
	/* The kernel does not count root's processes. */
	if (configuration->keep_root)
		configuration->limits[LIMIT_PROCESSES] = 0;
}
