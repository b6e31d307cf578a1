#!/usr/bin/env bats
# Naming controls, waiting for them, and asserting on them.

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/matrix.bash"

START="start --a11y --timeout 60 --put hard.py -- /usr/bin/python3 hard.py"

setup() {
	make_surroundings
	cp "$BATS_TEST_DIRNAME/controls/hard.py" .
}

start_hard() {
	# shellcheck disable=SC2086
	ok xwitness $START
	ok xwitness a11y find --name Delete --timeout 60
}

# pressed NAME...: those buttons and no others have been clicked.
pressed() {
	ok xwitness mouse click --name Replace
	await text "$RUNTIME/received" Replace
	same "$(grep -vx Replace "$RUNTIME/received" | paste -sd ' ')" "$*"
}

@test "a click waits for its control to appear and to be enabled, and says what it waited for in vain" {
	start_hard
	fails 1 no-node xwitness mouse click --name Late --timeout 0
	fails 1 no-node xwitness mouse click --name Reveel --timeout 0
	says 'the nearest name is "Reveal"'
	fails 1 timeout xwitness wait --role menu --name Reveal --timeout 0
	says 'the role of that name is button'
	fails 1 disabled xwitness mouse click --name Send --timeout 0.3
	ok xwitness mouse click --name Reveal
	ok xwitness mouse click --name Late
	ok xwitness mouse click --name Enable
	ok xwitness mouse click --name Send
	pressed Reveal Late Enable Send
}

@test "a control that is covered, or keeps moving, is not clicked" {
	start_hard
	fails 1 occluded xwitness mouse click --name Under --timeout 0.3
	says '"Over" would get the click'
	ok xwitness mouse click --name Wander
	fails 1 timeout xwitness mouse click --name Wanderer --timeout 0.3
	says 'had not stopped moving'
	pressed Wander
}

@test "a control is scrolled into view with the wheel, and a password there is still blanked" {
	start_hard
	ok xwitness mouse click --name Row2
	ok xwitness mouse click --name Row5
	ok xwitness mouse move --role 'password text'
	ok xwitness screenshot
	is '.redactions | length' 1
	ok xwitness mouse click --name Row0
	pressed Row2 Row5 Row0
	same "$(logged 'map(select(.action == "mouse-scroll").parameters.direction // empty) | unique')" '["down","up"]'
}

@test "of 2,000 rows only those in view are listed, and a far one can still be chosen" {
	start_hard
	ok xwitness a11y tree --name Records
	is '.nodes | length | . > 5 and . < 50' true
	ok xwitness choose --name Records --timeout 60 'Record 300'
	is '.node | [.name, (.states | index("selected") != null)]' '["Record 300",true]'
}

@test "several matches are listed with what tells them apart, and each of those works" {
	start_hard
	fails 1 ambiguous-node xwitness mouse click --name Go
	is '.candidates | map(.told_apart_by)' '["--within \"panel:Left\"","--within \"panel:Right\""]'
	ok xwitness mouse click --name Go --within :Right
	ok xwitness mouse click --name Go --nth 1
	ok xwitness mouse click --name-matches '^R.w1$'
	ok xwitness wait --name Go --count 2
	ok xwitness mouse click --name Ask
	ok xwitness wait --role dialog
	ok xwitness mouse click --name Delete
	pressed right/Go left/Go Row1 Ask dialog/Delete
	fails 100 usage xwitness a11y find --name-matches '('
	fails 100 usage xwitness a11y find --within Left
	fails 100 usage xwitness wait --name Go --state happy
}

@test "an id names its control until that is replaced, and a replay goes by what it was" {
	start_hard
	local slot go
	slot=$(xwitness a11y find --name Slot | pick .id)
	go=$(xwitness a11y find --name Go --nth 2 | pick .id)
	ok xwitness mouse click --node "$slot"
	ok xwitness mouse click --node "$go"
	ok xwitness wait --name Town --value Oslo
	pressed Slot right/Go
	ok xwitness wait --node "$slot" --gone
	fails 1 no-node xwitness mouse click --node "$slot" --timeout 0
	says 'has gone or been replaced'
	ok xwitness stop
	run -0 xwitness replay --print
	holds "$output" '--name Go --nth 2'
	holds "$output" '--name Town --value Oslo'
	run -0 xwitness replay --session again --put hard.py "$SESSION"
	same "$(head -n 2 "$XWITNESS_ROOT/again/runtime/received" | paste -sd ' ')" 'Slot right/Go'
}

@test "fill goes by the label beside a field, and fails if the field then holds something else" {
	start_hard
	ok xwitness fill --name Town Bergen
	is .node.value Bergen
	ok xwitness fill --name Town ''
	is .node.value ''
	fails 1 timeout xwitness fill --name Code --timeout 1 a
	is '[.expected, .got]' '["a","A"]'
	fails 1 sensitive xwitness wait --role 'password text' --value hunter2
	fails 1 unsupported xwitness fill --role button --name Delete x
}

@test "a value is in no record unless it failed an assertion, and then not in a bag without pixels" {
	start_hard
	ok xwitness mouse click --name Town
	ok xwitness wait --name Town
	is .node.value Oslo
	run -1 grep -r Oslo --exclude=hard.py "$SESSION"
	fails 1 timeout xwitness wait --name Town --value Rome --timeout 0
	says 'expected "Rome", got "Oslo"'
	grep -q Oslo "$LOG"
	ok xwitness stop
	ok xwitness export --no-pixels bag
	run -1 grep -r Oslo bag
}

