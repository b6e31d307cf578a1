/*
 * Naming a control. A query is the "node" of a record's parameters, with any of role, name,
 * name_matches, within, nth and id. Nodes are as xa11y(1) lists them, parents first. Pure.
 */
#pragma once

#include "lib/base/json.h"

/* An id begins with the handle, which lasts as long as the program's object does. */
enum { HANDLE_DIGITS = 8, ID_DIGITS = 12 };

/* The height of the arrows that scroll a long menu. */
enum { MENU_ARROW = 24 };
/* A --within of this, a handle and a colon names that very control. It is not for the record. */
enum { SCOPE_BY_HANDLE = '#' };

/* Dies if the query, which may be NULL, is malformed. Call it before confinement. */
void locator_prepare(const cJSON *query);

struct matches {
	const cJSON **items; /* among the nodes */
	size_t count;
};

/* Dies if a --within names several controls. */
struct matches locator_match(const cJSON *nodes, const cJSON *query);
/* The same without --nth, and that step alone. */
struct matches locator_match_all(const cJSON *nodes, const cJSON *query);
struct matches locator_take_nth(struct matches matches, const cJSON *query);
/* Dies unless there is exactly one, listing several with what would tell them apart. */
const cJSON *locator_require_one(struct matches matches, const cJSON *query);
const cJSON *locator_only(const cJSON *nodes, const cJSON *query);

/* button "Save" within dialog "Export"; it also words a node. */
char *locator_wording(const cJSON *query);
/* push-button, PUSH_BUTTON and button are all one: toolkits and versions differ. */
char *locator_plain_role(const char *role);

/* The query that one --within stands for. */
cJSON *locator_scope(const char *given);

/* Whether it fits that part of a query. The role is a plain one. */
bool node_fits_role(const char *wanted, const cJSON *node);
bool node_fits_name(const char *wanted, const cJSON *node);
bool node_is_label(const cJSON *node);
/* NULL for a top-level. */
const cJSON *node_parent(const cJSON *node);
bool node_has_state(const cJSON *node, const char *state);
/* A panel or the like, without a name. */
bool node_is_mere_layout(const cJSON *node);
/* A copy with the members that a caller is shown. */
cJSON *node_for_caller(const cJSON *node);
/* The same. For one that was named by its id, nth says which it is of those that are like it. */
cJSON *node_found_by(const cJSON *node, const cJSON *query);
/* For a message that nothing matches: a name that is there and is much like the query's, or where
 * to look. */
const char *locator_suggestion(const cJSON *nodes, const cJSON *query);
