# Shared by the tests of what is shipped. They build from the last commit, never from the working tree.

source "$BATS_TEST_DIRNAME/../programs/helpers.bash"

unset BUILD MAKEFLAGS MFLAGS MAKELEVEL WERROR

# without_checkout COMMAND...: in a mount namespace where the checkout and the tests' own copy are empty.
without_checkout() {
	unshare "${AS_OURSELVES[@]}" --mount sh -ec 'for gone in "$CHECKOUT" "$TEST_STAGE/prefix"; do mount -t tmpfs gone "$gone"; done; exec "$@"' sh "$@"
}

# Writes ./main-job FOLDER, which an ordinary user runs with only that folder before the system's on PATH.
write_main_job() {
	mkdir -m 777 user
	cat >main-job <<-'END'
		#!/bin/bash
		set -e
		if [ "$(id -u)" = 0 ]; then
			exec setpriv --reuid 23456 --regid 23456 --clear-groups "$0" "$@"
		elif [ -z "$DROPPED" ]; then
			DROPPED=yes exec setpriv --inh-caps=-all --ambient-caps=-all "$0" "$@"
		fi
		cd user
		export PATH=$1:/usr/bin:/bin HOME=$PWD XWITNESS_ROOT=
		xwitness start -- xterm
		xwitness type --enter 'echo $((40+2)) > answer'
		xwitness wait --file answer --text 42
		xwitness screenshot --label result
		xwitness stop
		xwitness verify
		xwitness report
		printf '%s\n' 'start -- xterm' 'type --enter "echo 7 >seven"' 'expect file seven 7' >script
		xwitness play --session played script
		xwitness export --session played bag
		xwitness verify bag >verdict
		echo '{"jsonrpc": "2.0", "id": 1, "method": "ping"}' | xwitness mcp --profile xterm
	END
	chmod 755 main-job
	chmod a+x "$BATS_RUN_TMPDIR"
}

# main_job_ran PREFIX
main_job_ran() {
	SESSION=user/.local/state/xwitness/default
	same "$(cat "$SESSION/runtime/answer") $(recorded '.provenance.execution.files[0].path')" "42 $1/bin/xwitness"
	[ "$(stat -c %u "$SESSION")" != 0 ]
	same "$(pick .unaccounted_input <user/verdict)" false
	pngcheck -q "$SESSION/screenshots/0001-result.png"
}
