/*
 * Putting work on another processor. Some kernels, in virtual machines above all, keep a short task
 * on the processor that began it even while another is idle, so that nothing overlaps.
 */
#pragma once

#include <sched.h>

struct processors {
	cpu_set_t all; /* those that we may use */
	/* All three are the same where there is only one, and empty where they are unknown. */
	cpu_set_t here, others;
};

struct processors processors_survey(void);
/* For this thread. A failure only costs time. */
void processors_use(const cpu_set_t *set);
