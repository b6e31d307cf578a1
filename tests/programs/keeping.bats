#!/usr/bin/env bats
# Nothing that the user or the guest made is destroyed, unless the command says so.

source "$BATS_TEST_DIRNAME/helpers.bash"

# on_small_disk SCRIPT: with the records on a disk of 8 MiB. fill uses it up from the guest of default.
on_small_disk() {
	mkdir state
	cat >scenario <<-END
		set -e
		fill() { xwitness exec sh -c 'cat /dev/zero >big' 2>/dev/null || true; }
		exec >/dev/null
		$1
	END
	run -0 unshare --mount --pid --fork --mount-proc "${AS_OURSELVES[@]}" sh -ec \
		'mount -t tmpfs -o size=8m small state; exec setpriv --inh-caps=-all --ambient-caps=-all bash scenario'
}

@test "a start keeps the guest's version of a file that it puts again, and says where" {
	echo first >notes
	ok xwitness start --put notes -- "$TARGET"
	ok xwitness stop
	echo second >notes
	start_script 'echo edited >notes' --put notes
	ok xwitness stop
	ok xwitness start --put notes -- "$TARGET"
	is '.set_aside[0]' "$SESSION/set-aside/generation-0002/notes"
	same "$(cat "$(field '.set_aside[0]')" "$RUNTIME/notes" | xargs)" 'edited second'
	ok xwitness stop
	ok xwitness verify
}

@test "only the last five are kept" {
	local n
	echo text >notes
	for n in 1 2 3 4 5 6 7; do
		run -1 xwitness start --put notes -- sh -c "echo $n >notes; exit 1"
	done
	same "$(cat "$SESSION"/set-aside/*/notes | xargs)" '2 3 4 5 6'
}

@test "put keeps the file that it replaces" {
	start_script 'echo own >notes'
	ok xwitness put - notes <<<given
	same "$(xwitness get "$(field .replaced)") $(xwitness get notes)" 'own given'
}

@test "play and replay keep a session's runtime, however often they run; --fresh does not" {
	local n
	start_script 'echo work >file'
	ok xwitness stop
	echo "start -- $TARGET" >script
	XWITNESS_SESSION=default ok xwitness play script
	is '.set_aside[0]' "$SESSION/set-aside/generation-0001"
	for n in 1 2 3 4 5 6; do
		XWITNESS_SESSION=default ok xwitness play script
	done
	same "$(cat "$SESSION/set-aside/generation-0001/file") $(cd "$SESSION/set-aside" && echo *)" 'work generation-0001 last-script'
	[ ! -e "$RUNTIME/file" ]
	XWITNESS_SESSION=other start_script 'echo more >file'
	ok xwitness stop --session other
	run -0 xwitness replay default --session other
	same "$(cat "$XWITNESS_ROOT/other/set-aside/generation-0001/file")" more
	echo "start --fresh -- $TARGET" >script
	ok xwitness play --session other script
	is .set_aside null
}

@test "a report replaces only an earlier one, unless it is forced, and never a record" {
	local option
	start_target
	ok xwitness screenshot
	ok xwitness stop
	for option in --output --animation; do
		swatch mine.png red 4x4
		cp mine.png before
		fails 100 bad-file xwitness report $option mine.png
		says --force
		cmp before mine.png
		ok xwitness report $option mine.png --force
		ok xwitness report $option mine.png
		fails 100 bad-file xwitness report $option "$SESSION/run.json" --force
		fails 100 bad-file xwitness report $option "$SESSION/screenshots/new.png"
	done
	ok xwitness verify
	echo notes >notes
	fails 100 bad-file xshot crop 0,0,2,2 before notes
	same "$(cat notes)" notes
}

@test "a report or an export that is interrupted leaves nothing beside its target" {
	local signal
	start_target
	ok xwitness stop
	mkdir out
	for signal in TERM KILL; do
		# Each locks the session to verify it, by which time its draft is there.
		run strace -f -o /dev/null -e trace=flock -e inject=flock:signal=$signal xwitness report --output out/page.html
		[ "$status" != 0 ]
		run strace -f -o /dev/null -e trace=syncfs -e inject=syncfs:signal=$signal xwitness export out/bag
		[ "$status" != 0 ]
		same "$(ls -A out)" ''
	done
}

@test "on a disk that the guest has filled, sessions stop and say so" {
	on_small_disk 'xwitness start -- target; xwitness start --session other -- target; fill
		xwitness stop --session other >other; xwitness stop; xwitness status >status; xwitness verify'
	same "$(pick .status <other) $(pick .status <status)" 'stopped stopped'
}

@test "there a session can be discarded, or started fresh" {
	on_small_disk 'xwitness start -- target; fill; xwitness stop; cat /dev/zero >>state/default/runtime/big 2>/dev/null || true
		xwitness start --fresh -- target; fill; rm state/default/.reserve-*; fill; xwitness stop --discard; ls state >left'
	same "$(cat left)" ''
}
