/*
 * Command lines. Unlike getopt_long(), this takes no abbreviations, which a later flag would
 * break, and leaves -5 an operand. Every program gets --help, --version, --list-options and
 * --list-words from here.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "lib/base/memory.h"

struct syntax {
	const char *usage;
	/* Names between spaces, with no dash unless they take just one. Each = after a name is a
	 * value. */
	const char *options;
	/* If not 0, operand number command_at (from 1) begins a command, which is not parsed. */
	size_t command_at;
	/* For completion: what the first operand may be, or NULL. */
	const char *const *words;
	/* --help and its like are then unknown options. */
	bool gives_no_help;
};

struct option_use {
	const char *name; /* with its dashes */
	const char *value, *second;
};

struct arguments {
	const struct syntax *syntax;
	struct option_use *uses; /* in the order given */
	size_t use_count;
	struct list operands;
};

/* words ends with NULL and does not hold the program's name. */
struct arguments options_parse(const struct syntax *syntax, char *const *words);

/* How many values an option takes; -1 if there is no such option. */
int option_arity(const struct syntax *syntax, const char *name);

/* For passing options on: the uses of some of them, without any operand; and one more use. */
struct arguments arguments_only(const struct arguments *arguments, const char *const *names);
void arguments_add(struct arguments *arguments, const char *name, const char *value);

/* Names are given with their dashes. Where an option is repeated, the last value counts. */
bool option_given(const struct arguments *arguments, const char *name);
const char *option_value(const struct arguments *arguments, const char *name, const char *fallback);
struct list option_values(const struct arguments *arguments, const char *name);
/* The number of a descriptor; -1 if the option is not given, unless it is required. */
int option_descriptor(const struct arguments *arguments, const char *name, bool required);
/* Dies if more than one of the NULL-terminated names was given. Returns that one, or NULL. */
const char *option_choice(const struct arguments *arguments, const char *const *names);
/* Unless allowed, dies if any of the names was given, saying that it needs what. */
void option_needs(
    const struct arguments *arguments, const char *const *names, bool allowed, const char *what);
/* Splits the value NAME=VALUE of option. Returns NAME, or dies. */
char *option_split(const char *option, const char *pair, const char **value);

/* Dies unless name is a plain file name. what says what it is for. */
void require_plain_name(const char *what, const char *name);

/* Dies, quoting the first line of the usage, unless there are least to most operands. */
void options_expect(const struct arguments *arguments, size_t least, size_t most);
/* For a verb that is not among the known ones, or is NULL. Handles --help and --version. */
_Noreturn void options_refuse_verb(const char *verb, const char *const *known, const char *usage);
