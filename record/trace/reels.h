/* Storing frames. They gather in memory, and go to a reel and the index twice a second at most. */
#pragma once

#include "lib/base/clock.h"
#include "record/trace/follower.h"

struct reels {
	struct follower *follower;
	int64_t retention;
	int64_t used; /* bytes, with the index's share */

	/* The reel in use, which begins with a whole frame. file is -1 until its first batch. */
	int file;
	int64_t number, size, patches, begun_at;
	struct timestamp expires_at;

	cJSON *frames; /* the batch, or NULL */
	struct buffer bytes;
};

/* Goes on after whatever an earlier recorder of this generation stored. */
void reels_begin(struct reels *reels, struct follower *follower);
/* Whether the next frame should be whole, and so begin another reel. */
bool reels_want_whole(const struct reels *reels);
/* What a frame with these PNGs would add to used. */
int64_t reels_cost(const cJSON *frame, const struct buffer *pictures);
/* Takes frame. */
void reels_add(struct reels *reels, cJSON *frame, const struct buffer *pictures);
/* Returns once the batch is on disk. */
void reels_commit(struct reels *reels);
