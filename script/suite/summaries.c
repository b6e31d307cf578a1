/* The results, for a CI system and for a person. Each is made afresh from the jobs' folders. */
#include "script/suite/suite.h"

#include <stdlib.h>
#include <string.h>

#include "lib/base/output-file.h"
#include "lib/base/text.h"

#define NO_RESULT "it was not run to its end; see --resume"
#define PAGE_HEAD                                                                                  \
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"                          \
	"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "    \
	"'unsafe-inline'\">\n"                                                                     \
	"<meta name=\"viewport\" content=\"width=device-width\">\n<title>xwitness "                \
	"suite</title>\n<style>\n"                                                                 \
	"body { font: 14px/1.45 system-ui, sans-serif; margin: 16px; } table { border-collapse: "  \
	"collapse; }\n"                                                                            \
	"th, td { padding: 4px 10px; border-top: 1px solid #d5dae0; text-align: left; "            \
	"vertical-align: top; }\n"                                                                 \
	"td:last-child { overflow-wrap: anywhere; } .passed td:first-child { color: #17692f; }\n"  \
	".failed { background: #ffe9e8; } .not { background: #fff3d1; }\n</style>\n"

struct tally {
	size_t passed, failed, missing;
	double seconds;
};

const char *job_verdict(const struct job *job)
{
	return !job->result ? "not run" : json_true(job->result, "passed") ? "passed" : "failed";
}

static double seconds_of(const struct job *job)
{
	return (double)json_integer(job->result, "duration_ms", 0) / 1000;
}

static const char *text_of(const struct job *job, const char *key)
{
	const char *text = json_string(job->result, key);

	return text ? text : !job->result && text_equal(key, "message") ? NO_RESULT : "";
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
			text_markup(job->script), seconds_of(job)));
		if (!json_true(job->result, "passed"))
			buffer_append_string(&out,
			    format("<%s type=\"%s\" message=\"%s\"/>",
				job->result ? "failure" : "error",
				job->result ? text_markup(text_of(job, "error")) : "not-run",
				text_markup(text_of(job, "message"))));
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
				 text_json_string(text_of(job, "message"))));
	}
	return out;
}

static struct buffer page(const struct suite *suite, struct tally tally)
{
	struct buffer out = { 0 };

	buffer_append_string(&out,
	    format("%s<h1>%zu passed, %zu failed, %zu not run</h1>\n<table>\n"
		   "<tr><th>Result<th>Script<th>Seconds<th>Host<th>Cause\n",
		PAGE_HEAD, tally.passed, tally.failed, tally.missing));
	for (const char *const *verdict = WORDS("failed", "not run", "passed"); *verdict;
	     verdict++) {
		for (const struct job *job = suite->jobs; job < suite->jobs + suite->count; job++) {
			const char *name = text_markup(job->script);

			if (text_equal(job_verdict(job), *verdict))
				buffer_append_string(&out,
				    format("<tr class=\"%s\"><td>%s<td>%s<td>%.1f<td>%s<td>%s\n",
					*verdict, *verdict,
					json_get(job->result, "session") ?
					    format("<a href=\"%s/" REPORT_FILE "\">%s</a>", job->id,
						name) :
					    name,
					seconds_of(job), text_markup(text_of(job, "host")),
					text_markup(text_of(job, "message"))));
		}
	}
	buffer_append_string(&out, "</table>\n</html>\n");
	return out;
}

cJSON *suite_summarize(const struct suite *suite)
{
	struct tally tally = { 0 };
	cJSON *summary = json_object();

	for (const struct job *job = suite->jobs; job < suite->jobs + suite->count; job++) {
		++*(!job->result			 ? &tally.missing :
			json_true(job->result, "passed") ? &tally.passed :
							   &tally.failed);
		tally.seconds += seconds_of(job);
	}
	const struct {
		const char *key, *name;
		struct buffer text;
	} files[] = { { "index", "index.html", page(suite, tally) },
		{ "junit", "junit.xml", junit(suite, tally) },
		{ "tap", "results.tap", tap(suite) } };

	json_set_integer(summary, "passed", (int64_t)tally.passed);
	json_set_integer(summary, "failed", (int64_t)tally.failed);
	json_set_integer(summary, "not_run", (int64_t)tally.missing);
	for (size_t i = 0; i < LENGTH(files); i++) {
		const char *path = format("%s/%s", suite->folder, files[i].name);

		output_publish(path, &files[i].text);
		json_set_string(summary, files[i].key, path);
	}
	return summary;
}
