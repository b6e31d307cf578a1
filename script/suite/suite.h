/* A suite's folder of results: see script-suite(8). */
#pragma once

#include "lib/base/json.h"
#include "lib/base/options.h"

#define SUITE_MARKER ".xwitness-suite"
#define RESULT_FILE "result.json"
#define REPORT_FILE "report.html"
#define INDEX_FILE "index.html"
#define BAG_FOLDER "bag"

struct job {
	const char *script; /* as the caller named it */
	const char *id;	    /* its folder among the results */
	const char *digest;
	cJSON *result; /* NULL until there is one */
};

struct suite {
	const struct arguments *arguments;
	const char *folder, *work;
	struct job *jobs;
	size_t count;
};

struct tally {
	size_t passed, failed, missing;
	double seconds;
};

/* bundle.c: an archive of the script, which comes first, and the files that it names. */
void bundle_make(const char *script, const char *path);
/* One digest of the regular files that would be in it. */
const char *bundle_digest(const char *script);
/* Returns the script's path, below folder. */
const char *bundle_open(const char *path, const char *folder);

/* job.c: plays a script or a bundle, and writes an archive of the result and the bag to standard
 * output. */
int job_run(const char *path, bool bundled, const struct arguments *arguments);
/* The options of a suite that are for each of its scripts. */
#define PLAY_OPTIONS "--update", "--no-trace"

/* dispatch.c: has GNU parallel run the jobs that have no result. False if a signal cut that short.
 */
bool suite_dispatch(struct suite *suite);

/* summaries.c: writes junit.xml, results.tap and index.html, and returns the counts. */
cJSON *suite_summarize(const struct suite *suite);
/* passed, failed, or not run. */
const char *job_verdict(const struct job *job);
double job_seconds(const struct job *job);
/* That member of its result; never NULL. */
const char *job_text(const struct job *job, const char *key);
/* The files that --update rewrote, as the caller would name them. */
struct list job_updated(const struct job *job);

/* index-page.c */
struct buffer suite_index(const struct suite *suite, struct tally tally);
