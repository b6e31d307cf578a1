#!/usr/bin/env bats
# Scripts that are recorded through a real VNC client. The test plays the person, on the display of a
# second session, where TigerVNC runs.

source "$BATS_TEST_DIRNAME/helpers.bash"

# record SCRIPT START-ARGUMENT...: returns once it is waiting for a viewer.
record() {
	: >progress
	xwitness record --session default --output "$1" --screen 1100x860 "${@:2}" >result 2>progress 3>&- &
	RECORDER=$!
	await text progress 'to finish'
	read -r PASSWORD ADDRESS < <(sed -n 's/.*VNC_PASSWORD=\(.*\) vncviewer /\1 /p' progress)
}

# view [PASSWORD]
view() {
	[ -e "$XWITNESS_ROOT/viewer" ] || xwitness start --session viewer --screen 1200x900 -- "$TARGET" main,1150,880,10,10,idle >/dev/null
	VNC_PASSWORD=${1:-$PASSWORD} nsenter --target "$(SESSION=$XWITNESS_ROOT/viewer recorded .namespace_pid)" --user --mount \
		--preserve-credentials env DISPLAY=:0 XAUTHORITY=/tmp/xwitness/Xauthority xtigervncviewer -geometry +0+0 \
		-MenuKey= -AutoSelect=0 -NoJPEG -PointerEventInterval=0 -ReconnectOnError=0 -AlertOnFatalError=0 "$ADDRESS" &>viewer.log 3>&- &
	VIEWER=$!
	[ $# = 1 ] || person wait
}

person() {
	xwitness "$1" --session viewer --title TigerVNC "${@:2}" >/dev/null
}

# seen FILTER: the middle of the last control that fits, as the person sees it. The takeover shuts
# xwitness out, so this asks the session's bus itself, after each change of the screen.
seen() {
	local place sandbox=(sandbox)
	[ "$(id -u)" != 0 ] || sandbox+=(--user 65534:65534)
	for _ in $(seq 30); do
		person wait --stable-for 0.3
		place=$(on_display env PATH=/tmp/xwitness/programs "${sandbox[@]}" --env AT_SPI_BUS_ADDRESS=unix:path=/session/bus \
			--ro /tmp/xwitness/bus/socket /session/bus --ro /tmp/xwitness/programs/xa11y /session/xa11y /session/xa11y tree |
			jq -r "[.nodes[] | select($1) | .extents] | last // empty | \"\(.x + .width / 2 | floor) \(.y + .height / 2 | floor)\"")
		[ -z "$place" ] || break
	done
	echo "$place"
}

# at ACTION FILTER
at() {
	local x y
	read -r x y < <(seen "$2")
	person mouse "$1" "$x" "$y"
}

finished() {
	await exit "$RECORDER"
	wait "$RECORDER"
	output=$(cat result)
}

# moved SCRIPT: the same, with the window elsewhere.
moved() {
	sed '1a window move 90 70' "$1" >"moved-$1"
}

@test "a task in mousepad becomes a script that passes 10 times, also with the window moved" {
	record edit.xw -- mousepad
	view
	at click '.role == "text"'
	person type 'Héllo, wordl'
	person key BackSpace BackSpace
	person type --enter "ld's \"end\""
	at click '.role == "menu" and .name == "Document"'
	at click '.name == "Word Wrap"'
	at click '.role == "menu" and .name == "File"'
	at click '.name == "Save As..."'
	seen '.name == "Cancel"' >/dev/null
	person key ctrl+a
	person type note.txt
	at click '.role == "push button" and .name == "Save"'
	await text "$RUNTIME/note.txt" end
	at move '.role == "text" and .extents.height > 100'
	person key F9
	await text progress 'expect node'
	kill "$VIEWER"
	finished
	is '[.pictures, .secrets]' '[0,0]'
	same "$(grep -v '^wait --stable\|^mouse click [0-9]' edit.xw)" "$(
		cat <<-'END'
			start --a11y --screen 1100x860 -- mousepad
			type $'Héllo, world\'s "end"'
			key Return
			menu Document 'Word Wrap'
			menu File 'Save As...'
			wait --window-kind dialog --title '^Save As$'
			key --window-kind dialog --title '^Save As$' ctrl+a
			fill --role text --name Name: note.txt
			mouse click --role button --name Save
			wait --gone --window-kind dialog --title '^Save As$'
			expect node --role text --value $'Héllo, world\'s "end"\n'
		END
	)"
	same "$(logged 'map(.action) | unique')" '["handback","release","takeover"]'
	moved edit.xw
	local n
	for n in 1 2 3 4 5; do
		for script in edit.xw moved-edit.xw; do
			ok xwitness play --session default "$script"
			same "$n $(cat "$RUNTIME/note.txt")" "$n Héllo, world's \"end\""
		done
	done
}

