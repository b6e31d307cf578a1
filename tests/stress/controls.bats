#!/usr/bin/env bats
# The script of tests/real/controls.bats, ROUNDS times in each toolkit, beside HOGS busy processes.

source "$BATS_TEST_DIRNAME/../programs/helpers.bash"

@test "one script fills the form in every toolkit, again and again on a busy machine" {
	local round
	for _ in $(seq "${HOGS:-$(nproc)}"); do
		yes >/dev/null 3>&- &
		SERVERS+=($!)
	done
	for round in $(seq "${ROUNDS:-20}"); do
		# bats puts its own parts on PATH, and hands its state down in variables.
		env -i HOME="$HOME" TMPDIR="$TMPDIR" TEST_STAGE="$TEST_STAGE" PATH="${PATH//$BATS_LIBEXEC:/}" \
			bats --tap --print-output-on-failure --filter '^the form' "$TEST_STAGE/real/controls.bats" 3>&-
		echo "# round $round passed" >&3
	done
}
