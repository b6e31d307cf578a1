#include "lib/session/origin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/base/die.h"
#include "lib/base/text.h"

#define OPERATOR_VARIABLE "XWITNESS_AS_OPERATOR"
#define LINE_VARIABLE "XWITNESS_SCRIPT_LINE"
#define CALL_VARIABLE "XWITNESS_CALL_ID"

void origin_set_operator(bool is_operator)
{
	if ((is_operator ? setenv(OPERATOR_VARIABLE, "1", true) : unsetenv(OPERATOR_VARIABLE)) < 0)
		die_system("cannot change the environment");
}

bool origin_is_operator(void)
{
	return text_equal(getenv(OPERATOR_VARIABLE), "1");
}

void origin_set_call(const char *id)
{
	/* setenv() would keep every value that it was ever given. */
	static char variable[sizeof(CALL_VARIABLE "=") + CALL_ID_LIMIT];

	snprintf(variable, sizeof(variable), CALL_VARIABLE "=%s", id ? id : "");
	if ((id ? putenv(variable) : unsetenv(CALL_VARIABLE)) != 0)
		die_system("cannot change the environment");
}

void origin_set_line(const cJSON *line)
{
	if ((line ? setenv(LINE_VARIABLE, json_compact(line), true) : unsetenv(LINE_VARIABLE)) < 0)
		die_system("cannot change the environment");
}

static const char *call_id(void)
{
	const char *id = getenv(CALL_VARIABLE);

	return id && *id ? format("%.*s", CALL_ID_LIMIT, id) : NULL;
}

void origin_pass_on(struct list *environment)
{
	const char *id = call_id();

	if (getenv(LINE_VARIABLE))
		list_add(environment, format(LINE_VARIABLE "=%s", getenv(LINE_VARIABLE)));
	list_add_if(environment, origin_is_operator(), OPERATOR_VARIABLE "=1");
	if (id)
		list_add(environment, format(CALL_VARIABLE "=%s", id));
}

void origin_describe(cJSON *entry)
{
	const char *id = call_id(), *text = getenv(LINE_VARIABLE);
	const cJSON *line = text ? json_parse_object(text, strlen(text)) : NULL;

	if (line)
		json_merge(json_set(entry, "script", json_object()), line,
		    WORDS("line", "text", "tolerated"));
	if (origin_is_operator())
		json_set_string(entry, "by", "operator");
	if (id)
		json_set_string(entry, "call_id", id);
}
