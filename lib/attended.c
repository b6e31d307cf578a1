#include "lib/attended.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/die.h"
#include "lib/number.h"

/* Returns the recorder's descriptor, or -1 if there is none. */
static int tell(const char *kind, const cJSON *body)
{
	const char *number = getenv(ATTENDED_VARIABLE);

	if (!number)
		return -1;
	int recorder = require_int(ATTENDED_VARIABLE, number, 0, INT_MAX);
	cJSON *message = json_object();

	json_set(message, kind, json_copy(body));
	json_write(recorder, message);
	cJSON_Delete(message);
	return recorder;
}

void attended_request(const char *action, const cJSON *parameters, int64_t milliseconds)
{
	cJSON *request = json_object();

	json_set_string(request, "action", action);
	json_set(request, "parameters", json_copy(parameters));
	json_set_integer(request, "limit_ms", milliseconds);
	tell("request", request);
	cJSON_Delete(request);
}

void attended_intent(const cJSON *target)
{
	int recorder = tell("intent", target);
	char answer;

	if (recorder >= 0 && TEMP_FAILURE_RETRY(read(recorder, &answer, 1)) != 1)
		die(EXIT_SYSTEM, "not-recorded",
		    "the intent was not recorded, so nothing was sent");
}

void attended_done(const cJSON *result)
{
	tell("done", result);
}

cJSON *attended_held(void)
{
	const char *text = getenv(ATTENDED_HELD_VARIABLE);
	cJSON *held = text ? json_parse(text, strlen(text), NULL) : NULL;

	return cJSON_IsArray(held) ? held : NULL;
}
