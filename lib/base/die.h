/* The one exit table, and the one way to fail. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdnoreturn.h>

/* Tells the programs that carry a command out what the user typed, such as "xwitness mouse". */
#define COMMAND_VARIABLE "XWITNESS_COMMAND"

enum exit_status {
	EXIT_DONE = 0,
	EXIT_REFUSED = 1,
	EXIT_FORCED = 2,
	EXIT_USAGE = 100,
	EXIT_SYSTEM = 111,
	EXIT_RUNNER = 125,
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
};

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* Prints {"error": code, "message": ...} on standard output and one line on standard error. */
noreturn void die(enum exit_status status, const char *code, const char *pattern, ...)
    PRINTF_LIKE(3);

/* The caller asked for something impossible, and nothing was done. */
#define die_usage(...) die(EXIT_USAGE, "usage", __VA_ARGS__)

/* A system call failed. The message ends with errno's text. */
noreturn void die_system(const char *pattern, ...) PRINTF_LIKE(1);

/* Messages begin with this from now on, here and in our children, unless a caller has named one. */
void die_name_command(const char *program, const char *verb);
/* What messages begin with: the command that was typed, or else this program's own name. */
const char *die_speaker(void);
bool die_command_is_named(void);
/* The NAME=VALUE that passes that command, or the lack of one, on to a new environment. */
char *die_command_variable(void);

/* Adds the members of a compact, non-empty JSON object to the error that die() will print. */
void die_add_details(const char *object);

/* From now on a failure is said to be on that line of that script; with NULL, of none. */
void die_at(const char *script, size_t line);

/* Where a program of ours hears the JSON of one whose standard output is bytes. */
enum { REPORT_DESCRIPTOR = 8 };
/* That descriptor, if the caller listens there; otherwise -1. */
int report_descriptor(void);
/* The NAME=VALUE that tells a program that it has been given that file there. */
char *report_variable(int descriptor);

/* For programs whose standard output is not JSON: failures go to standard error, and there. */
void die_without_json(void);

/*
 * For programs that end with the status of another, as env(1) does. Also without JSON. "no-program"
 * then gives 127 if errno is ENOENT and else 126; any other failure gives 125.
 */
void die_as_runner(void);

/* The two texts that die() would print, for a signal handler to write later. */
char *die_json_text(const char *code, const char *message);
char *die_line_text(const char *message);

/* One line on standard error; the program goes on. */
void warn(const char *pattern, ...) PRINTF_LIKE(1);
