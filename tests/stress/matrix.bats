#!/usr/bin/env bats
# The matrix of toolkits, again and again, while something else wants every core.
# bats file_tags=root

source "$BATS_TEST_DIRNAME/../programs/helpers.bash"

@test "the matrix passes ${ROUNDS:-20} times beside ${HOGS:-$(nproc)} processor hogs" {
	local hog round
	for ((hog = 0; hog < ${HOGS:-$(nproc)}; hog++)); do
		yes >/dev/null 3>&- &
		SERVERS+=($!)
	done
	for ((round = 1; round <= ${ROUNDS:-20}; round++)); do
		# bats puts its own parts on PATH, and hands its state down in variables.
		env -i HOME="$HOME" TMPDIR="$TMPDIR" TEST_STAGE="$TEST_STAGE" PATH="${PATH//$BATS_LIBEXEC:/}" \
			bats --tap --print-output-on-failure "$TEST_STAGE/real/matrix.bats" 3>&-
		echo "# round $round passed" >&3
	done
}
