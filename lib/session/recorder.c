#include "lib/session/recorder.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/number.h"
#include "lib/base/resident.h"

static int asked = -1;
static PER_COMMAND cJSON *turn;

/* Returns the recorder's descriptor, or -1 if there is none. */
static int tell(const char *kind, const cJSON *body)
{
	const char *number = getenv(RECORDER_VARIABLE);

	if (!number)
		return -1;
	int recorder = require_int(RECORDER_VARIABLE, number, 0, INT_MAX);
	cJSON *message = json_object();

	json_set(message, kind, json_copy(body));
	json_write(recorder, message);
	cJSON_Delete(message);
	return recorder;
}

void recorder_request(const char *action, const cJSON *parameters, int64_t milliseconds)
{
	cJSON *request = json_object();

	json_set_string(request, "action", action);
	json_set(request, "parameters", json_copy(parameters));
	json_set_integer(request, "limit_ms", milliseconds);
	asked = tell("request", request);
	cJSON_Delete(request);
}

/* The recorder says nothing unasked, so no read can go past the line. */
static cJSON *hear(int recorder)
{
	struct buffer line = { 0 };
	char block[4096];

	for (ssize_t length; !line.length || line.data[line.length - 1] != '\n';
	     buffer_append(&line, block, (size_t)length))
		if ((length = TEMP_FAILURE_RETRY(read(recorder, block, sizeof(block)))) <= 0)
			die(EXIT_SYSTEM, "not-recorded",
			    "the recorder did not answer, so nothing was done");
	return json_parse_object(line.data, line.length);
}

void recorder_await_turn(void)
{
	if (asked >= 0 && !turn)
		turn = hear(asked);
}

bool recorder_will_wait(void)
{
	return json_true(turn, "confirm");
}

void recorder_state_intent(const cJSON *target)
{
	recorder_await_turn();
	tell("intent", target);
}

bool recorder_await_leave(void)
{
	if (recorder_will_wait())
		watchdog_stop();
	if (asked >= 0)
		hear(asked);
	return recorder_will_wait();
}

bool recorder_intent(const cJSON *target)
{
	recorder_state_intent(target);
	return recorder_await_leave();
}

void recorder_go(void)
{
	tell("go", NULL);
}

void recorder_done(const cJSON *result)
{
	tell("done", result);
}

int recorder_end(void)
{
	tell("end", NULL);
	return EXIT_DONE;
}

cJSON *recorder_held(void)
{
	return json_get(turn, "held");
}
