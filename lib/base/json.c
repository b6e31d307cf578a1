/* Building and reading values. */
#include "lib/base/json.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/text.h"

static cJSON *checked(cJSON *value)
{
	if (!value)
		die(EXIT_SYSTEM, "system", "out of memory");
	return value;
}

static void *allocate_bytes(size_t size)
{
	return allocate(size, 1);
}

void json_use_arenas(void)
{
	cJSON_InitHooks(&(cJSON_Hooks){ allocate_bytes, release });
}

cJSON *json_object(void)
{
	return checked(cJSON_CreateObject());
}

cJSON *json_array(void)
{
	return checked(cJSON_CreateArray());
}

cJSON *json_text(const char *text)
{
	if (!text)
		return checked(cJSON_CreateNull());
	char *valid = text_repair(text, strlen(text));
	cJSON *value = checked(cJSON_CreateString(valid));

	release(valid);
	return value;
}

cJSON *json_error(const char *code, const char *message)
{
	cJSON *error = json_object();

	json_set_string(error, "error", code);
	json_set_string(error, "message", message);
	return error;
}

cJSON *json_copy(const cJSON *value)
{
	return checked(value ? cJSON_Duplicate(value, true) : cJSON_CreateNull());
}

cJSON *json_first(const cJSON *container)
{
	return container ? container->child : NULL;
}

cJSON *json_get(const cJSON *object, const char *key)
{
	return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_string(const cJSON *object, const char *key)
{
	return cJSON_GetStringValue(json_get(object, key));
}

int64_t json_integer(const cJSON *object, const char *key, int64_t fallback)
{
	const cJSON *value = json_get(object, key);

	/* valueint saturates at 32 bits; a double is exact far beyond that. */
	if (!value || !cJSON_IsNumber(value) || !(value->valuedouble > -1e15) ||
	    !(value->valuedouble < 1e15))
		return fallback;
	int64_t whole = (int64_t)value->valuedouble;

	return (double)whole == value->valuedouble ? whole : fallback;
}

bool json_true(const cJSON *object, const char *key)
{
	return cJSON_IsTrue(json_get(object, key));
}

struct list json_strings(const cJSON *array)
{
	struct list texts = { 0 };

	json_each (item, array)
		if (cJSON_IsString(item))
			list_add(&texts, item->valuestring);
	return texts;
}

cJSON *json_set(cJSON *object, const char *key, cJSON *value)
{
	bool stored = json_get(object, key) ?
	    cJSON_ReplaceItemInObjectCaseSensitive(object, key, value) :
	    cJSON_AddItemToObject(object, key, value);

	return checked(stored ? value : NULL);
}

cJSON *json_append(cJSON *array, cJSON *value)
{
	return checked(cJSON_AddItemToArray(array, value) ? value : NULL);
}

void json_set_string(cJSON *object, const char *key, const char *text)
{
	json_set(object, key, json_text(text));
}

void json_set_integer(cJSON *object, const char *key, int64_t number)
{
	json_set(object, key, checked(cJSON_CreateNumber((double)number)));
}

void json_set_bool(cJSON *object, const char *key, bool truth)
{
	json_set(object, key, checked(cJSON_CreateBool(truth)));
}

void json_set_strings(cJSON *object, const char *key, const struct list *texts)
{
	cJSON *array = json_array();

	for (size_t i = 0; i < texts->count; i++)
		json_append(array, json_text(texts->items[i]));
	json_set(object, key, array);
}

void json_merge(cJSON *object, const cJSON *source, const char *const *keys)
{
	if (!keys && cJSON_IsObject(source))
		json_each (member, source)
			json_set(object, member->string, json_copy(member));
	for (; keys && *keys; keys++)
		if (json_get(source, *keys))
			json_set(object, *keys, json_copy(json_get(source, *keys)));
}

const char *error_summary(const cJSON *error)
{
	return json_string(error, json_string(error, "summary") ? "summary" : "message");
}
