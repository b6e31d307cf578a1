#include "lib/base/number.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/die.h"

/* Returns where the number ends, or NULL. strtoll() alone would take spaces and a plus. */
static const char *scan(const char *text, int base, int64_t least, int64_t most, int64_t *value)
{
	char *end;

	if (!isdigit((unsigned char)text[*text == '-']))
		return NULL;
	errno = 0;
	*value = strtoll(text, &end, base);
	return errno || *value < least || *value > most ? NULL : end;
}

bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value)
{
	const char *end = scan(text, strncasecmp(text, "0x", 2) ? 10 : 16, least, most, value);

	return end && !*end;
}

bool parse_integers(const char *text, char separator, int count, int *values)
{
	for (int i = 0; i < count; i++) {
		int64_t value;
		const char *end = scan(text, 10, INT_MIN, INT_MAX, &value);

		if (!end || *end != (i + 1 < count ? separator : '\0'))
			return false;
		values[i] = (int)value;
		text = end + 1;
	}
	return true;
}

int64_t require_integer(const char *what, const char *text, int64_t least, int64_t most)
{
	int64_t value;

	if (!parse_integer(text, least, most, &value))
		die_usage("%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
		    what, least, most, text);
	return value;
}

int require_int(const char *what, const char *text, int least, int most)
{
	return (int)require_integer(what, text, least, most);
}

int64_t require_seconds(const char *what, const char *text)
{
	char *end;
	double seconds = strtod(text, &end);

	if (end == text || *end || text[strspn(text, "0123456789.")] || seconds > LONGEST_SECONDS)
		die_usage("%s must be a number of seconds from 0 to %d, such as 2.5, not \"%s\"",
		    what, LONGEST_SECONDS, text);
	return (int64_t)(seconds * 1000 + 0.5);
}

void require_owner(const char *what, const char *text, uid_t *user, gid_t *group)
{
	int ids[2];

	if (!parse_integers(text, ':', 2, ids) || ids[0] < 0 || ids[1] < 0)
		die_usage("%s must be UID:GID in numbers, not \"%s\"", what, text);
	*user = (uid_t)ids[0];
	*group = (gid_t)ids[1];
}

double screen_scale(int64_t pixels, int64_t millimetres)
{
	if (millimetres <= 0 || pixels <= 0 || pixels > INT_MAX)
		return 0;
	return (double)(int64_t)((double)pixels * 25.4 / (double)millimetres / 96 * 100 + 0.5) /
	    100;
}
