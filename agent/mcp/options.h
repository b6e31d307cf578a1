/* The options of a command that a model may give, as the arguments of the tool of its name. */
#pragma once

#include "agent/fields.h"
#include "lib/command/options.h"

/* hold_ms for --hold-ms, and its type in a JSON schema. */
char *argument_name(const struct option_row *row);
const char *argument_type(const struct option_row *row);
/* Those that the model has given, as words for xwitness, which judges their values. Any that
 * does not go with that action of the verb's, which may be NULL, is refused. */
struct list option_words(enum verb verb, const char *action, struct fields *fields);
/* A text for a command line, which has its own limits. NULL if it is absent. */
const char *field_word(struct fields *fields, const char *key);
