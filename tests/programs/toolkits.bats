#!/usr/bin/env bats
# The programs that people drive, each judged by what it received.

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "xterm: 1,000 different characters arrive exactly, though it is stopped at first" {
	characters 19968 1000 >sent
	ok xwitness start -- xterm -e sh -c 'stty -icanon; echo raw >ready; head -c 3000 >got; read x'
	ok xwitness wait --file ready
	local xterm
	xterm=$(member "$(recorded .supervisor_pid)" xterm)
	kill -STOP "$xterm"
	# Its late answer to this one must not count for the next.
	fails 1 timeout xwitness type --timeout 1 é
	xwitness type --file sent >result 3>&- &
	await text "$LOG" '"1.4"'
	kill -CONT "$xterm"
	wait $!
	ok xwitness wait --file got
	cmp sent "$RUNTIME/got"
}

@test "xterm: keys that also carry Prior and Next, as in Neo, still type" {
	ok xwitness start -- xterm -e sh -c 'read x; echo "$x" >got; read x'
	xwitness with setxkbmap de -variant neo
	ok xwitness type --enter aQWXb
	ok xwitness wait --file got
	same "$(cat "$RUNTIME/got")" aQWXb
}

@test "mousepad: File > Save As, with and without a window manager" {
	run -0 "$TEST_STAGE/examples/save-as"
	same "$output" 'Déjà vu: <a> (b) 你好'
	run -0 "$TEST_STAGE/examples/save-as" --wm
	same "$output" 'Déjà vu: <a> (b) 你好'
	ok xwitness verify --session save-as
}

@test "mousepad: 1,000 different characters arrive exactly, and its cursor does not disturb a wait" {
	characters 19968 1000 >sent
	touch notes
	ok xwitness start --wm --put notes -- mousepad notes
	ok xwitness wait --title notes
	ok xwitness type --file sent
	is .delivery confirmed
	ok xwitness key ctrl+s
	ok xwitness wait --file notes --text "$(characters 20967 1)"
	cmp sent "$RUNTIME/notes"
	ok xwitness wait --stable-for 1.3 --timeout 6
}

@test "Chromium: a form, a select box, and drag and drop, on a forwarded port" {
	needs_browser chromium
	characters 19968 1000 >sent
	swatch text.png '#ffd0d0' 150x40
	swatch choice.png '#d0ffd0' 120x40
	swatch thing.png '#d0d0ff' 200x60
	swatch send.png '#a0ffff' 150x40
	listen "EXEC:$FIXTURES/serve-page"
	ok xwitness start --profile chromium --forward "$PORT" -- chromium "http://localhost:$PORT/"
	ok xwitness wait --title '^loaded'
	ok xwitness mouse click --image text.png --settle
	ok xwitness type --file sent --settle --settle-timeout 60
	ok xwitness mouse click --image choice.png --settle
	ok xwitness key Down Down Return --settle
	ok xwitness wait --image thing.png
	ok xwitness mouse drag "$(field .x)" "$(field .y)" $(($(field .x) + 380)) "$(field .y)" --settle
	ok xwitness mouse click --image send.png
	await text posted ''
	same "$(cat posted)" "$(cat sent)"$'\nthree\nthe thing'
}

@test "DOSBox: the first command arrives whole, at the profile's pace" {
	ok xwitness start --profile dosbox
	ok xwitness type --enter 'echo Hello, (Woorld)_? > a.txt'
	is .delivery sent
	ok xwitness wait --file A.TXT
	same "$(cat "$RUNTIME/A.TXT")" $'Hello, (Woorld)_?\r'
	fails 1 untypeable xwitness type aéb
	xwitness with setxkbmap de
	fails 1 untypeable xwitness type a:b
}

@test "Qt: FeatherPad saves 300 different characters" {
	characters 19968 300 >sent
	echo first >notes
	ok xwitness start --put notes -- featherpad notes
	ok xwitness wait --title notes --stable-for 0.2
	ok xwitness key ctrl+a
	ok xwitness type --file sent --enter
	is .delivery confirmed
	ok xwitness key ctrl+s
	ok xwitness wait --file notes --text "$(characters 20267 1)"
	same "$(cat "$RUNTIME/notes")" "$(cat sent)"
}

@test "Tk: tkcon runs a command with characters from outside the layout" {
	ok xwitness start -- tkcon
	ok xwitness wait --stable-for 0.3
	ok xwitness type --enter 'exec echo É<ß>你好 > got'
	ok xwitness wait --file got
	same "$(cat "$RUNTIME/got")" 'É<ß>你好'
}
