/* Reading a command by the tables of verbs and options. All of it dies on bad input. */
#pragma once

#include "lib/base/json.h"
#include "lib/base/options.h"
#include "lib/command/options.h"

/* Who reads the words: xwitness, the verb's tool, or a script. */
enum reader_role { AS_COMMAND, AS_TOOL, AS_SCRIPT };

const struct syntax *command_syntax(enum verb verb, enum reader_role role);
/* words follow the verb's name. Checks the form of each value and, but for a tool, the operands. */
struct arguments command_parse(enum verb verb, enum reader_role role, const char *const *words);
/* Dies unless there are as many operands as the verb takes, and the first is one of its words. */
void command_expect_operands(enum verb verb, const struct arguments *arguments);

/* The row of that verb's option; or NULL. */
const struct option_row *command_option(enum verb verb, enum reader_role role, const char *name);
/* Whether the option applies with that word of its verb's. With NULL, for a verb without words, it
 * does. */
bool option_applies(const struct option_row *row, const char *word);
/* The options that have a key, as the record's parameters. */
cJSON *command_parameters(enum verb verb, const struct arguments *arguments);
/* What parameters hold under a row's key; or NULL. */
const cJSON *parameter_of(const struct option_row *row, const cJSON *parameters);
/* Each use, as the words that would give it. */
void add_uses(struct list *words, const struct arguments *arguments);
