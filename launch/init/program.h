/* A program that guest-init runs: the guest, or one that xwitness exec asked for. */
#pragma once

#include "lib/base/message.h"
#include "lib/base/options.h"

struct program {
	pid_t pid; /* 0 if it is not running */
	int line;  /* to its guest-exec, or -1; with no pid, to one who asks whether we are busy */
	bool attached;
};

/* Reads the variables that every program is to have, and closes the file. */
void program_take_environment(int file);
/*
 * Runs words, or the guest if that is NULL, as the request says, which may be empty. Takes over its
 * descriptors. Returns 0, or the errno that kept it from running.
 */
int program_start(struct program *program, const struct arguments *arguments,
    const char *const *words, struct message *request);
/* The words of a request. The caller frees text and the list. */
struct list request_words(const struct message *request, struct buffer *text);
/* Takes what has come on its line: a signal to pass on, or the end of its caller. */
void program_hear(struct program *program, bool is_guest);
/* Tells a wait status on a line. */
bool say_status(int line, int status);
/* It has been reaped. */
void program_ended(struct program *program, int status);
