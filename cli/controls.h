/* Steps on a control, which each of the commands that name one is made of. They exit if they fail.
 */
#pragma once

#include "cli/action.h"

/* What those steps have in common. */
struct errand {
	struct session *session;
	const struct configuration *configuration;
	const struct arguments *given; /* the caller's, for its window and its time limit */
	int64_t deadline;
};

struct errand errand_begin(struct plan plan, struct session *session);
/* The uses that name a control or its window. */
struct arguments locator_uses(const struct arguments *arguments);
bool names_control(const struct arguments *arguments);
/* Dies unless the session has accessibility. */
void require_a11y(const struct configuration *configuration);

/* Waits until a click would get to the control, and scrolls it into view. Gives any failure back.
 */
struct reply errand_reach(const struct errand *errand, struct arguments locator, bool hovers);
/* The same, and then clicks it. Returns the click's result. */
cJSON *errand_click(const struct errand *errand, struct arguments locator);
/* Waits, unrecorded, for the conditions among the arguments. value, unless it is NULL, is one more.
 */
struct reply errand_await(
    const struct errand *errand, struct arguments conditions, const struct buffer *value);
/* Runs a plan of input, and returns its result. */
cJSON *errand_send(const struct errand *errand, struct plan plan);
/* Returns its result, or exits with its failure. */
cJSON *reply_require(struct reply reply);
