# Shared by the tests of real programs.
# shellcheck disable=SC2154

source "$BATS_TEST_DIRNAME/../programs/helpers.bash"

# enter_project NAME: works in a copy of that folder, under home as a checkout would be.
enter_project() {
	cp -R "$BATS_TEST_DIRNAME/$1" "$HOME/project"
	cd "$HOME/project" || return
}

# as_under_xvfb_run STATUS OUTCOME COMMAND...: under xvfb-run and under xwitness run alike, the
# command ends with that status, and the function results then prints that outcome from out/.
# xwitness goes first, so that it cannot profit from what the other has built or cached.
as_under_xvfb_run() {
	local runner
	for runner in 'xwitness run' 'private xvfb-run -a'; do
		rm -rf out
		# shellcheck disable=SC2086
		run $runner "${@:3}" 3>&-
		same "$runner: $status" "$runner: $1"
		same "$runner: $(results)" "$runner: $2"
	done
}

# verdicts FILE: the tests of a JUnit report, each with what became of it.
verdicts() {
	local name
	for name in $(xmllint --xpath '//testcase/@name' "$1" | cut -d '"' -f 2 | sort); do
		xmllint --xpath "concat('$name', ':', name(//testcase[@name='$name']/*[self::failure or self::error or self::skipped]))" "$1"
	done | sed 's/:$/:passed/' | paste -sd ' '
}
