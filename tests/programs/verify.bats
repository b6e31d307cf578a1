#!/usr/bin/env bats
# Each test spoils a copy of one real session, whose original no longer exists.

source "$BATS_TEST_DIRNAME/helpers.bash"

setup_file() {
	export XWITNESS_ROOT=$BATS_FILE_TMPDIR/state
	for _ in 1 2; do
		xwitness start -- sh -c 'echo output; exec xterm'
		xwitness type secret
		xwitness screenshot --label first
		xwitness key Return
		xwitness screenshot --label second
		xwitness mouse move 5 5
		xwitness stop
	done
	cp -r "$XWITNESS_ROOT/default" "$BATS_FILE_TMPDIR/copy"
	xwitness stop --discard
}

ACTIONS=actions/generation-0002.jsonl

copy() {
	cp -r "$BATS_FILE_TMPDIR/copy" .
	chmod -R u+w copy
	cd copy || return
}

# names FILE PROBLEM: verify fails, and that is among its findings.
names() {
	fails 1 verification-failed xwitness verify .
	holds "$(field ".problems | map(select(.file == \"$1\") | \"\\(.line // \"-\"): \\(.problem)\")")" "$2"
}

@test "a copy verifies offline, read-only, and without its runtime" {
	copy
	rm -rf runtime locks
	chmod -R a-w .
	ok private recordctl verify .
	is '[.verified, .generations, .log_lines, .screenshots]' '[true,2,16,4]'
	chmod -R u+w .
}

@test "a changed log line" {
	copy
	sed -i '1s/secret/public/' $ACTIONS
	names $ACTIONS '2: its prev is not the digest'
	says "$ACTIONS, line 2"
}

@test "a changed last line" {
	copy
	sed -i '$s/succeeded/refused/' $ACTIONS
	names $ACTIONS '8: it is not the line with which the log ended'
}

@test "a removed log line" {
	copy
	sed -i 4d $ACTIONS
	names $ACTIONS '4: its seq is 5 where 4 should be'
}

@test "removed last lines" {
	copy
	sed -i '7,$d' $ACTIONS
	names $ACTIONS 'it has 6 lines, but ended with 8'
}

@test "reordered log lines" {
	copy
	sed -i '4{h;d};5G' $ACTIONS
	names $ACTIONS '4: its seq is 5'
}

@test "an added log line" {
	copy
	echo 'a remark' >>$ACTIONS
	names $ACTIONS '9: it is not a JSON object'
}

@test "a missing log, and one from another generation" {
	copy
	mv actions/generation-0001.jsonl $ACTIONS
	names actions/generation-0001.jsonl 'it is missing'
	names $ACTIONS 'another generation'
}

@test "a changed screenshot" {
	copy
	convert screenshots/0003-first.png -fill red -draw 'point 0,0' screenshots/0003-first.png
	names screenshots/0003-first.png 'it was changed'
}

@test "a missing screenshot, with or without its sidecar" {
	copy
	rm screenshots/0001-first.png screenshots/0004-second.*
	names screenshots/0001-first.png 'it is missing'
	names screenshots/0004-second.json 'it is missing'
}

@test "an added screenshot, with or without a sidecar" {
	copy
	cp screenshots/0004-second.png screenshots/0005-extra.png
	names screenshots/0005-extra.png 'it was added'
	cp screenshots/0004-second.json screenshots/0005-extra.json
	names screenshots/0005-extra.json 'it was added'
}

@test "a screenshot replaced by a link or a FIFO" {
	copy
	mv screenshots/0001-first.png ..
	ln -s ../../0001-first.png screenshots
	rm screenshots/0002-second.png
	mkfifo screenshots/0002-second.png
	names screenshots/0001-first.png 'not a readable, regular file'
	names screenshots/0002-second.png 'not a readable, regular file'
}

@test "a changed sidecar" {
	copy
	sed -i 's/"clipped": false/"clipped": true/' screenshots/0002-second.json
	names screenshots/0002-second.json 'it was changed'
}

@test "a changed earlier run record" {
	copy
	sed -i 's/"stopped"/"failed"/' runs/generation-0001.json
	names runs/generation-0001.json 'it was changed'
}

@test "a run.json that is not the newest record" {
	copy
	cp runs/generation-0001.json run.json
	names run.json 'it was changed'
}

@test "provenance changed in both copies of the newest record" {
	copy
	sed -i 's/"seccomp_filter": true/"seccomp_filter": false/' run.json runs/generation-0002.json
	names screenshots/0003-first.json 'provenance.sandbox'
}

@test "a removed generation" {
	copy
	mv runs/generation-0002.json ..
	names $ACTIONS 'it was added'
	mv ../generation-0002.json runs
	rm runs/generation-0001.json
	names runs/generation-0001.json 'it is missing'
}

@test "a changed or added guest log" {
	copy
	echo more >>logs/generation-0001/guest.log
	touch logs/generation-0002/extra.log
	names logs/generation-0001/guest.log 'it was changed'
	names logs/generation-0002/extra.log 'it was added'
}

@test "what is no session does not verify" {
	fails 1 not-a-session xwitness verify .
	fails 1 no-session xwitness verify missing
	mkdir runs
	names runs 'there is no run record'
}
