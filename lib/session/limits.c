#include "lib/session/limits.h"

#include "lib/base/text.h"

#define RULE(limit, key, least, most, usual) [limit] = { key, least, most, usual },

const struct limit_rule limit_rules[LIMITS] = { EACH_LIMIT(RULE) };

enum limit limit_of_key(const char *key)
{
	enum limit limit = 0;

	while (limit < LIMITS && !text_equal(limit_rules[limit].key, key))
		limit++;
	return limit;
}
