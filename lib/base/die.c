#include "lib/base/die.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/memory.h"
#include "lib/base/resident.h"
#include "lib/base/text.h"

#define REPORT_VARIABLE "XWITNESS_REPORT_INODE"

static const char *details, *script;
static size_t script_line;
static PER_COMMAND bool without_json, runner;

bool die_command_is_named(void)
{
	const char *command = getenv(COMMAND_VARIABLE);

	return command && *command;
}

void die_name_command(const char *program, const char *verb)
{
	if (!die_command_is_named() &&
	    setenv(COMMAND_VARIABLE, format("%s %s", program, verb), true) < 0)
		die_system("cannot change the environment");
}

const char *die_speaker(void)
{
	return die_command_is_named() ? getenv(COMMAND_VARIABLE) : program_invocation_short_name;
}

char *die_command_variable(void)
{
	return format(COMMAND_VARIABLE "=%s", die_command_is_named() ? die_speaker() : "");
}

void die_add_details(const char *object)
{
	details = object;
}

void die_without_json(void)
{
	without_json = true;
}

void die_as_runner(void)
{
	without_json = runner = true;
}

void die_at(const char *name, size_t line)
{
	script = name;
	script_line = line;
}

int report_descriptor(void)
{
	const char *inode = getenv(REPORT_VARIABLE);
	struct stat status;

	/* A program further down may have the variable, and some other file under that number. */
	if (!inode || fstat(REPORT_DESCRIPTOR, &status) < 0 ||
	    strtoull(inode, NULL, 10) != status.st_ino)
		return -1;
	return REPORT_DESCRIPTOR;
}

char *report_variable(int descriptor)
{
	struct stat status = { 0 };

	fstat(descriptor, &status);
	return format(REPORT_VARIABLE "=%llu", (unsigned long long)status.st_ino);
}

static const char *placed(const char *message)
{
	return script ? format("%s, line %zu: %s", script, script_line, message) : message;
}

static char *error_object(const char *code, const char *message)
{
	const char *place = script ?
	    format(",\"script\":%s,\"line\":%zu,\"reason\":%s", text_json_string(script),
		script_line, text_json_string(message)) :
	    "";

	return format("{\"error\":%s,\"message\":%s%s%s%s\n", text_json_string(code),
	    text_json_string(placed(message)), place, details ? "," : "",
	    details ? details + 1 : "}");
}

char *die_json_text(const char *code, const char *message)
{
	return without_json ? copy_string("") : error_object(code, message);
}

char *die_line_text(const char *message)
{
	return format("%s: %s\n", die_speaker(), text_inert(message));
}

void die(enum exit_status status, const char *code, const char *pattern, ...)
{
	va_list arguments;

	if (runner && text_equal(code, "no-program"))
		status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
	else if (runner)
		status = EXIT_RUNNER;
	va_start(arguments, pattern);
	char *message = format_list(pattern, arguments);
	va_end(arguments);
	fputs(die_line_text(placed(message)), stderr);
	fputs(die_json_text(code, message), stdout);
	if (without_json && report_descriptor() >= 0)
		dprintf(report_descriptor(), "%s", error_object(code, message));
	exit((int)status);
}

void die_system(const char *pattern, ...)
{
	const char *cause = strerror(errno);
	va_list arguments;

	va_start(arguments, pattern);
	char *message = format_list(pattern, arguments);
	va_end(arguments);
	die(EXIT_SYSTEM, "system", "%s: %s", message, cause);
}

void warn(const char *pattern, ...)
{
	va_list arguments;

	va_start(arguments, pattern);
	char *message = format_list(pattern, arguments);
	va_end(arguments);
	fputs(die_line_text(message), stderr);
	release(message);
}
