#include "record/chain.h"

#include <inttypes.h>
#include <stdlib.h>

#include "lib/base/text.h"
#include "lib/session/session-folder.h"

static char *check_link(const struct chain *chain, const cJSON *entry)
{
	int64_t seq = json_integer(entry, "seq", -1);

	if (json_integer(entry, "schema", 0) != RECORD_SCHEMA)
		return copy_string("its schema is unknown");
	if (json_integer(entry, "generation", 0) != chain->generation)
		return copy_string("it belongs to another generation");
	if (seq != chain->seq + 1)
		return format("its seq is %" PRId64 " where %" PRId64
			      " should be: a line was removed, added or moved",
		    seq, chain->seq + 1);
	if (chain->lines ? !text_equal(json_string(entry, "prev"), chain->head.text) :
			   !cJSON_IsNull(json_get(entry, "prev")))
		return copy_string("its prev is not the digest of the line before: "
				   "one of the two was changed");
	return NULL;
}

static bool is_outcome(const char *word)
{
	return text_equal(word, "succeeded") || text_equal(word, "failed-or-partial") ||
	    text_equal(word, "refused");
}

/* Input is serialized, so intents and outcomes alternate, with observations anywhere. */
static char *follow_phase(struct chain *chain, const cJSON *entry)
{
	const char *phase = json_string(entry, "phase"),
		   *attempt = json_string(entry, "attempt_id");
	char *open = chain->open_attempt, *problem = NULL;

	if (text_equal(phase, "observation"))
		return NULL;
	chain->open_attempt = NULL;
	if (text_equal(phase, "intent") && attempt) {
		chain->open_attempt = copy_string(attempt);
		if (open)
			problem = format("the intent of attempt %s has no outcome", open);
	} else if (!text_equal(phase, "outcome") || !is_outcome(json_string(entry, "outcome"))) {
		problem = copy_string("it is not an intent, an outcome or an observation");
	} else if (!text_equal(attempt, open)) {
		problem = copy_string("it is an outcome without its intent");
	}
	free(open);
	return problem;
}

char *chain_add(struct chain *chain, const char *line, size_t length, cJSON **entry)
{
	bool whole = length > 0 && line[length - 1] == '\n';
	char *problem;

	*entry = whole ? json_parse_object(line, length - 1) : NULL;
	if (*entry) {
		char *phase_problem = follow_phase(chain, *entry);

		problem = check_link(chain, *entry);
		if (problem)
			free(phase_problem);
		else
			problem = phase_problem;
	} else {
		problem = copy_string(whole ? "it is not a JSON object" : "it is cut short");
	}
	chain->lines++;
	chain->seq = json_integer(*entry, "seq", chain->seq + 1);
	chain->head = digest_bytes(line, length - whole);
	return problem;
}
