#include "record/report/headline.h"

#include <inttypes.h>

#include "lib/base/text.h"
#include "lib/session/configuration.h"
#include "lib/session/session-folder.h"

/* How a fact is worded, and its class in page.css. */
struct saying {
	const char *words, *tone;
};

static const char *or_empty(const char *text)
{
	return text ? text : "";
}

static const cJSON *failure_of(const struct headline *headline)
{
	if (headline->ending)
		return json_string(headline->ending, "error") ? headline->ending : NULL;
	return cJSON_IsObject(json_get(headline->record, "failure")) ?
	    json_get(headline->record, "failure") :
	    NULL;
}

bool headline_is_failure(const struct headline *headline)
{
	return failure_of(headline) != NULL;
}

static struct saying result_of(const struct headline *headline)
{
	if (failure_of(headline))
		return (struct saying){ "Failed", "bad" };
	if (headline->ending)
		return (struct saying){ "Passed", "good" };
	if (!headline->record)
		return (struct saying){ "Unknown", "warn" };
	if (!record_has_ended(headline->record))
		return (struct saying){ "Running", "warn" };
	if (json_true(headline->record, "forced_stop"))
		return (struct saying){ "Killed", "warn" };
	return (struct saying){ "Ended", "unknown" };
}

static const char *program_of(const struct headline *headline)
{
	return list_join(&configuration_of(headline->record)->program, " ");
}

static const char *script_of(const struct headline *headline)
{
	return json_string(json_get(headline->ending, "parameters"), "script");
}

static const char *subject_of(const struct headline *headline)
{
	return script_of(headline) ? script_of(headline) : program_of(headline);
}

char *headline_title(const struct headline *headline)
{
	return text_markup(
	    format("%s: %s · %s, generation %" PRId64 " · xwitness", result_of(headline).words,
		subject_of(headline), or_empty(json_string(headline->record, "session")),
		json_integer(headline->record, "generation", 0)));
}

static const char *failure_markup(const struct headline *headline)
{
	const cJSON *failure = failure_of(headline), *place = json_get(failure, "parameters");
	const char *message = text_markup(or_empty(json_string(failure, "message")));
	int64_t line = json_integer(place, "line", 0);

	if (!failure)
		return "";
	return format("<p id=\"failure\" class=\"banner bad\">%s%s</p>\n",
	    line ? format("<a href=\"#line-%" PRId64 "\">Line %" PRId64 "</a>, <code>%s</code>: ",
		       line, line, text_markup(or_empty(json_string(place, "command")))) :
		   "",
	    message);
}

static const char *bag_words(const cJSON *bag)
{
	if (!bag)
		return "";
	if (!json_true(bag, "signed"))
		return " It is a bag, and is not signed.";
	if (json_string(bag, "signer"))
		return format(" It is a bag, signed by %s.", json_string(bag, "signer"));
	return " It is a signed bag, but whose key that is was not checked.";
}

static struct saying verification_of(const cJSON *verdict)
{
	bool ended = json_true(verdict, "ended");

	if (!json_true(verdict, "verified"))
		return (struct saying){
			format("Not verified: %s", or_empty(json_string(verdict, "message"))), "bad"
		};
	return (struct saying){ format("The record verified when this page was made%s.%s",
				    ended ? "" : ", but the session had not ended",
				    bag_words(json_get(verdict, "bag"))),
		ended ? "good" : "warn" };
}

static struct saying input_of(const struct headline *headline)
{
	if (cJSON_IsTrue(headline->unaccounted_input))
		return (
		    struct saying){ "The program got input that no step accounts for.", "warn" };
	if (cJSON_IsFalse(headline->unaccounted_input))
		return (struct saying){ "The steps account for all input.", "good" };
	if (!headline->observer)
		return (
		    struct saying){ "Other input is unknown: nothing was observing.", "unknown" };
	if (text_equal(headline->observer, "paused"))
		return (struct saying){ "Other input is unknown: a person had control for a while.",
			"unknown" };
	return (struct saying){ "Other input is unknown: its observer was lost.", "warn" };
}

static const char *banner(const char *id, struct saying saying)
{
	return format("<p id=\"%s\" class=\"banner %s\">%s</p>\n", id, saying.tone,
	    text_markup(saying.words));
}

char *headline_markup(const struct headline *headline)
{
	struct saying result = result_of(headline);

	return format(
	    "<div id=\"heading\"><h1 id=\"title\"><span id=\"result\" class=\"%s\">%s</span> "
	    "%s</h1>%s</div>\n<p id=\"program\">%s</p>\n%s<div id=\"assurances\">%s%s</div>",
	    result.tone, result.words, text_markup(subject_of(headline)),
	    headline->index ? format("<a id=\"index\" href=\"./%s\">All the suite's scripts</a>",
				  text_markup(headline->index)) :
			      "",
	    script_of(headline) ? text_markup(program_of(headline)) : "", failure_markup(headline),
	    banner("verdict", verification_of(headline->verdict)),
	    banner("input", input_of(headline)));
}
