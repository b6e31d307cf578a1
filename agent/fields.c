#include "agent/fields.h"

#include <stdarg.h>
#include <sys/param.h>

#include "lib/base/text.h"

enum { FAR = 1000000 };

void fields_refuse(struct fields *fields, const char *pattern, ...)
{
	va_list arguments;

	va_start(arguments, pattern);
	if (!fields->problem)
		fields->problem = format_list(pattern, arguments);
	va_end(arguments);
}

const cJSON *field(const struct fields *fields, const char *key)
{
	const cJSON *value = json_get(fields->object, key);

	return cJSON_IsNull(value) ? NULL : value;
}

const char *field_text(struct fields *fields, const char *key, bool required)
{
	const char *text = json_string(fields->object, key);

	if (!text && (required || field(fields, key)))
		fields_refuse(fields, "\"%s\" must be a string", key);
	return text ? text : required ? "" : NULL;
}

int field_choice(struct fields *fields, const char *key, const char *const *choices, int fallback)
{
	struct list listed = { 0 };

	if (fallback >= 0 && !field(fields, key))
		return fallback;
	for (int i = 0; choices[i]; i++)
		if (text_equal(json_string(fields->object, key), choices[i]))
			return i;
	list_extend(&listed, choices);
	fields_refuse(fields, "\"%s\" must be one of: %s", key, list_join(&listed, ", "));
	return 0;
}

double field_number(
    struct fields *fields, const char *key, double least, double most, double fallback)
{
	const cJSON *value = field(fields, key);

	if (!value && fallback != REQUIRED)
		return fallback;
	if (value && cJSON_IsNumber(value) && value->valuedouble >= least &&
	    value->valuedouble <= most)
		return value->valuedouble;
	fields_refuse(fields, "\"%s\" must be a number from %g to %g", key, least, most);
	return least;
}

int field_whole(struct fields *fields, const char *key, int least, int most, double fallback)
{
	double number = field_number(fields, key, least, most, fallback);

	if (number != (int)number)
		fields_refuse(fields, "\"%s\" must be a whole number", key);
	return (int)number;
}

bool field_truth(struct fields *fields, const char *key)
{
	if (field(fields, key) && !cJSON_IsBool(field(fields, key)))
		fields_refuse(fields, "\"%s\" must be true or false", key);
	return json_true(fields->object, key);
}

void fields_fit(
    struct fields *fields, const char *action, const char *const *keys, const char *const *fitting)
{
	for (; *keys; keys++)
		if (field(fields, *keys) && !(fitting && text_is_among(*keys, fitting)))
			fields_refuse(fields, "\"%s\" does not go with %s", *keys, action);
}

/* A fraction falls in the pixel that it begins in. */
static bool read_coordinate(const cJSON *value, int *coordinate)
{
	if (!value || !cJSON_IsNumber(value) || value->valuedouble < -FAR ||
	    value->valuedouble > FAR)
		return false;
	*coordinate =
	    value->valuedouble < 0 ? MIN((int)value->valuedouble, -1) : (int)value->valuedouble;
	return true;
}

struct point read_point(struct fields *fields, const cJSON *value, const char *what)
{
	bool pair = cJSON_IsArray(value) && cJSON_GetArraySize(value) == 2;
	struct point point = { 0, 0 };

	if (!read_coordinate(
		pair ? cJSON_GetArrayItem(value, 0) : json_get(value, "x"), &point.x) ||
	    !read_coordinate(pair ? cJSON_GetArrayItem(value, 1) : json_get(value, "y"), &point.y))
		fields_refuse(fields, "%s must be two numbers, x and y", what);
	return point;
}

const char *field_chord(struct fields *fields, const char *key)
{
	const cJSON *value = field(fields, key);
	struct list names = json_strings(cJSON_IsArray(value) ? value : NULL);

	if (value && (!cJSON_IsArray(value) || names.count != (size_t)cJSON_GetArraySize(value)))
		fields_refuse(fields, "\"%s\" must be a list of key names", key);
	return names.count ? list_join(&names, "+") : NULL;
}