@test "expect tree is written by --update, is read with CRLF and a mark, and fails with the line that differs" {
	printf '%s\n' "$START" 'expect tree right.txt --role panel --name Right' 'expect tree all.txt' >script
	fails 100 bad-file xwitness play script
	ok xwitness play --session default --update script
	same "$(cat right.txt)" $'panel "Right"\n  button "Go"\n  label "Right"'
	grep -qx ' *text "Town:" \[editable\] = "Oslo"' all.txt
	run -1 grep hunter2 all.txt
	sed -i '1s/^/\xef\xbb\xbf/; s/$/ \r\n/' right.txt
	sed -i s/Oslo/Rome/ all.txt
	run -1 --separate-stderr xwitness play script
	is '[.line, (.expected, .got | sub("^ *"; ""))]' '[3,"text \"Town:\" [editable] = \"Rome\"","text \"Town:\" [editable] = \"Oslo\""]'
	printf '%s\n' "$START" 'expect node --gone' >script
	fails 100 bad-script xwitness play script
}

@test "a program without a tree is told so, and its words are clicked through OCR" {
	ok start_form tk --a11y
	fails 1 no-node xwitness mouse click --name Save --timeout 0
	says 'no program has joined'
	ok xwitness mouse click --text Save
	await text "$RUNTIME/received" save
}

@test "a model lists controls within a budget, asks what has changed, and acts by name or id" {
	source "$BATS_TEST_DIRNAME/../programs/mcp.bash"
	start_hard
	serve --session default
	use accessibility '{"tokens": 100}'
	is '.result.content[0].text | length < 450 and test("and [0-9]+ more")' true
	use accessibility '{"changes": true, "tokens": 20000}'
	local town
	town=$(field '.result.content[0].text | capture("(?<id>[0-9a-f]+) text \"Town:\" = \"Oslo\"").id')
	[[ $output != *hunter2* && $output != *'frame \"Hard'* ]]
	use accessibility '{"changes": true}'
	is '.result.content[0].text' 'No control has changed.'
	use fill "{\"node\": \"$town\", \"text\": \"--Bergen\"}"
	use mouse '{"name": "Go", "within": ":Left"}'
	use mouse '{"name": "Replace"}'
	use wait_for_control '{"name": "Town", "value": "--Bergen"}'
	use accessibility '{"changes": true}'
	is '.result.content[0].text | [test("= \"--Bergen\""), test("has gone"), test("Delete")]' '[true,true,false]'
	use choose '{"name": "Records", "option": "Record 3"}'
	refused mouse '{"name": "Go"}' '"node"'
	refused wait_for_control '{"gone": true}' 'name a control'
	refused menu '{"items": ["File", 1]}' '"items"'
	same "$(paste -sd ' ' "$RUNTIME/received")" 'left/Go Replace'
}

@test "a GTK 4 program's menu button opens its menu, and a button goes by its label" {
	cp "$BATS_TEST_DIRNAME/controls/modern.py" .
	ok xwitness start --a11y --timeout 60 --put modern.py -- /usr/bin/python3 modern.py
	ok xwitness fill --role field --timeout 60 typed
	ok xwitness mouse click --role button --name 7
	ok xwitness menu Menu Second
	await text "$RUNTIME/received" Second
	same "$(paste -sd ' ' "$RUNTIME/received")" '7 Second'
}

@test "a closed combo box of Qt's lists no items" {
	ok start_form qt5 --a11y
	run -0 xwitness a11y tree --outline --name Colour --timeout 60
	same "$output" 'combo box "Colour" = "Red"'
}

# start_sample FILE: a program in controls/.
start_sample() {
	ok xwitness start --a11y --timeout 60 --put "$BATS_TEST_DIRNAME/controls/$1" -- /usr/bin/python3 "$1"
}

@test "choose reaches the far end of a long list, and one of two like rows of tabs" {
	start_sample choices.py
	ok xwitness choose --name Year 1999 --timeout 60
	ok xwitness choose --name Year 1900 --timeout 60
	ok xwitness choose --role 'page tab list' --nth 2 Second
	ok xwitness fill --name Search new
	ok xwitness wait --role 'combo box' --name Search --value new
	same "$(paste -sd ' ' "$RUNTIME/received")" '1999 1900 lower 1'
}

@test "choose picks a tab of Qt's, whose row is named after the current one" {
	start_sample tabs.py
	ok xwitness choose --role 'page tab list' First --timeout 60
	ok xwitness choose --role 'page tab list' Second
	ok xwitness wait --role 'page tab' --name First --not-state selected
	await text "$RUNTIME/received" 'tab 1'
	ok xwitness stop
	run -0 xwitness replay default
}

@test "of two like controls, the one in a dialog that blocks only its own window is meant" {
	start_sample tabs.py
	ok xwitness mouse click --role 'page tab' --name Second --timeout 60
	ok xwitness mouse click --name Save
	ok xwitness wait --name 'Sure?'
	ok xwitness wait --name Save
	ok xwitness mouse click --name Save
	await text "$RUNTIME/received" saved
}

@test "a click that would only close an open list is refused" {
	start_sample choices.py
	ok xwitness wait --name Size --timeout 60
	fails 1 no-node xwitness choose --name Size Medium --timeout 3
	says 'there are only "Small", "Large"'
	fails 1 occluded xwitness mouse click --name Save --timeout 0.5
	says 'would only close it'
	ok xwitness key --window-kind popup Escape
	ok xwitness mouse click --name Save
	await text "$RUNTIME/received" Save
}

@test "a page of Qt's is scrolled without changing the controls that pass under the pointer" {
	start_sample page.py
	ok xwitness fill --name 'Width 20' 7 --timeout 60
	ok xwitness check --name Bare
	await text "$RUNTIME/received" bare
	same "$(paste -sd ';' "$RUNTIME/received")" '20 is 7;bare True'
}
