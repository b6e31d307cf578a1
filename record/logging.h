/*
 * Recording what a tool does. Each prints the tool's reply and returns its exit status.
 * patience is how many milliseconds it may wait for other commands.
 */
#pragma once

#include "lib/base/process.h"
#include "record/store.h"

/* The tool has been started already, by tool_launch() in this very process. */
void recording_adopt(pid_t tool);

/*
 * Input: the intent is on disk before the tool may act. One at a time. If it is killed while it
 * acts, the command undo, unless that is NULL, follows as an action of its own. automatic: a
 * profile asks for it on the way to another action, and the controls judge only that one.
 */
int log_input(const struct store *store, struct command *command, int64_t patience,
    const char *const *undo, bool automatic);
/* A wait: one observation when it ends. It holds up nothing else. */
int log_wait(const struct store *store, struct command *command, int64_t patience);
/* A capture, which the tool writes to descriptor 4. With echo, the picture is printed too. */
int log_capture(const struct store *store, struct command *command, int64_t patience,
    const char *label, bool echo);
/* An observation that the caller has made itself. as_input: of a program that the controls may
 * refuse. */
void log_event(const struct store *store, const char *action, const cJSON *facts, bool as_input);
