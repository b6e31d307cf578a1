/*
 * cJSON, made strict. Getters match case, accept a NULL object, and treat a value of the wrong
 * type as absent. Setters replace, and take ownership. Output is always safe for a terminal.
 */
#pragma once

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/base/memory.h"

enum { JSON_DEPTH_LIMIT = 32 };

struct json_error {
	size_t line;
	const char *problem;
};

/*
 * RFC 8259 in UTF-8, without duplicate keys, NULs, or nesting beyond JSON_DEPTH_LIMIT. Returns
 * NULL and fills in error, if that is given, for anything else.
 */
cJSON *json_parse(const char *text, size_t length, struct json_error *error);
/* As json_parse(), and NULL unless the value is an object. */
cJSON *json_parse_object(const char *text, size_t length);
/* The object in a file that the user named, or - for standard input. Dies if there is none. */
cJSON *json_read_input(const char *path, const char *what);
/* The object in a regular file, or NULL. */
cJSON *json_read_file(int folder, const char *name);
/* The values of an option, each a JSON object, as an array. Dies if one is not. */
struct arguments;
cJSON *option_objects(const struct arguments *arguments, const char *name);
/* The object that another program has written to a file of ours, or NULL. */
cJSON *json_read_back(int file);
/* The line on which node, a part of the unchanged root that was parsed from text, begins. */
size_t json_line_of(const char *text, size_t length, const cJSON *root, const cJSON *node);

/* From now on, values are allocated in any arena that is in use. */
void json_use_arenas(void);

NEVER_NULL cJSON *json_object(void);
NEVER_NULL cJSON *json_array(void);
/* Repairs invalid UTF-8. NULL gives null. */
NEVER_NULL cJSON *json_text(const char *text);
/* {"error": code, "message": message} */
NEVER_NULL cJSON *json_error(const char *code, const char *message);
/* What may be recorded of an error: its summary, if its message also has things for the caller
 * alone. */
const char *error_summary(const cJSON *error);
/* A deep copy. NULL gives null. */
NEVER_NULL cJSON *json_copy(const cJSON *value);

cJSON *json_get(const cJSON *object, const char *key);
const char *json_string(const cJSON *object, const char *key);
int64_t json_integer(const cJSON *object, const char *key, int64_t fallback);
bool json_true(const cJSON *object, const char *key);
/* The strings in an array, borrowed. */
struct list json_strings(const cJSON *array);

/* Both return value, so that a container can be added and then filled. */
cJSON *json_set(cJSON *object, const char *key, cJSON *value);
cJSON *json_append(cJSON *array, cJSON *value);
void json_set_string(cJSON *object, const char *key, const char *text);
void json_set_integer(cJSON *object, const char *key, int64_t number);
void json_set_bool(cJSON *object, const char *key, bool truth);
void json_set_strings(cJSON *object, const char *key, const struct list *texts);
/* Copies the members that source has among the NULL-terminated keys; all, if keys is NULL. */
void json_merge(cJSON *object, const cJSON *source, const char *const *keys);

/* One line, without a newline. */
NEVER_NULL char *json_compact(const cJSON *value);
/* Indented lines, with a final newline. */
NEVER_NULL char *json_indented(const cJSON *value);
/* Writes one line, or indented lines to a terminal. Dies if it cannot. */
void json_write(int descriptor, const cJSON *value);
/* A file in memory that holds value, or is empty for NULL, to pass to another program. */
int json_memory_file(const cJSON *value);
/* json_write() to standard output. */
void json_print(const cJSON *value);

/* Fails as another program of ours did, with the error that it printed, which may be NULL. */
_Noreturn void json_die(int status, const cJSON *error);

#define json_each(item, container)                                                                 \
	for (cJSON * (item) = json_first(container); (item); (item) = (item)->next)
cJSON *json_first(const cJSON *container);
