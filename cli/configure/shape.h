/* Checking parsed JSON against a table that describes it. Pure. */
#pragma once

#include "lib/base/json.h"

/* A fact is true, false, null or text. */
enum form {
	FORM_TEXT,
	FORM_WHOLE,
	FORM_SECONDS,
	FORM_TRUTH,
	FORM_FACT,
	FORM_LIST,
	FORM_MAP,
	FORM_FIELDS
};

/* Returns what a bad string should have been, or NULL. */
typedef const char *text_check(const char *text);

struct field {
	const char *key;
	const struct shape *shape;
	bool required;
};

struct shape {
	enum form form;
	int64_t least, most; /* of a whole number; for a list, of its length, if most is not 0 */
	text_check *check;   /* of a text, or of a map's keys */
	const struct shape *element;
	const struct field *fields; /* ends with a NULL key */
};

struct mismatch {
	const cJSON *node;
	char *problem;
};

/* node is NULL if all is well. The keys of fields are put in the table's letter case. */
struct mismatch shape_check(const struct shape *shape, cJSON *value, const char *name);