@test "without a tree, the script has points and pictures, and the program gets the same input" {
	mkdir scripts
	record scripts/plain.xw --wm -- "$TARGET" main,40,50,300,200,target
	view wrong
	await exit "$VIEWER"
	view
	local x y
	read -r x y < <(recorded '.window.window_geometry | "\(.x) \(.y)"')
	person mouse click $((x + 200)) $((y + 150)) --count 2
	# The manager holds the pointer back at a click, and a key could overtake it.
	person wait --stable-for 0.3
	person key F1 ctrl+shift+k
	person wait --stable-for 0.3
	person mouse click $((x + 24)) $((y + 34)) --button 3
	person mouse drag $((x + 100)) $((y + 100)) $((x + 150)) $((y + 120))
	person mouse scroll $((x + 60)) $((y + 70)) down 3
	person key F9 shift+F9
	person type --enter Tr0ub4dor
	person mouse drag $((x + 100)) $((y - 8)) $((x + 140)) $((y + 22))
	person type -- -x
	person key F8
	finished
	is .secrets 1
	grep -q '^mouse click --image plain-pictures/[0-9].png --button 3$' scripts/plain.xw
	grep -q '^expect image plain-pictures/' scripts/plain.xw
	grep -q '^window move ' scripts/plain.xw
	same "$(tail -n 1 scripts/plain.xw)" 'expect exit 7'
	run -1 grep -rl 4dor scripts progress result "$SESSION" --exclude-dir=runtime
	grep ' down \| press [^SC]' "$RUNTIME/events" >by-hand
	run -1 grep F9 by-hand
	echo -n Tr0ub4dor >word
	cd scripts
	moved plain.xw
	ok xwitness play --session default --secret ../word moved-plain.xw
	same "$(grep ' down \| press [^SC]' "$RUNTIME/events")" "$(cat ../by-hand)"
}

@test "what is typed into a password field is a secret, and Ctrl-C ends the recording" {
	record login.xw -- "$FIXTURES/desktop/target"
	view
	at click '.role == "password text"'
	person type Tr0ub4dorr
	person key BackSpace Tab Left
	await text progress 'key Tab'
	kill -TERM "$RECORDER"
	finished
	same "$(sed -n 2,3p login.xw | cut -d ' ' -f 1-5 | paste -sd ';')" "mouse click --role 'password text';type --secret"
	run -1 grep -rl 4dor login.xw progress result "$SESSION" --exclude-dir=runtime
	same "$(recorded .status)" stopped
	echo -n Tr0ub4dor >word
	ok xwitness play --session default --secret word login.xw
}

@test "record refuses what it cannot do, and loses no file" {
	echo mine >mine.xw
	fails 100 bad-file xwitness record --output mine.xw -- "$TARGET"
	fails 100 bad-file xwitness record --output none/new.xw -- "$TARGET"
	fails 100 usage xwitness record -- "$TARGET"
	fails 100 usage xwitness record --output new.xw --hot-key nokey -- "$TARGET"
	fails 1 program-exited xwitness record --output new.xw -- false
	echo '{"sensitive": [{"x": 0, "y": 0, "width": 9, "height": 9}]}' >profile.json
	fails 1 sensitive xwitness record --output new.xw --profile profile.json -- "$TARGET"
	same "$(cat ./*.xw) $(xwitness list | jq '[.sessions[] | select(.status == "running")] | length')" 'mine 0'
}
