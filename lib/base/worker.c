#include "lib/base/worker.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

#include "lib/base/memory.h"
#include "lib/base/processors.h"

struct worker {
	struct processors processors;
	pthread_t thread;
	struct task *ring; /* a task with nothing to run ends the thread */
	size_t size, added;
	sem_t filled, vacant, caught_up;
};

static void *work(void *context)
{
	struct worker *worker = context;

	processors_use(&worker->processors.others);
	for (size_t i = 0; i < worker->size; i++)
		sem_post(&worker->vacant);
	for (size_t taken = 0;; sem_post(&worker->vacant)) {
		sem_wait(&worker->filled);
		struct task task = worker->ring[taken++ % worker->size];

		if (!task.run)
			return NULL;
		task.run(task);
	}
}

static void dispose(struct worker *worker)
{
	processors_use(&worker->processors.all);
	release(worker->ring);
	release(worker);
}

struct worker *worker_begin(unsigned int backlog)
{
	sigset_t all, before;

	if (!backlog)
		return NULL;
	struct worker *worker = allocate(1, sizeof(*worker));

	worker->processors = processors_survey();
	worker->ring = allocate(worker->size = backlog, sizeof(*worker->ring));
	sem_init(&worker->filled, false, 0);
	sem_init(&worker->caught_up, false, 0);
	/* There is no room until the thread has moved, which it may do only while we wait. */
	sem_init(&worker->vacant, false, 0);
	processors_use(&worker->processors.here);
	/* Signals are for the first thread, whose calls they are to interrupt. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	bool started = pthread_create(&worker->thread, NULL, work, worker) == 0;

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (started)
		return worker;
	dispose(worker);
	return NULL;
}

void worker_add(struct worker *worker, struct task task)
{
	if (!worker) {
		task.run(task);
		return;
	}
	TEMP_FAILURE_RETRY(sem_wait(&worker->vacant));
	worker->ring[worker->added++ % worker->size] = task;
	sem_post(&worker->filled);
}

static void post(struct task task)
{
	sem_post(task.subject);
}

void worker_catch_up(struct worker *worker)
{
	worker_add(worker, (struct task){ post, .subject = &worker->caught_up });
	TEMP_FAILURE_RETRY(sem_wait(&worker->caught_up));
}

void worker_end(struct worker *worker)
{
	if (!worker)
		return;
	worker_add(worker, (struct task){ 0 });
	pthread_join(worker->thread, NULL);
	dispose(worker);
}
