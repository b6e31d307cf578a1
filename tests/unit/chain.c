#include "tests/unit/unit.h"

#include <inttypes.h>

#include "record/chain.h"

#define INTENT(id) "\"phase\":\"intent\",\"attempt_id\":\"" id "\""
#define OUTCOME(id, word) "\"phase\":\"outcome\",\"attempt_id\":\"" id "\",\"outcome\":\"" word "\""

/* Adds a line that is rightly linked, as someone who rewrites the chain would. */
static const char *add(struct chain *chain, const char *members)
{
	const char *line = format("{\"schema\":1,\"generation\":1,\"seq\":%" PRId64
				  ",\"prev\":%s,%s}\n",
	    chain->seq + 1, chain->lines ? format("\"%s\"", chain->head.text) : "null", members);
	cJSON *entry;

	return chain_add(chain, line, strlen(line), &entry);
}

TEST(an_observation_may_come_between_intent_and_outcome)
{
	struct chain chain = { .generation = 1 };

	assert_null(add(&chain, INTENT("a")));
	assert_null(add(&chain, "\"phase\":\"observation\""));
	assert_string_equal(chain.open_attempt, "a");
	assert_null(add(&chain, OUTCOME("a", "refused")));
	assert_null(chain.open_attempt);
}

TEST(intents_and_outcomes_must_pair)
{
	struct chain chain = { .generation = 1 };

	assert_holds(add(&chain, OUTCOME("a", "succeeded")), "without its intent");
	assert_null(add(&chain, INTENT("b")));
	assert_holds(add(&chain, INTENT("c")), "attempt b has no outcome");
	assert_holds(add(&chain, OUTCOME("b", "succeeded")), "without its intent");
	assert_null(add(&chain, INTENT("d")));
	assert_holds(add(&chain, OUTCOME("d", "fine")), "not an intent, an outcome");
}

TEST(the_first_line_follows_nothing)
{
	static const char line[] =
	    "{\"schema\":1,\"generation\":1,\"seq\":1,\"prev\":\"00\",\"phase\":\"observation\"}\n";
	struct chain chain = { .generation = 1 };
	cJSON *entry;

	assert_holds(chain_add(&chain, line, strlen(line), &entry), "its prev");
}

TEST(the_head_is_the_digest_of_the_line_without_its_newline)
{
	struct chain chain = { .generation = 1 };
	cJSON *entry;

	assert_non_null(chain_add(&chain, "abc\n", 4, &entry));
	/* The example in FIPS 180-4. */
	assert_string_equal(
	    chain.head.text, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_observation_may_come_between_intent_and_outcome),
		cmocka_unit_test(intents_and_outcomes_must_pair),
		cmocka_unit_test(the_first_line_follows_nothing),
		cmocka_unit_test(the_head_is_the_digest_of_the_line_without_its_newline),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
