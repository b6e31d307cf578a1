/* Reading what a model wrote. A null counts as absent. The first problem is kept, and reading goes
 * on. */
#pragma once

#include "agent/view.h"
#include "lib/base/die.h"
#include "lib/base/json.h"

struct fields {
	const cJSON *object;
	const char *problem;
};

void fields_refuse(struct fields *fields, const char *pattern, ...) PRINTF_LIKE(2);
const cJSON *field(const struct fields *fields, const char *key);
/* NULL if it is absent, which is a problem if it is required. */
const char *field_text(struct fields *fields, const char *key, bool required);
/* Its place among the NULL-terminated choices. fallback is -1 if it is required. */
int field_choice(struct fields *fields, const char *key, const char *const *choices, int fallback);
#define REQUIRED (-1e9)
double field_number(
    struct fields *fields, const char *key, double least, double most, double fallback);
int field_whole(struct fields *fields, const char *key, int least, int most, double fallback);
bool field_truth(struct fields *fields, const char *key);
/* Refuses any of the keys that is given and is not among the fitting ones, which may be NULL. */
void fields_fit(
    struct fields *fields, const char *action, const char *const *keys, const char *const *fitting);
/* [x, y], or {"x": x, "y": y}. what names it. */
struct point read_point(struct fields *fields, const cJSON *value, const char *what);
/* A list of key names, as one chord; NULL if it is absent or empty. */
const char *field_chord(struct fields *fields, const char *key);
