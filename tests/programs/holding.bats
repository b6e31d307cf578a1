#!/usr/bin/env bats
# The state of the keyboard and the pointer: layouts, what is held, and the pace of clicks.

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "text and chords are exact in any layout" {
	start_target
	local layout text='azqwy AZ09 @#{}[]<>|\^`~"É éü ß яЖ €'
	for layout in de fr ru us,ru; do
		xwitness with setxkbmap -layout $layout -option grp:alt_shift_toggle
		[ $layout != us,ru ] || ok xwitness key alt+shift
		ok xwitness type --enter "$text"
	done
	same "$(uniq -c "$RUNTIME/text" | sed 's/^ *//')" "4 $text"
	xwitness with setxkbmap -layout ru
	ok xwitness key ctrl+a
	same "$(received 'press ctrl')" 'target press ctrl+a'
}

@test "status shows what is held on purpose, and each key comes up by itself" {
	start_target
	ok xwitness key --down shift A ctrl
	ok xwitness mouse move 5 5
	ok xwitness mouse down 3
	ok xwitness status
	is '.held | map(.key // .button)' '["Shift_L","A","Control_L",3]'
	ok xwitness key --up A ctrl
	ok xwitness key b
	ok xwitness status
	is '.held | map(.key // .button)' '["Shift_L",3]'
	ok xwitness release
	is .held '[]'
	ok xwitness key --down B
	ok xwitness key --up b
	ok xwitness key c
	same "$(received 'press .*[bBcC]$| up ')" 'target press shift+B;target up 3 5,5;target press shift+B;target press c'
	ok xwitness key --down w Right
	ok xwitness type aw
	is '.held | map(.key)' '["Right"]'
	holds "$(cat "$RUNTIME/text")" waw
	ok xwitness stop
	start_target
	ok xwitness status
	is .held '[]'
}

@test "what a killed sender held is released at once, and what was held on purpose stays" {
	start_target
	ok xwitness key --down shift
	xwitness mouse drag 1 1 101 101 --steps 2 --duration-ms 600000 >result 2>/dev/null 3>&- &
	await text "$RUNTIME/events" 'move 51,51'
	kill -KILL "$(pgrep -x -P $! xinput-send)"
	await exit $!
	await text "$RUNTIME/events" 'up 1 51,51'
	same "$(logged 'last | [.action, .result.held[].key]')" '["release","Shift_L"]'
	same "$(grep -c release "$RUNTIME/events")" 0
}

@test "a key that nobody recorded is released before the next input" {
	start_target
	ok xwitness key a
	xwitness with xdotool keydown ctrl
	ok xwitness key b
	same "$(received 'press .*b$')" 'target press b'
}

@test "two clicks on one spot stay two; --count 2 is the double click" {
	start_target
	ok xwitness mouse click 50 50
	ok xwitness mouse click 52 51
	ok xwitness mouse click 150 50 --count 2
	same "$(received down | tr ';' '\n' | wc -l)" 4
	same "$(jq -sc '[.[1] - .[0] > 500, .[3] - .[2] < 200]' "$RUNTIME/clicks")" '[true,true]'
}

@test "on a whole screen the focus follows clicks, and text is confirmed" {
	start_target main,0,0,200,200,left main,300,0,200,200,right
	ok xwitness mouse click --root 10 10
	ok xwitness mouse move --root 310 10
	ok xwitness type --root "$(characters 19968 200)"
	is .delivery confirmed
	ok xwitness mouse click --root 310 10
	ok xwitness key --root b
	same "$(grep -c 'left press .*U4E' "$RUNTIME/events") $(grep 'right press' "$RUNTIME/events")" '200 right press b'
}

@test "under --wm a click is not overtaken by the keys that follow it" {
	ok xwitness start --wm -- "$TARGET" main,0,0,200,200,one main,300,0,200,200,two
	ok xwitness wait --title one
	ok xwitness wait --title two
	ok xwitness mouse click 7 8 --title one --count 2
	ok xwitness key a --title one
	ok xwitness mouse drag 10 10 50 50 --steps 2 --duration-ms 0 --title two
	ok xwitness key b --title two
	same "$(grep -E 'down|up|press' "$RUNTIME/events" | paste -sd ';')" \
		'one down 1 7,8;one up 1 7,8;one down 1 7,8;one up 1 7,8;one press a;two down 1 10,10;two up 1 50,50;two press b'
	kill -KILL "$(member "$(recorded .supervisor_pid)" openbox)"
	ok xwitness wait --exit
	is .failure.message 'the window manager died'
}
