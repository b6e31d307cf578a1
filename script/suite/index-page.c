/* The suite's index: a page without a script, with the failures first. */
#include "script/suite/suite.h"

#include <inttypes.h>
#include <string.h>

#include "lib/base/text.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>xwitness suite</title>\n<style>\n"
    ":root { color-scheme: light dark; --page: #fff; --text: #1c2128; --faint: #59636e;\n"
    "--line: #d5dae0; --link: #0b5cd5; --good: #17692f; --warn: #fff3d1; --bad: #ffe9e8; }\n"
    "@media (prefers-color-scheme: dark) { :root { --page: #14181d; --text: #e4e9ee;\n"
    "--faint: #9aa5b1; --line: #363e48; --link: #8dbfff; --good: #6fdd8b; --warn: #382c0d;\n"
    "--bad: #421a1a; } }\n"
    "body { margin: 16px; background: var(--page); color: var(--text);\n"
    "font: 14px/1.45 system-ui, sans-serif; }\n"
    "h1 { font-size: 20px; } a { color: var(--link); } p { margin: 0; }\n"
    "table { width: 100%; border-collapse: collapse; } tr { border-top: 1px solid var(--line); }\n"
    "th, td { padding: 4px 10px; text-align: left; vertical-align: top; }\n"
    ".script, .cause { overflow-wrap: anywhere; } .script { min-width: 12em; }\n"
    ".result, .seconds { white-space: nowrap; } .seconds, .host { color: var(--faint); }\n"
    ".passed .result { color: var(--good); } .failed { background: var(--bad); }\n"
    ".not { background: var(--warn); }\n"
    "@media (max-width: 720px) { table, tbody { display: block; } thead { display: none; }\n"
    "tr { display: flex; flex-wrap: wrap; column-gap: 10px; padding: 6px 10px; }\n"
    "td { padding: 0; overflow-wrap: anywhere; } .script { flex: 1 1 70%; min-width: 0; }\n"
    ".cause { flex-basis: 100%; } }\n"
    "</style>\n";

static const char *linked(const struct job *job, const char *place, const char *markup)
{
	if (!json_get(job->result, "session"))
		return markup;
	return format("<a href=\"%s/" REPORT_FILE "%s\">%s</a>", job->id, place, markup);
}

/* The pictures that a failure left are in its report, so that is where its line leads. */
static const char *cause_markup(const struct job *job)
{
	const char *message = job_text(job, "message");
	int64_t number = json_integer(job->result, "line", 0);
	const char *line = format("line %" PRId64, number);
	struct list updated = job_updated(job);
	struct buffer markup = { 0 };

	if (text_starts_with(message, format("%s: ", line))) {
		buffer_append_string(&markup, linked(job, format("#line-%" PRId64, number), line));
		message += strlen(line);
	}
	buffer_append_string(&markup, text_markup(message));
	if (updated.count)
		buffer_append_string(
		    &markup, format("<p>rewrote %s</p>", text_markup(list_join(&updated, ", "))));
	return markup.data;
}

static const char *row_markup(const struct job *job)
{
	return format("<tr class=\"%s\"><td class=\"result\">%s<td class=\"script\">%s"
		      "<td class=\"seconds\">%.1f s<td class=\"host\">%s<td class=\"cause\">%s\n",
	    job_verdict(job), job_verdict(job), linked(job, "", text_markup(job->script)),
	    job_seconds(job), text_markup(job_text(job, "host")), cause_markup(job));
}

struct buffer suite_index(const struct suite *suite, struct tally tally)
{
	struct buffer out = { 0 };

	buffer_append_string(&out,
	    format("%s<h1>%zu passed, %zu failed, %zu not run</h1>\n<table>\n"
		   "<thead><tr><th>Result<th>Script<th>Time<th>Host<th>Cause\n<tbody>\n",
		head, tally.passed, tally.failed, tally.missing));
	for (const char *const *verdict = WORDS("failed", "not run", "passed"); *verdict; verdict++)
		for (const struct job *job = suite->jobs; job < suite->jobs + suite->count; job++)
			if (text_equal(job_verdict(job), *verdict))
				buffer_append_string(&out, row_markup(job));
	buffer_append_string(&out, "</table>\n</html>\n");
	return out;
}
