/*
 * Turning a log's entries into lines. Every word that comes from the record is an option's value,
 * or follows --, so none can become an option.
 */
#pragma once

#include "script/replay/derive.h"

struct walk {
	struct derivation *derivation;
	const cJSON *entry, *parameters;
	const cJSON *ending; /* the outcome of an intent; or the observation itself */
	const char *action;
	int64_t seq, last_input;
	const cJSON *last_parameters;
	const char *last_target; /* its id, and the title by which it was sought */
};

/* A string as it is; any other value as JSON. */
const char *text_of(const cJSON *object, const char *key);
/* Each adds nothing for a value that is absent. */
void add_option(struct list *words, const char *option, const cJSON *object, const char *key);
void add_box(struct list *words, const char *option, const cJSON *box);
void add_boxes(struct list *words, const char *option, const cJSON *boxes);
void add_seconds(struct list *words, const char *option, int64_t milliseconds);

/* The verb's options that the table can tell from the entry's parameters. word is any first
 * operand. */
void add_recorded(struct list *words, const struct walk *walk, enum verb verb, const char *word);

/* Begins a command on the entry's window, after a wait for that if it is another than the last. */
struct list walk_begin(struct walk *walk, const char *const *verb);
void walk_leave_out(const struct walk *walk, const char *why);
/* The next entry that is neither an outcome nor a bystander's. */
const cJSON *entry_following(const cJSON *entry);

/* derive-input.c */
void derive_input(struct walk *walk, enum verb verb, const char *word);
/* derive-waits.c */
void derive_picture(struct walk *walk);
void derive_wait(struct walk *walk, const char *condition);
void derive_guest_wait(const struct walk *walk, const char *condition);
