/*
 * A tool's side of its dialogue with recordctl(1). The tool writes JSON lines: a request, which is
 * answered with the turn; for input an intent; then its ordinary result or error. Run alone, these
 * calls do nothing.
 */
#pragma once

#include <stdint.h>

#include "lib/base/json.h"

#define RECORDER_VARIABLE "XWITNESS_RECORDER_FD"

/* Where a tool writes bytes that are not its reply: a picture, or the clipboard's text. */
enum { TOOL_OUTPUT = 4 };

/* Says what was asked, once the arguments are known to be good, and how long it may take. */
void recorder_request(const char *action, const cJSON *parameters, int64_t milliseconds);
/* Returns when the commands before ours have ended. Nothing is to be looked at until then. */
void recorder_await_turn(void);
/*
 * Names the target, and returns only once the intent is on disk. True if it had to wait for a
 * person's approval: the watchdog is then off, and the tool is to look again, and say
 * recorder_go().
 */
bool recorder_intent(const cJSON *target);
/* The same in two steps, for a tool that has something to look at meanwhile. */
void recorder_state_intent(const cJSON *target);
bool recorder_await_leave(void);
void recorder_go(void);
bool recorder_will_wait(void);
/* Says that all the input has been sent, so that no later failure makes it partial. */
void recorder_done(const cJSON *result);
/*
 * After its result, says that the tool has succeeded, and returns the status to exit with. The
 * recorder then goes on while the kernel takes the process apart.
 */
int recorder_end(void);
/* The keys and buttons that earlier commands hold on purpose; NULL if we run alone. */
cJSON *recorder_held(void);
