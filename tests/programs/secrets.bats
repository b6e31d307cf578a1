#!/usr/bin/env bats
# With default settings, no secret gets into a record or a command line.

source "$BATS_TEST_DIRNAME/helpers.bash"

# An xterm that shows each line that it is given, as its title too, and appends it to ./lines.
ECHO=(xterm -fa DejaVuSansMono -fs 14 -e sh -c 'while read -r line; do printf "\033]2;%s\007" "$line"; echo "$line" >>lines; done')

# leaks PATH...: the files there that hold a canary. The guest's own folder is no record.
leaks() {
	grep -ralD skip --exclude-dir=runtime canary "$@" || true
}

start_form() {
	ok xwitness start --a11y "$@" -- "$FIXTURES/desktop/target"
	ok xwitness wait --log drawn
}

@test "a canary through every door is in no record, copy or command line" {
	mkdir copies
	API_TOKEN=canary-passed PLAIN=canary-plain ok xwitness start --env API_TOKEN --env PLAIN --env DB_PASSWORD=canary-given -- "${ECHO[@]}"
	same "$(xwitness exec sh -c 'echo $API_TOKEN $PLAIN $DB_PASSWORD')" 'canary-passed canary-plain canary-given'
	xwitness exec --detach sh -c 'echo "token $API_TOKEN" && printf %.6s "$PLAIN" && echo "${PLAIN#??????} printed"'
	ok xwitness wait --log printed
	ok xwitness type --secret --enter --settle < <(printf 'canary typed')
	ok xwitness clipboard set < <(printf 'canary pasted')
	same "$(xwitness clipboard get)" 'canary pasted'
	ok xwitness mcp --session default <<<'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "type", "arguments": {"text": "canary modelled\n", "secret": true}}}'
	ok xwitness put - given <<<'canary in a file'
	same "$(xwitness get given)" 'canary in a file'
	ok xwitness wait --file lines --text modelled
	holds "$output" canary

	# The caller is told what the screen, the titles and the files showed.
	fails 1 timeout xwitness wait --text absent --timeout 0
	holds "$(field .seen)" canary
	fails 1 timeout xwitness wait --file given --text absent --timeout 0
	says 'canary in a file'
	fails 1 no-window xwitness key a --title absent --timeout 0
	says 'canary modelled'
	ok xwitness screenshot
	is .window_title 'canary modelled'

	same "$(ps -ww -o args= -p "$(family "$(recorded .supervisor_pid)" | paste -sd ,)" | grep -c canary)" 0
	ok xwitness stop
	ok xwitness verify
	ok xwitness report --output copies/page.html
	ok xwitness report --animation copies/film.png
	ok xwitness export copies/bag
	ok xwitness export --no-pixels copies/plain-bag
	ok xwitness curate screenshot copies/catalog --purpose a --basis b --alt c
	xwitness replay --print >copies/script
	same "$(leaks "$XWITNESS_ROOT" copies)" ''
	holds "$(xwitness log)" 'token *************'
}

@test "a script that fails keeps its secret out of the record and of a suite's results" {
	printf 'canary typed\n' >secret
	{
		echo "start -- xterm -fa DejaVuSansMono -e sh -c '${ECHO[-1]}'"
		printf '%s\n' 'type --secret --file secret --settle' 'expect text absent --timeout 0'
	} >script
	run -1 --separate-stderr xwitness suite script
	holds "$(cat xwitness-results/junit.xml)" 'line 3: after 0 s'
	same "$(leaks "$XWITNESS_ROOT" xwitness-results)" ''
}

@test "a replay takes a variable that was passed by name from its own environment" {
	WORD=first ok xwitness start --env WORD --ro "$FIXTURES" -- sh -c "echo \$WORD >word; exec $TARGET"
	ok xwitness stop
	fails 100 usage xwitness replay default --session again
	says 'WORD, which is not set'
	WORD=second ok xwitness replay default --session again
	same "$(cat "$XWITNESS_ROOT/again/runtime/word")" second
}

