/* A second thread, on another processor, which does one task after another. */
#pragma once

#include <stddef.h>

struct worker;

struct task {
	void (*run)(struct task task);
	void *subject;
	const void *bytes;
	size_t length;
};

/*
 * At most that many tasks are unfinished at a time. A confined program needs CALLS_THREAD. It gives
 * NULL for 0, and where it can have no thread; each task is then done as it is added.
 */
struct worker *worker_begin(unsigned int backlog);
void worker_add(struct worker *worker, struct task task);
/* Returns when every task has been done. */
void worker_catch_up(struct worker *worker);
/* The same, and frees it. */
void worker_end(struct worker *worker);
