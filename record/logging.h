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
 * For a resident. The first starts the tool as one too, and confines us. After that each
 * log_input() goes through that tool, and comes between recording_next() and, if it succeeds,
 * recording_done().
 */
void recording_stay(struct store *store, struct command tool, const char *const *undo);
bool recording_stays(void);
const char *const *recording_next(void);
void recording_done(void);

/*
 * Input: the intent is on disk before the tool may act. One at a time. If it is killed while it
 * acts, the command undo, unless that is NULL, follows as an action of its own. automatic: a
 * profile asks for it on the way to another action, and the controls judge only that one. picture,
 * if not NULL, describes the one on which an approval is to be decided.
 */
int log_input(const struct store *store, struct command *command, int64_t patience,
    const char *const *undo, bool automatic, const cJSON *picture);
/* A wait: one observation when it ends. It holds up nothing else. */
int log_wait(const struct store *store, struct command *command, int64_t patience);
/* A capture, which the tool writes to descriptor 4. With echo, the picture is printed too. */
int log_capture(const struct store *store, struct command *command, int64_t patience,
    const char *label, bool echo);

enum event_kind {
	EVENT_PLAIN,
	EVENT_OF_AGENT, /* refused while a person has control */
	EVENT_AS_INPUT, /* of a program, which any of the controls may refuse */
};

/* An observation that the caller has made itself. */
void log_event(
    const struct store *store, const char *action, const cJSON *facts, enum event_kind kind);
