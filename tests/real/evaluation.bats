#!/usr/bin/env bats
# doc/examples/evaluation, with its two stand-ins for an agent.

source "$BATS_TEST_DIRNAME/helpers.bash"

EXAMPLE=$TEST_STAGE/examples/evaluation

results() {
	tail -n +2 "$1/scores.tsv" | cut -f 2 | xargs
}

@test "the scripted agent passes all five tasks, and each has a bag that tells its calls from the operator's" {
	needs_browser chromium
	run -0 "$EXAMPLE/evaluate" --jobs 2 'my results' "$EXAMPLE/agents/scripted"
	same "$(results 'my results') ${lines[-1]}" 'pass pass pass pass pass 5 of 5 passed'
	same "$(grep ^fix-letter 'my results/scores.tsv' | cut -f 3)" 4
	local bag
	for bag in 'my results'/*/bag; do
		ok xwitness verify "$bag"
		same "$(recordctl actions "$bag/data" | jq -c '.actions | map(.by // (.call_id | split("-")[0])) | unique')" '["operator","scripted"]'
	done
	same "$(xwitness list | pick .sessions)" '[]'
}

@test "an agent that does nothing fails all five" {
	needs_browser chromium
	run -0 "$EXAMPLE/evaluate" --jobs 2 results "$EXAMPLE/agents/idle"
	same "$(results results) ${lines[-1]}" 'fail fail fail fail fail 0 of 5 passed'
}

# shellcheck disable=SC2016
@test "a task that cannot be set up or judged is an error, and earlier results are not written over" {
	mkdir tasks
	cp -R "$EXAMPLE/tasks/archive-logs" tasks/bad-checker
	cp -R "$EXAMPLE/tasks/archive-logs" tasks/bad-setup
	echo 'no such command' >tasks/bad-checker/check.xw
	echo 'exec false' >tasks/bad-setup/setup.xw
	EVALUATION_TASKS=tasks run -1 "$EXAMPLE/evaluate" results printf '%s|' '{}' '$(a b)'
	same "$(results results) $(cat results/bad-checker/agent.log)" 'error error {}|$(a b)|'
	run -100 "$EXAMPLE/evaluate" results true
	run -100 "$EXAMPLE/evaluate" other no-such-agent
}
