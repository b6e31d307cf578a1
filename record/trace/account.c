#include "record/trace/account.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/clock.h"
#include "lib/base/text.h"
#include "lib/session/trace-files.h"
#include "record/action-log.h"
#include "record/chain.h"

struct walk {
	struct verdict *verdict;
	int64_t generation;
	const char *index;
	struct chain chain;
	struct buffer bytes;
	int64_t reel, end; /* as of the last batch */
	bool present;	   /* that reel is to be there */
	bool observer_began, observer_ended, observer_paused;
};

/* Only the newest reel of an open generation may have bytes that a kill kept from the index. */
static void close_reel(const struct walk *walk, bool may_be_torn)
{
	const char *name = trace_reel_name(walk->generation, walk->reel);
	struct stat status;

	if (walk->present && !may_be_torn &&
	    fstatat(walk->verdict->store->folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
	    status.st_size > walk->end)
		verdict_add(walk->verdict, name, 0, "it has bytes that its index does not name");
}

/* Gone is in order only if the index lets it expire, and it was deleted after that time. */
static bool may_be_gone(const struct walk *walk, const char *expires_at)
{
	const char *marker = trace_tombstone_name(walk->generation, walk->reel);
	cJSON *tombstone = expires_at ? json_read_file(walk->verdict->store->folder, marker) : NULL;
	const char *deleted_at = json_string(tombstone, "deleted_at");
	bool expired = expires_at && deleted_at && strcmp(expires_at, deleted_at) <= 0 &&
	    strcmp(deleted_at, clock_utc().text) <= 0;

	if (expired)
		list_add(&walk->verdict->accounted_for, marker);
	cJSON_Delete(tombstone);
	return expired;
}

static void open_reel(struct walk *walk, const cJSON *line)
{
	const char *expires_at = json_string(line, "expires_at");
	struct trace_figures *figures = &walk->verdict->trace;
	struct stat status;

	close_reel(walk, false);
	walk->reel = json_integer(line, "reel", 0);
	walk->end = 0;
	const char *name = trace_reel_name(walk->generation, walk->reel);
	bool gone = may_be_gone(walk, expires_at) &&
	    fstatat(walk->verdict->store->folder, name, &status, AT_SYMLINK_NOFOLLOW) < 0;

	walk->present = !gone && !json_true(line, "withheld");
	figures->withheld += json_true(line, "withheld");
	figures->expired += gone && !json_true(line, "withheld");
	figures->overdue +=
	    walk->present && expires_at && strcmp(expires_at, clock_utc().text) <= 0;
	if (walk->present)
		list_add(&walk->verdict->accounted_for, name);
}

static void check_batch(struct walk *walk, const cJSON *line)
{
	struct verdict *verdict = walk->verdict;

	if (json_integer(line, "reel", 0) != walk->reel)
		open_reel(walk, line);
	json_each (frame, json_get(line, "frames")) {
		verdict->trace.frames++;
		verdict->trace.dropped += json_integer(frame, "dropped", 0);
	}
	if (!walk->present)
		return;
	enum batch_state state = json_integer(line, "offset", -1) == walk->end ?
	    trace_read_batch(verdict->store->folder, walk->generation, line, &walk->bytes) :
	    BATCH_CHANGED;

	if (state == BATCH_INTACT) {
		walk->end += (int64_t)walk->bytes.length;
		verdict->trace.bytes += (int64_t)walk->bytes.length;
		return;
	}
	verdict_add(verdict, trace_reel_name(walk->generation, walk->reel), 0,
	    "%s line %" PRId64 " of %s %s",
	    state == BATCH_MISSING ? "it is missing, though" : "it was changed: it is not what",
	    walk->chain.lines, walk->index, state == BATCH_MISSING ? "names it" : "says");
	walk->present = false;
}

static void take_line(struct walk *walk, const cJSON *line)
{
	const char *state = trace_line_is(line, "observer") ? json_string(line, "state") : NULL;

	if (trace_line_is(line, "frames"))
		check_batch(walk, line);
	walk->verdict->trace.gaps += trace_line_is(line, "gap");
	walk->verdict->trace.limit_reached |= text_equal(json_string(line, "reason"), "limit");
	walk->observer_began |= text_equal(state, "began");
	walk->observer_ended |= text_equal(state, "ended");
	walk->observer_paused |= text_equal(state, "paused");
}

static void walk_index(struct walk *walk, FILE *index)
{
	struct buffer text = { 0 };

	while (read_log_line(index, &text)) {
		cJSON *line;
		char *problem = chain_add(&walk->chain, text.data, text.length, &line);

		if (problem)
			verdict_add(walk->verdict, walk->index, walk->chain.lines, "%s", problem);
		take_line(walk, line);
		free(problem);
		cJSON_Delete(line);
	}
	fclose(index);
	free(text.data);
	free(walk->bytes.data);
}

static void check_ending(const struct walk *walk, const cJSON *sealed)
{
	if (json_integer(sealed, "count", -1) != walk->chain.lines ||
	    (walk->chain.lines && !text_equal(json_string(sealed, "head"), walk->chain.head.text)))
		verdict_add(walk->verdict, walk->index, 0,
		    "it is not the index with which %s ended", run_record_name(walk->generation));
}

/* One that was killed could not say so, and is known by its silence. */
static const char *judge_observer(const struct walk *walk, bool answers)
{
	if (!walk->observer_began)
		return NULL;
	if (!walk->observer_ended && !answers)
		return "lost";
	return walk->observer_paused ? "paused" : "complete";
}

void verify_trace(struct verdict *verdict, int64_t generation, const cJSON *record)
{
	struct walk walk = { verdict, generation, trace_index_name(generation),
		.chain = { .generation = generation } };
	FILE *index = trace_index_open(verdict->store->folder, generation);
	bool ended = record_has_ended(record);

	LIST_ADD(&verdict->accounted_for, trace_folder_name(generation), walk.index);
	if (index) {
		verdict->trace.indexes++;
		walk_index(&walk, index);
		close_reel(&walk, !ended);
	}
	if (ended && index)
		check_ending(&walk, json_get(record, "trace"));
	else if (json_get(record, "trace"))
		verdict_add(verdict, walk.index, 0, "it is missing, though %s names it",
		    run_record_name(generation));
	if (!ended)
		list_add(&verdict->accounted_for, trace_reel_name(generation, walk.reel + 1));
	verify_nothing_extra(verdict, trace_folder_name(generation));
	/* When a service takes the tree down, the guest outlives the observer by an instant. */
	if (text_equal(json_string(json_get(record, "failure"), "error"), "service-failed"))
		walk.observer_ended = false;
	verdict->trace.observer = judge_observer(&walk, !ended && verdict->store->observed);
	verdict->trace.unobserved += !text_equal(verdict->trace.observer, "complete");
}

void trace_describe(const struct verdict *verdict, cJSON *result)
{
	const struct trace_figures *figures = &verdict->trace;
	cJSON *trace =
	    json_set(result, "trace", figures->indexes ? json_object() : json_text(NULL));

	if (figures->unaccounted || !figures->unobserved)
		json_set_bool(result, "unaccounted_input", figures->unaccounted > 0);
	else
		json_set(result, "unaccounted_input", json_text(NULL));
	if (!figures->indexes)
		return;
	json_set_integer(trace, "frames", figures->frames);
	json_set_integer(trace, "bytes", figures->bytes);
	json_set_integer(trace, "dropped", figures->dropped);
	json_set_integer(trace, "gaps", figures->gaps);
	json_set_bool(trace, "limit_reached", figures->limit_reached);
	json_set_integer(trace, "expired", figures->expired);
	json_set_integer(trace, "withheld", figures->withheld);
	json_set_integer(trace, "overdue", figures->overdue);
}
