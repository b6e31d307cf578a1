#pragma once

/*
 * Listens at path, and runs the words in rest. It returns only in a new process for each caller,
 * which is confined to those calls, and has the caller's line as its input and its output.
 */
void listener_accept(const char *path, const char *const *rest, unsigned int calls);
