/* Which window is meant: by kind, title, id or screen. Pure. */
#pragma once

#include <regex.h>

#include "lib/base/json.h"
#include "lib/base/options.h"

/* The kinds that need no definition, in the order of enum role. */
extern const char *const role_names[];

struct kind_rule {
	const char *kind;
	regex_t title;
};

struct window_choice {
	/* Each that is set must hold. */
	const char *kind, *title;
	uint32_t id;
	int screen; /* -1: any */
	bool root;

	regex_t title_pattern;
	struct kind_rule *rules;
	size_t rule_count;
};

/* With no kind, title or id among the arguments, the kind is default_kind, which may be NULL. */
struct window_choice choice_read(const struct arguments *arguments, const char *default_kind);
/* With the same kinds defined, the windows that a place names by window_kind and title. */
struct window_choice choice_at(const struct window_choice *base, const cJSON *place);
/* "main window with a title matching ..." */
char *choice_wording(const struct window_choice *choice);
/* Frees the patterns of one from choice_read(). */
void choice_free(struct window_choice *choice);
