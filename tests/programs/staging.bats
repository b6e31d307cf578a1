#!/usr/bin/env bats
# Pins, private copies, and the record of what was run.

source "$BATS_TEST_DIRNAME/helpers.bash"

# pin [MORE JSON]: a profile that pins ./data.
pin() {
	echo original >data
	echo "{\"inputs\": {\"archive\": {\"sha256\": \"$(sha256 data)\", \"copy\": \"world\" ${1:-}}}}" >profile.json
}

# meddle COMMAND: the tree runs that just before it starts the X server.
meddle() {
	mkdir -m 755 bin
	printf '#!/bin/sh\n%s\nexec /usr/bin/bwrap "$@"\n' "$1" >bin/bwrap
	chmod 755 bin/bwrap
	PATH="$PWD/bin:$PATH"
}

@test "the record has the digest of every program that the tree executed" {
	strace -f -z -o calls -e trace=execve xwitness serve -- sh -c 'exit 0' >/dev/null 2>&1 || true
	recorded '.provenance.execution.files[] | select(.path) | "\(.sha256)  \(.path)"' >listed
	sha256sum --check --quiet listed
	recorded '.provenance.execution.files[].name' | sed 's|.*/||' | sort -u >names
	grep -oP 'execve\("\K[^"]*' calls | sed 's|.*/||' | sort -u >executed
	grep -qx Xvfb executed
	# What Xvfb runs inside its own sandbox, and the name under which dash was found.
	same "$(comm -13 names executed | paste -sd ' ')" 'sh xkbcomp'
}

@test "the execution record is on disk before the guest starts" {
	xwitness start --timeout 600 -- sh -c 'echo up; exec cat' >/dev/null 2>&1 3>&- &
	await text "$SESSION/logs/generation-0001/guest.log" up
	same "$(recorded '[.status, (.provenance | keys)]')" \
		'["starting",["configuration","execution","host_settings","landlock_abi","sandbox","version","x_sandbox","x_server"]]'
	fails 1 not-running xwitness key a
	ok xwitness stop
}

@test "a pinned input is copied, and the guest cannot change the original" {
	pin
	start_script 'cp world seen; echo changed >world' --profile profile.json --archive data
	same "$(cat "$RUNTIME/seen" data | paste -sd ' ')" 'original original'
	same "$(recorded '.provenance.execution.files[] | select(.role == "input") | .sha256')" "$(sha256 data)"
	same "$(recorded .provenance.configuration.profile)" "{\"path\":\"$PWD/profile.json\",\"sha256\":\"$(sha256 profile.json)\"}"
	ok xwitness stop
	ok xwitness start --profile profile.json --input archive=data -- "$TARGET"
	cmp data "$RUNTIME/world"
}

@test "a mutable input is kept until --fresh, and its change is recorded" {
	pin ', "mutable": true, "path": "data"'
	start_script 'echo changed >world' --profile profile.json
	ok xwitness stop
	ok xwitness start --profile profile.json -- "$TARGET"
	same "$(recorded '.provenance.execution.files[] | select(.role == "input") | [.source_sha256, .sha256]')" \
		"[\"$(sha256 data)\",\"$(sha256 <<<changed)\"]"
	ok xwitness stop
	ok xwitness start --fresh --profile profile.json -- "$TARGET"
	cmp data "$RUNTIME/world"
}

@test "a wrong digest names the file and both digests; nothing starts and nothing is lost" {
	pin ', "variable": "THE_DATA"'
	start_script 'echo work >kept'
	ok xwitness stop
	echo tampered >other
	THE_DATA=other fails 1 digest-mismatch xwitness start --fresh --profile profile.json -- touch ran
	says "$PWD/other"
	says "$(sha256 data)"
	says "$(sha256 other)"
	same "$(cd "$RUNTIME" && find . -type f | sort | paste -sd ' ')" './clicks ./events ./kept ./text'
	same "$(recorded '[.failure.error, .provenance.x_server]')" '["digest-mismatch",null]'
	ok xwitness verify
}

@test "a missing or unknown input says how to supply it" {
	pin
	fails 100 bad-file xwitness start --profile profile.json -- "$TARGET"
	says '--input archive=FILE'
	fails 100 usage xwitness start --profile profile.json --input other=data -- "$TARGET"
}

@test "a file swapped between staging and launch stops the start" {
	pin
	meddle 'echo swapped >/tmp/xwitness/runtime/world'
	fails 1 digest-mismatch xwitness start --profile profile.json --archive data -- touch ran
	says "$(sha256 <<<swapped)"
	[ ! -e "$RUNTIME/ran" ]
}

@test "--put replaces a link that an earlier guest planted, without following it" {
	echo new >file
	echo precious >victim
	start_script "ln -s $PWD/victim file; ln -s $PWD/victim .replacement; mkdir folder"
	ok xwitness stop
	ok xwitness start --put file -- "$TARGET"
	same "$(cat victim "$RUNTIME/file" | paste -sd ' ') $(stat -c %F "$RUNTIME/file")" 'precious new regular file'
	ok xwitness stop
	touch folder
	fails 1 bad-file xwitness start --put folder -- "$TARGET"
	says '--fresh'
}

