#include "record/trace/reels.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/die.h"
#include "lib/base/file.h"
#include "lib/session/trace-files.h"
#include "record/retention.h"
#include "record/trace/keeping.h"

/* A reader draws at most a reel's patches to get any frame. */
enum { BATCH_MS = 500, REEL_PATCHES = 400 };
/* No less than the index needs for a frame with a line to itself, and for each of its patches. */
enum { FRAME_COST = 512, PATCH_COST = 96 };

static void commit_in_time(void *context)
{
	reels_commit(context);
}

void reels_begin(struct reels *reels, struct follower *follower)
{
	store_lock(follower->store, LOCK_EX);
	struct trace_extent extent = trace_recover(follower->store, follower->generation);

	store_unlock(follower->store);
	*reels = (struct reels){ follower, retention_of(follower->record), extent.bytes, .file = -1,
		.number = extent.last_reel };
	follower->chore = commit_in_time;
	follower->context = reels;
}

/* A reel expires with its first frame. Its last has then been kept for half the time at least. */
bool reels_want_whole(const struct reels *reels)
{
	return reels->patches >= REEL_PATCHES ||
	    (reels->retention > 0 && clock_now() - reels->begun_at >= reels->retention / 2);
}

int64_t reels_cost(const cJSON *frame, const struct buffer *pictures)
{
	return (int64_t)pictures->length + FRAME_COST +
	    (int64_t)PATCH_COST * cJSON_GetArraySize(json_get(frame, "patches"));
}

static void turn_to_next_reel(struct reels *reels)
{
	reels_commit(reels);
	if (reels->file >= 0)
		close(reels->file);
	reels->file = -1;
	reels->number++;
	reels->size = reels->patches = 0;
	reels->begun_at = clock_now();
	reels->expires_at = clock_utc_in(reels->retention);
}

void reels_add(struct reels *reels, cJSON *frame, const struct buffer *pictures)
{
	if (json_true(frame, "whole"))
		turn_to_next_reel(reels);
	if (!reels->frames) {
		reels->frames = json_array();
		reels->follower->chore_at = clock_now() + BATCH_MS;
	}
	reels->used += reels_cost(frame, pictures);
	reels->patches += cJSON_GetArraySize(json_get(frame, "patches"));
	json_append(reels->frames, frame);
	buffer_append(&reels->bytes, pictures->data, pictures->length);
}

static bool create_reel(struct reels *reels)
{
	const struct follower *follower = reels->follower;
	int folder = open_folder(follower->store->folder, trace_folder_name(follower->generation));

	reels->file = create_file(
	    follower->store->folder, trace_reel_name(follower->generation, reels->number), 0600);
	return reels->file >= 0 && fsync(folder) == 0 && close(folder) == 0;
}

/* Under the lock, so that verify and prune never meet bytes that the index does not have yet. */
void reels_commit(struct reels *reels)
{
	const struct store *store = reels->follower->store;

	if (!reels->frames)
		return;
	cJSON *line = follower_line(reels->follower, "frames");

	json_set_integer(line, "reel", reels->number);
	json_set_integer(line, "offset", reels->size);
	json_set_integer(line, "bytes", (int64_t)reels->bytes.length);
	json_set_string(line, "sha256", digest_bytes(reels->bytes.data, reels->bytes.length).text);
	json_set_string(line, "expires_at", reels->retention > 0 ? reels->expires_at.text : NULL);
	json_set(line, "frames", reels->frames);
	store_lock(store, LOCK_EX);
	if (reels->retention > 0 && reels->file < 0)
		retention_schedule(store, reels->expires_at.text);
	if ((reels->file < 0 && !create_reel(reels)) ||
	    !write_all(reels->file, reels->bytes.data, reels->bytes.length) ||
	    fdatasync(reels->file) < 0)
		die_system("cannot write the trace");
	follower_write(reels->follower, line);
	store_unlock(store);
	reels->size += (int64_t)reels->bytes.length;
	reels->bytes.length = 0;
	reels->frames = NULL;
	reels->follower->chore_at = NO_DEADLINE;
}
