/* Getting JSON from files and arguments. */
#include "lib/base/json.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/options.h"
#include "lib/base/text.h"

enum { INPUT_LIMIT = 16 << 20 };

cJSON *json_read_input(const char *path, const char *what)
{
	struct buffer text = read_input(path, INPUT_LIMIT, what);
	struct json_error error;

	text_from_saved_file(&text);
	cJSON *value = json_parse(text.data, text.length, &error);

	if (!value)
		die(EXIT_USAGE, "bad-json", "%s, line %zu: %s", what, error.line, error.problem);
	if (!cJSON_IsObject(value))
		die(EXIT_USAGE, "bad-json", "%s must be a JSON object", what);
	release(text.data);
	return value;
}

cJSON *json_read_back(int file)
{
	struct buffer text = { 0 };

	if (lseek(file, 0, SEEK_SET) < 0 || !read_bounded(file, INPUT_LIMIT, &text))
		die_system("cannot read another program's result");
	cJSON *object = json_parse_object(text.data, text.length);

	release(text.data);
	return object;
}

cJSON *json_read_file(int folder, const char *name)
{
	struct buffer text = { 0 };
	cJSON *object = read_file(folder, name, INPUT_LIMIT, &text) ?
	    json_parse_object(text.data, text.length) :
	    NULL;

	release(text.data);
	return object;
}

cJSON *option_objects(const struct arguments *arguments, const char *name)
{
	struct list values = option_values(arguments, name);
	cJSON *objects = json_array();

	for (size_t i = 0; i < values.count; i++) {
		cJSON *object = json_parse_object(values.items[i], strlen(values.items[i]));

		if (!object)
			die_usage("%s needs a JSON object, not \"%s\"", name, values.items[i]);
		json_append(objects, object);
	}
	return objects;
}