@test "--put refuses what it cannot copy" {
	mkdir a b
	touch a/name b/name
	mkfifo fifo
	fails 100 bad-file xwitness start --put missing -- "$TARGET"
	fails 100 bad-file xwitness start --put fifo -- "$TARGET"
	fails 100 usage xwitness start --put a/name --put b/name -- "$TARGET"
	[ ! -e "$SESSION" ]
}

@test "a program that was put runs from its private copy" {
	install -m 700 "$TARGET" private-program
	ok xwitness start --put private-program -- ./private-program
	same "$(recorded .provenance.configuration.program_path)" /session/runtime/private-program
}

@test "stage-verify alone: prepare, check, and their refusals" {
	echo one >source
	mkdir into
	jq -n --arg pin "$(sha256 source | tr a-f A-F)" \
		'{files: [{name: "a", path: "source", copy: "a", pin: $pin}, {name: "b", text: "made", copy: "b"}, {name: "c", path: "source"}]}' >manifest
	stage-verify prepare --into into manifest >prepared
	same "$(cat into/a into/b)" $'one\nmade'
	ok stage-verify check --into into prepared
	echo two >source
	fails 1 digest-mismatch stage-verify check --into into prepared
	is .found_sha256 "$(sha256 source)"
	fails 1 digest-mismatch stage-verify prepare --into into manifest
	same "$(cat into/a) $(find into -type f | wc -l)" 'one 2'
	ln -sf b into/a
	fails 1 digest-mismatch stage-verify check --into into prepared
	fails 100 usage stage-verify prepare --into into - <<<'{"files": [{"name": "x", "text": "", "copy": "../x"}]}'
	fails 100 usage stage-verify check manifest
}

@test "a file that is hashed once is refused if it is not the file that was staged" {
	echo '{"files": [{"name": "shell", "path": "program", "hash_once": true}]}' >manifest
	ln -s /usr/bin/dash program
	stage-verify prepare manifest >prepared
	same "$(jq -c '.files[0] | keys' prepared)" '["bytes","name","path","sha256","stamp"]'
	ok stage-verify check prepared
	is '.files[0] | [.sha256, .stamp]' "[\"$(sha256 /usr/bin/dash)\",null]"
	ln -sf /usr/bin/true program
	fails 1 digest-mismatch stage-verify check prepared
	says 'was changed after it was staged'
}

@test "a file that is replaced after its one hash, while the check waits, is refused" {
	echo '{"files": [{"name": "shell", "path": "program", "hash_once": true}]}' >manifest
	ln -s /usr/bin/dash program
	stage-verify prepare manifest >prepared
	mkfifo gate
	strace -o calls -e trace=read stage-verify check --gate-fd 5 prepared 5<>gate >said 3>&- &
	await text calls 'read(5,'
	ln -sf /usr/bin/true program
	echo >gate
	wait $! && false
	same "$(jq -r .error said)" digest-mismatch
}

@test "a file that has just been written is hashed twice, since its time could hide a change" {
	echo one >program
	ok stage-verify prepare - <<<'{"files": [{"name": "new", "path": "program", "hash_once": true}]}'
	is '.files[0] | [.sha256, .stamp]' "[\"$(sha256 program)\",null]"
	fails 100 usage stage-verify prepare - <<<'{"files": [{"name": "new", "path": "program", "copy": "a", "hash_once": true}]}'
}

@test "the programs of a live view are hashed when one is opened, and not at the start" {
	strace -f -o calls -e trace=openat xwitness run --isolated -- true
	same "$(grep -cE 'x11vnc|s6-ipcserverd|eltest|watch-relay|vnc/serve' calls)" 0
	ok xwitness start -- "$TARGET"
	ok strace -f -o calls -e trace=execve xwitness watch --stop
	same "$(grep -c take-down calls)" 0
	ok xwitness watch
	ok xwitness takeover
	ok recordctl actions "$SESSION"
	is '[.actions[] | select(.action == "watch" or .action == "takeover").parameters.x11vnc_sha256] | join(" ")' \
		"$(sha256 /usr/bin/x11vnc) $(sha256 /usr/bin/x11vnc)"
	is '[.actions[].parameters.programs // empty | .["s6-ipcserverd", "vnc/serve"]] | join("\n")' \
		"$(for _ in watch takeover; do sha256 /usr/bin/s6-ipcserverd "$LIBEXEC/services/vnc/serve"; done)"
}

@test "the hashing of a program counts towards the start's time limit" {
	cp "$TARGET" large
	truncate -s 100G large
	fails 1 timeout timeout 20 xwitness start --timeout 1 -- ./large
}
