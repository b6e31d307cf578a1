#include "tests/unit/unit.h"

#include "launch/keeper/ending.h"

static const char *verdict(struct ending ending)
{
	ending.program = "guest";
	const cJSON *facts = ending_facts(&ending);
	const char *error = json_string(json_get(facts, "failure"), "error");

	return format("%s %s %s%s", json_string(facts, "status"), json_string(facts, "ended_by"),
	    error ? error : "-", json_true(facts, "state_may_be_incomplete") ? " incomplete" : "");
}

#define RAN .guest_started = true, .was_ready = true
#define ASKED .stop_requested = true, .signalled = true

TEST(a_stop_is_no_failure_whatever_the_status)
{
	assert_string_equal(
	    verdict((struct ending){ RAN, ASKED, .guest_ended = true, .status = 15 }),
	    "stopped request -");
	assert_string_equal(verdict((struct ending){ RAN, ASKED, .forced = true }),
	    "forced-stopped request - incomplete");
	assert_string_equal(
	    verdict((struct ending){ .stop_requested = true }), "stopped request -");
}

TEST(a_program_that_ended_first_is_not_counted_as_stopped)
{
	assert_string_equal(verdict((struct ending){
				RAN, .stop_requested = true, .guest_ended = true, .status = 1 }),
	    "failed program program-exited");
	assert_string_equal(
	    verdict((struct ending){ RAN, .guest_ended = true }), "stopped program -");
	assert_string_equal(verdict((struct ending){ .guest_started = true, .guest_ended = true }),
	    "failed program program-exited");
}

TEST(the_cause_is_named_rather_than_its_effect)
{
	cJSON *gate = json_error("no-window", "none came");

	assert_string_equal(verdict((struct ending){
				RAN, .x_server_died = true, .guest_ended = true, .status = 84 }),
	    "failed failure x-server-died incomplete");
	assert_string_equal(
	    verdict((struct ending){
		.failure = gate, .guest_started = true, .signalled = true, .forced = true }),
	    "failed failure no-window incomplete");
	assert_string_equal(
	    verdict((struct ending){ .timed_out = true }), "failed failure timeout");
	assert_string_equal(verdict((struct ending){ RAN, .tree_ended = true }),
	    "failed failure sandbox-failed incomplete");
}

static bool stalled(struct ending ending)
{
	ending.dialogue = json_object();
	return json_true(ending_facts(&ending), "forced_after_confirmed_shutdown_stall");
}

TEST(the_stall_is_confirmed_only_by_every_step)
{
	const struct ending whole = { RAN, ASKED, .prompted = true, .answered = true,
		.progressed = true, .progressed_after_answer = true, .grace_ran_out = true,
		.forced = true };
	struct ending changed;

	assert_true(stalled(whole));
	bool *const steps[] = { &changed.answered, &changed.progressed_after_answer,
		&changed.grace_ran_out, &changed.forced, &changed.was_ready,
		&changed.x_server_died };

	for (size_t i = 0; i < LENGTH(steps); i++) {
		changed = whole;
		*steps[i] = !*steps[i];
		assert_false(stalled(changed));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_stop_is_no_failure_whatever_the_status),
		cmocka_unit_test(a_program_that_ended_first_is_not_counted_as_stopped),
		cmocka_unit_test(the_cause_is_named_rather_than_its_effect),
		cmocka_unit_test(the_stall_is_confirmed_only_by_every_step),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