@test "titles are kept where pictures are, and are left out where those are" {
	start_target main,0,0,300,200,canary
	ok xwitness key a --screenshot
	fails 1 no-window xwitness key a --title absent --timeout 0
	ok xwitness stop
	same "$(logged '.[0].target.title')" canary
	ok xwitness export --no-pixels bag
	# The program's own arguments hold it, and are the caller's word.
	same "$(grep -rh canary bag | grep -vc ',canary"')" 0
	ok xwitness verify bag
	echo '{"retention": 0}' >profile.json
	ok xwitness start --session brief --profile profile.json -- "$TARGET" main,0,0,300,200,canary
	is .window_title canary
	ok xwitness key --session brief a --screenshot
	same "$(grep -rh --exclude-dir=runtime canary "$XWITNESS_ROOT/brief" | grep -vc ',canary"')" 0
}

@test "what is typed into a password field is a secret through every door" {
	start_form
	ok xwitness mouse click --role 'password text'
	ok xwitness type canary-one
	is .secret true
	ok xwitness key c a n a r y
	ok xwitness act <<<'{"type": "tool_use", "id": "a", "name": "computer", "input": {"action": "type", "text": "canary-two"}}'
	ok xwitness mcp --session default <<<'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "type", "arguments": {"text": "canary-three"}}}'
	fails 1 no-window xwitness type canary-four --title absent --timeout 0
	same "$(logged 'map(select(.phase == "intent").parameters | select(.secret) | .text // .keys)')" '[null,null,null,null,null]'
	ok xwitness stop
	printf '%s\n' "start --a11y --env MY_TOKEN=canary -- $FIXTURES/desktop/target" 'wait --log drawn' 'mouse click --role "password text"' \
		'type canary-five' 'type canary-six --title absent --timeout 0' >script
	run -1 strace -f -s 200 -o calls -e trace=execve xwitness play --session default script
	run -1 grep canary calls
	same "$(leaks "$XWITNESS_ROOT")" ''
}

@test "text for another field is logged, unless it may run on into the password" {
	start_form
	ok xwitness mouse click --name 'Paste here'
	ok xwitness type ordinary
	ok xwitness key ctrl+a
	ok xwitness type $'name\tcanary'
	same "$(logged 'map(select(.phase == "intent").parameters | .text // .keys)[1:]')" '["ordinary",["ctrl+a"],null]'
}

@test "a picture names the windows that could not be searched for passwords, or is refused" {
	start_form
	ok xwitness screenshot --root
	is .unexamined '[]'
	xwitness exec --detach xterm -T opaque -geometry 20x4+800+600
	ok xwitness wait --title opaque
	ok xwitness screenshot --root
	is '.unexamined | map(.window_title)' '["opaque"]'
	same "$(jq '.unexamined | length' "$(field .sidecar)")" 1
	ok xwitness stop
	echo '{"a11y": true, "sensitive": [{"role": "password text"}]}' >profile.json
	start_form --profile profile.json
	xwitness exec --detach xterm -T opaque -geometry 20x4+800+600
	ok xwitness wait --title opaque
	ok xwitness screenshot --title Fixture
	fails 1 no-region xwitness screenshot --root
	says 'has no accessibility tree'
}

@test "what the caller asked for has the umask's mode, and sessions stay private" {
	umask 022
	printf '%s\n' "start -- $TARGET" screenshot >script
	ok xwitness play --session default script
	ok xwitness report --output page.html
	ok xwitness report --animation film.png
	run -0 xwitness suite script
	same "$(find page.html film.png xwitness-results ! -perm -044)" ''
	same "$(stat -c %a "$XWITNESS_ROOT" "$SESSION" "$SESSION"/screenshots/*.png | xargs)" '700 700 600'
	umask 077
	ok xwitness report --output page.html
	run -0 xwitness suite script --output private
	same "$(find page.html private -perm /077)" ''
}
