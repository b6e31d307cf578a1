/* The two witnesses to what a window says: its controls, and a reader of its pixels. */
#pragma once

#include "xshot/wait/waiter.h"
#include "xshot/words.h"

/* All boxes are those of the waiter's shot. */
struct testimony {
	cJSON *nodes;
	struct pieces shown; /* what each control displays */
	struct pieces names; /* what the others are called, such as fields */
	bool *answered;	     /* for each window of the scene: its controls say something */
};

/* testimony.c. Without a tree it is empty. */
struct testimony testimony_take(const struct waiter *waiter);
void testimony_free(struct testimony *testimony);
/* Whether the controls speak for what is at that box; and for all of the target. */
bool testimony_covers(
    const struct testimony *testimony, const struct waiter *waiter, struct box box);
bool testimony_is_complete(const struct testimony *testimony, const struct waiter *waiter);

/* reading.c. Each way to read misses some words that the other finds. */
enum reading { AS_PRINT, AS_IT_IS, READINGS };

/* False if there is no reader. */
bool reading_prepare(const struct waiter *waiter);
/* Gives the frame to read, which must outlast the readings. True if it differs from the last. */
bool reading_turn_to(const struct picture *frame);
/* Each is made once for a frame, and stays ours. */
struct pieces reading_get(enum reading reading);
