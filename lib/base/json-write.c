/* cJSON's own printer leaves DEL, C1 controls and direction overrides for a terminal to obey. */
#include "lib/base/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/base/text.h"

enum { COMPACT = -1 };

static void break_line(struct buffer *out, int depth)
{
	if (depth != COMPACT)
		buffer_append_string(out, "\n");
	for (int i = 0; i < depth; i++)
		buffer_append_string(out, "  ");
}

static void append_value(struct buffer *out, const cJSON *value, int depth)
{
	bool object = cJSON_IsObject(value);
	int inner = depth == COMPACT ? COMPACT : depth + 1;
	char number[32];

	if (cJSON_IsString(value)) {
		text_append_json_string(out, value->valuestring);
	} else if (cJSON_IsNumber(value)) {
		snprintf(number, sizeof(number), "%.15g", value->valuedouble);
		/* A parsed 1e999 is "inf", which JSON cannot say. */
		buffer_append_string(out, strchr(number, 'n') ? "null" : number);
	} else if (cJSON_IsBool(value)) {
		buffer_append_string(out, cJSON_IsTrue(value) ? "true" : "false");
	} else if (object || cJSON_IsArray(value)) {
		buffer_append_string(out, object ? "{" : "[");
		json_each (item, value) {
			break_line(out, inner);
			if (object) {
				text_append_json_string(out, item->string);
				buffer_append_string(out, depth == COMPACT ? ":" : ": ");
			}
			append_value(out, item, inner);
			if (item->next)
				buffer_append_string(out, ",");
			else
				break_line(out, depth);
		}
		buffer_append_string(out, object ? "}" : "]");
	} else {
		buffer_append_string(out, "null");
	}
}

char *json_compact(const cJSON *value)
{
	struct buffer out = { 0 };

	append_value(&out, value, COMPACT);
	return buffer_string(&out);
}

char *json_indented(const cJSON *value)
{
	struct buffer out = { 0 };

	append_value(&out, value, 0);
	buffer_append_string(&out, "\n");
	return out.data;
}

void json_write(int descriptor, const cJSON *value)
{
	struct buffer out = { 0 };

	append_value(&out, value, isatty(descriptor) ? 0 : COMPACT);
	buffer_append_string(&out, "\n");
	if (!write_all(descriptor, out.data, out.length))
		die_system("cannot write the result");
	release(out.data);
}

void json_print(const cJSON *value)
{
	json_write(STDOUT_FILENO, value);
}

int json_memory_file(const cJSON *value)
{
	char *text = value ? json_compact(value) : copy_string("");
	int file = memory_file(text, strlen(text));

	release(text);
	return file;
}

void json_die(int status, const cJSON *error)
{
	const char *code = json_string(error, "error"), *message = json_string(error, "message");
	cJSON *details = json_copy(error);

	if (!code || !message)
		die(EXIT_SYSTEM, "system", "a helper ended with status %d and no report", status);
	cJSON_DeleteItemFromObjectCaseSensitive(details, "error");
	cJSON_DeleteItemFromObjectCaseSensitive(details, "message");
	if (json_first(details))
		die_add_details(json_compact(details));
	die((enum exit_status)status, code, "%s", message);
}
