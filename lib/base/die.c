#include "lib/base/die.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/memory.h"
#include "lib/base/text.h"

static const char *details;
static bool without_json, runner;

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

char *die_json_text(const char *code, const char *message)
{
	if (without_json)
		return copy_string("");
	return format("{\"error\":%s,\"message\":%s%s%s\n", text_json_string(code),
	    text_json_string(message), details ? "," : "", details ? details + 1 : "}");
}

char *die_line_text(const char *message)
{
	return format("%s: %s\n", program_invocation_short_name, text_inert(message));
}

void die(enum exit_status status, const char *code, const char *pattern, ...)
{
	va_list arguments;

	if (runner)
		status = !text_equal(code, "no-program") ? EXIT_RUNNER :
		    errno == ENOENT			 ? EXIT_NOT_FOUND :
							   EXIT_CANNOT_RUN;
	va_start(arguments, pattern);
	char *message = format_list(pattern, arguments);
	va_end(arguments);
	fputs(die_line_text(message), stderr);
	fputs(die_json_text(code, message), stdout);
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
	free(message);
}
