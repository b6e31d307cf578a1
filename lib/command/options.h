/*
 * The options of the commands and of their tools. Parsing, help, completion, the checking of
 * values, the record's parameters, replay and MCP's schemas all follow from these rows.
 */
#pragma once

#include "lib/command/verbs.h"

/* What a value must be, and so how it is recorded. */
enum value_form {
	ANY_TEXT,
	WHOLE,	    /* from least to most */
	SECONDS,    /* recorded in milliseconds */
	BOX,	    /* X,Y,W,H */
	BOXES,	    /* the same, and it may be repeated */
	TEXTS,	    /* it may be repeated */
	PLAIN_NAME, /* fit to be a file's */
	HOST_PATH,
};

enum route {
	FORWARDED,    /* xwitness gives it to the verb's tool, if there is one */
	TRANSLATED,   /* both have it, and the plan composes the tool's */
	COMMAND_ONLY, /* the tool does not have it */
	TOOL_ONLY,    /* xwitness does not have it */
};

enum replaying {
	/* From its key. An option of start is repeated only from the caller's own record. */
	AS_RECORDED,
	APART,	   /* by code of its own in script/replay */
	HARMLESS,  /* an option of start that is taken from anyone's record */
	NOT_AGAIN, /* an option of start that is left out */
};

struct option_row {
	const char *name;
	const char *value; /* its name in the help, with a space between two; NULL for a switch */
	uint64_t verbs;
	const char *help; /* NULL keeps it out of the help */
	enum value_form form;
	enum route route;
	int64_t least, most;
	const char *usual;	  /* recorded when it is not given */
	const char *key;	  /* in the record's parameters; a dot leads into an object */
	const char *const *words; /* if set, it applies only with one of these as first operand */
	enum replaying replay;
	bool not_in_script;
	/* If set, the MCP tool of the verb's name has it, under its name without the dashes. */
	const char *for_models;
};

/* Ends with a NULL name. */
extern const struct option_row option_rows[];

#define each_option(row, set)                                                                      \
	for (const struct option_row *(row) = option_rows; (row)->name; (row)++)                   \
		if ((row)->verbs & (set))
