#!/usr/bin/env bats
# What a session can begin with: a folder, an ended session's files, and several programs.

source "$BATS_TEST_DIRNAME/helpers.bash"

make_project() {
	mkdir -p project/deep/er project/empty
	echo text >'project/deep/er/a b.txt'
	touch -d 2001-02-03 'project/deep/er/a b.txt'
	printf '#!/bin/sh\necho ran\n' >project/tool
	chmod +x project/tool
	echo private >outside
	ln -s "$PWD/outside" project/link
}

# staged ROLE FIELD
staged() {
	recorded ".provenance.execution.files[] | select(.role == \"$1\") | .$2"
}

@test "--put copies a folder whole, for the guest to change, and follows no link in it" {
	make_project
	ok xwitness start --put project/ -- "$TARGET"
	diff -r --no-dereference project "$RUNTIME/project"
	same "$(xwitness exec sh -c 'project/tool; date -r project/deep/er/a* +%F; cat project/link 2>/dev/null; touch project/empty/new')" $'ran\n2001-02-03'
	[ -e "$RUNTIME/project/empty/new" ] && [ ! -e project/empty/new ]
	same "$(staged put 'folder, .files, .bytes' | xargs)" 'true 2 24'
	ok xwitness verify
}

@test "its digest follows names, contents, links and the x bit, and a replay notices a change" {
	make_project
	local change
	for change in : 'touch project/tool' 'chmod -x project/tool' 'echo >>project/tool' 'mv project/tool project/tools' \
		'ln -sf elsewhere project/link' 'rmdir project/empty'; do
		eval "$change"
		xwitness start --fresh --put project -- "$TARGET" >/dev/null
		staged put sha256 >>digests
		ok xwitness stop
	done
	same "$(uniq -c digests | awk '{ print $1 }' | xargs) $(sort -u digests | wc -l)" '2 1 1 1 1 1 6'
	run -0 xwitness replay "$SESSION"
	touch project/new
	fails 1 digest-mismatch xwitness replay "$SESSION"
}

@test "a folder that the guest has changed is set aside at the next start, and an unchanged one is not" {
	make_project
	ok xwitness start --put project -- "$TARGET"
	ok xwitness stop
	echo more >>project/tool
	ok xwitness start --put project -- "$TARGET"
	is .set_aside null
	xwitness exec sh -c 'echo work >project/deep/mine'
	ok xwitness stop
	ok xwitness start --put project -- "$TARGET"
	same "$(cat "$(field '.set_aside[0]')/deep/mine")" work
	diff -r --no-dereference project "$RUNTIME/project"
}

@test "a folder can be the guest's home; one that holds the records, or a FIFO, is refused" {
	mkdir -p given/home
	echo setting >given/home/.rc
	(cd given/home && xwitness start --put . -- "$TARGET" >/dev/null)
	# shellcheck disable=SC2016
	same "$(xwitness exec sh -c 'cat "$HOME/.rc"')" setting
	ok xwitness stop
	fails 100 bad-mount xwitness start --put . -- "$TARGET"
	mkfifo given/home/pipe
	fails 1 bad-file xwitness start --put given -- "$TARGET"
	says 'home/pipe is not a file'
	[ ! -e "$RUNTIME/given" ]
}

@test "the rehash refuses a folder that has changed since it was staged" {
	make_project
	mkdir into
	stage-verify prepare --into into - >prepared <<<'{"files": [{"name": "p", "path": "project", "copy": "p", "folder": true}]}'
	ok stage-verify check --into into prepared
	echo changed >'into/p/deep/er/a b.txt'
	fails 1 digest-mismatch stage-verify check --into into prepared
}

@test "--from begins with a copy of an ended session's runtime, records its digest, and leaves it as it was" {
	echo private >outside
	ok xwitness start --session login -- "$TARGET"
	xwitness exec --session login sh -c "echo cookie >home/.jar; echo old >task; mkfifo pipe; ln -s $PWD/outside link; truncate -s 64M holes"
	fails 1 busy xwitness start --from login -- "$TARGET"
	ok xwitness stop --session login
	echo new >task
	ok xwitness start --from login --put task -- "$TARGET"
	same "$(xwitness exec sh -c 'cat home/.jar task; cat link 2>/dev/null; echo mine >home/.jar')" $'cookie\nnew'
	same "$(cat "$XWITNESS_ROOT"/login/runtime/{home/.jar,task})" $'cookie\nold'
	same "$(stat -c '%s %b' "$RUNTIME/holes")" '67108864 0'
	same "$(recorded '.provenance.configuration.from | [.session, .generation]') $(staged from left_out)" '["login",1] 1'
	local digest
	digest=$(staged from sha256)
	ok xwitness stop
	run -0 xwitness replay "$SESSION"
	ok xwitness start --from login -- "$TARGET"
	same "$(cat "$(field '.set_aside[0]')/home/.jar") $(staged from sha256)" "mine $digest"
	ok xwitness stop
	echo stale >"$XWITNESS_ROOT/login/runtime/task"
	fails 1 digest-mismatch xwitness replay "$SESSION"
	fails 100 bad-file xwitness start --from nobody -- "$TARGET"
	fails 100 usage xwitness start --from default -- "$TARGET"
	fails 100 usage xwitness start --from ../login -- "$TARGET"
}

@test "a profile starts several programs on one desktop, and the start waits for each window" {
	jq -n --arg target "$TARGET" '{program: [$target], also: [
		{program: ["xterm", "-T", "second", "-geometry", "+400+0"], title: "^second$"},
		{program: ["touch", "third"], window: false}]}' >two.json
	ok xwitness start --profile two.json
	ok xwitness windows
	is '.windows | map(.window_title)' '["target","second"]'
	ok xwitness type --title second --enter 'echo shared >note'
	await text "$RUNTIME/note" shared
	await text "$RUNTIME/third" ''
	same "$(staged also name | xargs)" 'xterm touch'
	ok xwitness audit
	ok xwitness stop
}

# shellcheck disable=SC2089,SC2090
@test "a further program that is missing, cannot run or shows no window fails the start" {
	printf '#!/no/such/shell\n' >broken
	chmod 755 broken
	local case
	for case in '100 no-program {"program": ["no-such-program"], "title": "x"}' '100 bad-profile {"program": ["true"]}' \
		'1 no-program {"program": ["./broken"], "title": "x"}' '1 no-window {"program": ["true"], "title": "never"}'; do
		echo "{\"also\": [{${case#*\{}]}" >bad.json
		# shellcheck disable=SC2086
		fails ${case%% \{*} xwitness start --profile bad.json --timeout 5 -- "$TARGET"
	done
	says 'true was started'
}
