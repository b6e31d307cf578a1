/* The results, for a CI system and for a person. Each is made afresh from the jobs' folders. */
#include "script/suite/suite.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/output-file.h"
#include "lib/base/path.h"
#include "lib/base/text.h"

#define NO_RESULT "it was not run to its end; see --resume"

const char *job_verdict(const struct job *job)
{
	return !job->result ? "not run" : json_true(job->result, "passed") ? "passed" : "failed";
}

double job_seconds(const struct job *job)
{
	return (double)json_integer(job->result, "duration_ms", 0) / 1000;
}

const char *job_text(const struct job *job, const char *key)
{
	const char *text = json_string(job->result, key);

	return text ? text : !job->result && text_equal(key, "message") ? NO_RESULT : "";
}

/* A script's own paths start from its folder. */
struct list job_updated(const struct job *job)
{
	struct list paths = json_strings(json_get(job->result, "updated"));

	for (size_t i = 0; strchr(job->script, '/') && i < paths.count; i++)
		if (*paths.items[i] != '/')
			paths.items[i] = format("%s/%s", path_parent(job->script), paths.items[i]);
	return paths;
}

/* Some readers show only the element's text, and others only its message. */
static const char *junit_failure(const struct job *job)
{
	const char *element = job->result ? "failure" : "error",
		   *message = text_markup(job_text(job, "message"));

	return format("<%s type=\"%s\" message=\"%s\">%s</%s>", element,
	    job->result ? text_markup(job_text(job, "error")) : "not-run", message, message,
	    element);
}

static struct buffer junit(const struct suite *suite, struct tally tally)
{
	struct buffer out = { 0 };

	buffer_append_string(&out,
	    format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
		   "<testsuite name=\"xwitness\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
		   "time=\"%.3f\">\n",
		suite->count, tally.failed, tally.missing, tally.seconds));
	for (const struct job *job = suite->jobs; job < suite->jobs + suite->count; job++) {
		buffer_append_string(&out,
		    format("<testcase classname=\"xwitness\" name=\"%s\" time=\"%.3f\">",
			text_markup(job->script), job_seconds(job)));
		if (!json_true(job->result, "passed"))
			buffer_append_string(&out, junit_failure(job));
		if (json_get(job->result, "session"))
			buffer_append_string(
			    &out, format("<system-out>%s/" REPORT_FILE "</system-out>", job->id));
		buffer_append_string(&out, "</testcase>\n");
	}
	buffer_append_string(&out, "</testsuite>\n</testsuites>\n");
	return out;
}

static struct buffer tap(const struct suite *suite)
{
	struct buffer out = { 0 };

	buffer_append_string(&out, format("TAP version 13\n1..%zu\n", suite->count));
	for (const struct job *job = suite->jobs; job < suite->jobs + suite->count; job++) {
		bool passed = json_true(job->result, "passed");

		buffer_append_string(
		    &out, format("%sok %td - ", passed ? "" : "not ", job - suite->jobs + 1));
		/* Or a name could end in "# TODO", and excuse its failure. */
		for (const char *at = text_inert(job->script); *at; at++) {
			buffer_append(&out, "\\", *at == '#' || *at == '\\');
			buffer_append(&out, at, 1);
		}
		buffer_append_string(&out,
		    passed ? "\n" :
			     format("\n  ---\n  message: %s\n  ...\n",
				 text_json_string(job_text(job, "message"))));
	}
	return out;
}

cJSON *suite_summarize(const struct suite *suite)
{
	struct tally tally = { 0 };
	struct list updated = { 0 };
	cJSON *summary = json_object();

	for (const struct job *job = suite->jobs; job < suite->jobs + suite->count; job++) {
		++*(!job->result			 ? &tally.missing :
			json_true(job->result, "passed") ? &tally.passed :
							   &tally.failed);
		tally.seconds += job_seconds(job);
		list_extend(&updated, job_updated(job).items);
	}
	const struct {
		const char *key, *name;
		struct buffer text;
	} files[] = { { "index", INDEX_FILE, suite_index(suite, tally) },
		{ "junit", "junit.xml", junit(suite, tally) },
		{ "tap", "results.tap", tap(suite) } };

	json_set_integer(summary, "passed", (int64_t)tally.passed);
	json_set_integer(summary, "failed", (int64_t)tally.failed);
	json_set_integer(summary, "not_run", (int64_t)tally.missing);
	if (option_given(suite->arguments, "--update"))
		json_set_strings(summary, "updated", &updated);
	for (size_t i = 0; i < LENGTH(files); i++) {
		const char *path = format("%s/%s", suite->folder, files[i].name);

		output_publish(path, &files[i].text);
		json_set_string(summary, files[i].key, path);
	}
	return summary;
}
