#!/usr/bin/env bats
# What a failed start or run says: the cause, and a hint only where it is true.

source "$BATS_TEST_DIRNAME/run.bash"

# start_fails SCRIPT [OPTION...]
start_fails() {
	fails 1 program-exited xwitness start "${@:2}" -- sh -c "$1"
}

@test "it gives the line that states the cause, and not the end of a trace" {
	start_fails 'echo "Exception in thread \"main\" java.lang.Error: no brushes"; for n in $(seq 30); do printf "\tat a.b(B.java:$n)\n"; done; exit 1'
	same "${stderr#*guest.log }" 'says: Exception in thread "main" java.lang.Error: no brushes'
}

@test "a bad option is the cause, and not the usage after it; a terminal's line ends are not shown" {
	fails 1 program-exited xwitness start xterm --session other
	says 'bad command line option "--session"'
	start_fails 'echo one; echo two; exit 1'
	says 'one\ntwo'
}

@test "a path that the sandbox hid is named, with a flag that works" {
	mkdir -m 755 'my data'
	install -m 644 /dev/stdin 'my data/file' <<<text
	start_fails "cat '$PWD/my data/file'"
	says "the sandbox hid $PWD/my data/file; --ro $PWD/my data/file shows it"
	start_script "cat '$PWD/my data/file' || exit" --ro "$PWD/my data/file"
}

@test "a file that was left behind gets --put" {
	touch notes
	start_fails 'cat notes'
	says '--put notes copies it there'
}

@test "a failure that is the program's own gets no hint" {
	start_fails 'cat /no/such/file nor-this'
	[[ $stderr != *--* ]]
	run -1 --separate-stderr xwitness run sh -c 'echo "AssertionError: 1 != 2" >&2; exit 1'
	same "${stderr_lines[1]}" "xwitness: kept session $(sessions | grep run-); the program said: AssertionError: 1 != 2"
}

@test "a missing bus or audio device is named" {
	start_fails 'echo "Failed to connect to the session bus" >&2; exit 1'
	says 'put dbus-run-session before the program'
	start_fails 'echo "error: No available audio device" >&2; exit 1'
	says 'the sandbox has no audio device'
}

@test "wait --file and get name a file of that name elsewhere" {
	start_script 'mkdir home/Documents; echo saved >home/Documents/out.csv'
	fails 1 timeout xwitness wait --file out.csv --timeout 0
	says home/Documents/out.csv
	run -1 --separate-stderr xwitness get out.csv
	says home/Documents/out.csv
}
