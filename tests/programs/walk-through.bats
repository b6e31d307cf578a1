#!/usr/bin/env bats
# doc/walk-through.md, with its own commands. The test plays the person at the VNC viewer, on the
# display of a second session.

source "$BATS_TEST_DIRNAME/helpers.bash"

# block LANGUAGE N: the page's Nth block of code in that language.
block() {
	awk -v opening="\`\`\`$1" -v wanted="$2" '
		/^```/ { inside = $0 == opening && ++seen == wanted; next }
		inside' "$TEST_STAGE/walk-through.md"
}

# view PASSWORD ADDRESS
view() {
	xwitness start --session viewer --screen 1400x1100 -- "$TARGET" main,1380,1080,10,10,idle >/dev/null
	VNC_PASSWORD=$1 nsenter --target "$(SESSION=$XWITNESS_ROOT/viewer recorded .namespace_pid)" --user --mount \
		--preserve-credentials env DISPLAY=:0 XAUTHORITY=/tmp/xwitness/Xauthority xtigervncviewer -geometry +0+0 \
		-MenuKey= -AutoSelect=0 -NoJPEG -PointerEventInterval=0 -ReconnectOnError=0 -AlertOnFatalError=0 "$2" &>viewer.log 3>&- &
	VIEWER=$!
	person wait
}

person() {
	xwitness "$1" --session viewer --title TigerVNC "${@:2}" >/dev/null
}

# middle LOCATOR...: the point of that control, in the session called layout.
middle() {
	xwitness a11y find --session layout "$@" | jq -r '.extents | "\(.x + .width / 2 | floor) \(.y + .height / 2 | floor)"'
}

# A recording shuts xwitness out, so the menu's places are taken from another mousepad.
find_menu() {
	ok xwitness start --session layout --a11y -- mousepad
	ok xwitness mouse click --session layout --role menu --name File
	ok xwitness wait --session layout --name Save
	read -ra FILE < <(middle --role menu --name File)
	read -ra SAVE < <(middle --name Save)
	ok xwitness stop --session layout --discard
}

record_by_hand() {
	local recorder password address
	find_menu
	: >progress
	bash -ec "$(block sh 1)" >result 2>progress 3>&- &
	recorder=$!
	await text progress 'to finish'
	read -r password address < <(sed -n 's/.*VNC_PASSWORD=\(.*\) vncviewer /\1 /p' progress)
	view "$password" "$address"
	person wait --stable-for 0.3
	person type --enter 'Call the plumber'
	person mouse click "${FILE[@]}" --settle
	person mouse click "${SAVE[@]}"
	await text "$(echo "$XWITNESS_ROOT"/record-*/runtime/notes.txt)" plumber
	kill "$VIEWER"
	await exit "$recorder"
	wait "$recorder"
}

@test "the walk-through: record, assert, break, read the report, run in CI" {
	record_by_hand
	cd tests
	same "$(cat edit.xw)" "$(block xw 1)"

	run -0 bash -ec "$(block sh 2)"
	is .passed true
	same "$(cat notes.txt)" 'Buy milk'

	run -1 --separate-stderr bash -ec "$(block sh 3)"
	says "$(block text 1)"
	run -1 xwitness suite --output failing broken.xw
	grep -q '<failure' failing/junit.xml

	run -0 bash -ec "$(block sh 4)"
	grep -q '>Line 5<' broken-report.html
	run -0 bash -ec "$(block sh 5)"
	same "$output" 'Buy milk'

	run -0 bash -ec "$(block sh 6)"
	run -0 bash -ec "$(block sh 7)"
	same "$(grep -c '<testcase\|<failure' results/junit.xml)" 1
	[ -s results/index.html ]
	ok xwitness verify results/*/bag
	same "$(block sh 8)" ''
}
