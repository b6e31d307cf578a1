#include "cli/configure/shape.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/number.h"
#include "lib/base/text.h"

static const struct mismatch none = { NULL, NULL };

/* What the value should have been, or NULL. */
static const char *expectation(const struct shape *shape, const cJSON *value)
{
	double number = cJSON_IsNumber(value) ? value->valuedouble : -1;
	int length = cJSON_GetArraySize(value);

	switch (shape->form) {
	case FORM_TEXT:
		if (!cJSON_IsString(value))
			return "text in double quotes";
		return shape->check ? shape->check(value->valuestring) : NULL;
	case FORM_WHOLE:
		if (number >= (double)shape->least && number <= (double)shape->most &&
		    number == (double)(int64_t)number)
			return NULL;
		return format("a whole number from %" PRId64 " to %" PRId64 ", without quotes",
		    shape->least, shape->most);
	case FORM_SECONDS:
		return number >= 0 && number <= LONGEST_SECONDS ?
		    NULL :
		    "a number of seconds, without quotes";
	case FORM_TRUTH:
		return cJSON_IsBool(value) ? NULL : "true or false, without quotes";
	case FORM_FACT:
		return cJSON_IsBool(value) || cJSON_IsNull(value) ?
		    NULL :
		    shape->check(cJSON_IsString(value) ? value->valuestring : "");
	case FORM_LIST:
		if (!cJSON_IsArray(value))
			return "a list in square brackets";
		if (!shape->most || (length >= shape->least && length <= shape->most))
			return NULL;
		return format(
		    "a list of %" PRId64 " to %" PRId64 " items", shape->least, shape->most);
	default:
		return cJSON_IsObject(value) ? NULL : "an object in braces";
	}
}

static struct mismatch refuse_key(const struct shape *shape, const cJSON *member)
{
	struct list known = { 0 };

	for (const struct field *field = shape->fields; field->key; field++)
		list_add(&known, field->key);
	const char *nearest = text_nearest(member->string, known.items);

	return (struct mismatch){ member,
		nearest ?
		    format("unknown key \"%s\"; did you mean \"%s\"?", member->string, nearest) :
		    format("unknown key \"%s\"; the keys here are %s", member->string,
			list_join(&known, ", ")) };
}

static struct mismatch check_fields(const struct shape *shape, cJSON *object, const char *name)
{
	json_each (member, object) {
		const struct field *field = shape->fields;

		while (field->key && strcasecmp(field->key, member->string) != 0)
			field++;
		if (!field->key)
			return refuse_key(shape, member);
		memcpy(member->string, field->key, strlen(field->key));
		if (json_get(object, field->key) != member)
			return (struct mismatch){ member,
				format("\"%s\" is given twice; keep one", field->key) };
		struct mismatch inner =
		    shape_check(field->shape, member, format("\"%s\"", field->key));

		if (inner.node)
			return inner;
	}
	for (const struct field *field = shape->fields; field->key; field++)
		if (field->required && !json_get(object, field->key))
			return (
			    struct mismatch){ object, format("%s needs \"%s\"", name, field->key) };
	return none;
}

static struct mismatch check_elements(
    const struct shape *shape, const cJSON *container, const char *name)
{
	const char *each = format("each item of %s", name);

	json_each (item, container) {
		const char *expected =
		    item->string && shape->check ? shape->check(item->string) : NULL;

		if (expected)
			return (struct mismatch){ item,
				format("the key \"%s\" in %s must be %s", item->string, name,
				    expected) };
		struct mismatch inner = shape_check(shape->element, item, each);

		if (inner.node)
			return inner;
	}
	return none;
}

struct mismatch shape_check(const struct shape *shape, cJSON *value, const char *name)
{
	const char *expected = expectation(shape, value);

	if (expected)
		return (struct mismatch){ value, format("%s must be %s", name, expected) };
	if (shape->form == FORM_FIELDS)
		return check_fields(shape, value, name);
	return shape->element ? check_elements(shape, value, name) : none;
}
