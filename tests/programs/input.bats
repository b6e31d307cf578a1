#!/usr/bin/env bats
# Keys, text and the pointer, judged by the events that the target received.

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "every printable ASCII character arrives, as real events" {
	start_target
	jq -nj '[range(32; 127)] | implode' >sent
	ok xwitness type -- "$(cat sent)"
	is '[.window_kind, .window_title, .delivery]' '["main","target","confirmed"]'
	cmp sent "$RUNTIME/text"
	same "$(received forged)" ''
}

@test "text outside the layout arrives exactly, in any locale" {
	start_target
	jq -nr '"Éé ß € ǅ Ωω 😀 \u00a0 e\u0301 " + ([range(1024; 1324)] | implode)' >sent
	LC_ALL=C ok xwitness type --file sent
	cmp sent "$RUNTIME/text"
}

@test "a text of many batches arrives exactly" {
	start_target
	seq -f 'Line É %g' 3000 >sent
	ok xwitness type --file - <sent
	cmp sent "$RUNTIME/text"
}

@test "files as editors save them type like a clean one" {
	start_target
	local file
	printf '\xef\xbb\xbfa\r\nÉ\r\n' >windows
	printf 'a\rÉ\r' >old-mac
	printf 'a\r\nÉ\r\n' | iconv -t UTF-16 >utf-16
	for file in windows old-mac utf-16; do
		ok xwitness type --file $file
	done
	same "$(cat "$RUNTIME/text")" $'a\nÉ\na\nÉ\na\nÉ'
}

@test "text is exact under Caps Lock and a held modifier, which both remain" {
	start_target
	ok xwitness key CapsLock
	ok xwitness key --down ctrl
	ok xwitness type 'aB'
	ok xwitness key c
	same "$(received 'press .*[aAbBcC]$')" 'target press a;target press shift+B;target press ctrl+c'
	holds "$(on_display xset q)" 'Caps Lock:   on'
}

@test "a target that cannot confirm gets 'sent', and too many new characters are refused" {
	start_target --mute
	ok xwitness type 'É'
	is .delivery sent
	fails 1 untypeable xwitness type "x$(jq -nr '[range(19968; 20268)] | implode')"
	ok xwitness type '你.'
	await text "$RUNTIME/text" .
	same "$(cat "$RUNTIME/text")" 'É你.'
}

@test "keys are named as people write them" {
	start_target
	ok xwitness key Enter esc PAGEDOWN ArrowDown f5 ctrl+/ ctrl+- Ctrl-A cmd+a ctrl++ A shift+Tab Eacute
	same "$(received 'press' | tr ';' '\n' | grep -v '_L$' | cut -d ' ' -f 3 | paste -sd ' ')" \
		'Return Escape Next Down F5 ctrl+slash ctrl+minus ctrl+a super+a ctrl+shift+plus shift+A shift+ISO_Left_Tab Eacute'
}

@test "keys are named as browsers and models write them" {
	start_target
	ok xwitness key KeyQ Digit1 'Page Down' NumpadEnter Backquote 'ControlOrMeta + a' 'ctrl+ '
	same "$(received 'press' | tr ';' '\n' | grep -v '_L$' | cut -d ' ' -f 3 | paste -sd ' ')" \
		'q 1 Next KP_Enter grave ctrl+a ctrl+space'
}

@test "a chord is released in reverse, and --down holds until --up" {
	start_target
	ok xwitness key ctrl+s
	ok xwitness key --down shift
	ok xwitness key B b
	ok xwitness key --up shift
	same "$(received | sed 's/target //g')" \
		'press Control_L;press ctrl+s;release ctrl+s;release ctrl+Control_L;press Shift_L;press shift+B;release shift+B;press shift+B;release shift+B;release shift+Shift_L'
}

@test "a held key does not repeat" {
	start_target
	ok xwitness key --down a
	ok xwitness wait --seconds 0.9
	ok xwitness key --up a
	same "$(received)" 'target press a;target release a'
}

@test "bad keys and text get one line, and nothing is sent or logged" {
	start_target
	fails 100 bad-key xwitness key a nosuchkey
	says '"nosuchkey"'
	fails 100 bad-key xwitness key Retrun
	says 'did you mean Return?'
	fails 100 bad-key xwitness key ctrl+
	fails 100 bad-key xwitness key ''
	fails 100 bad-text xwitness type $'ab\xffc'
	says 'not valid UTF-8 at byte 3'
	fails 100 bad-text xwitness type $'ab\e'
	printf 'a\0b' >nul
	fails 100 bad-text xwitness type --file nul
	head -c 1048577 /dev/zero | tr '\0' a >large
	fails 100 bad-text xwitness type --file large
	fails 100 too-large xwitness type --file /dev/zero
	fails 100 bad-file xwitness type --file missing
	fails 100 usage xwitness type two words
	fails 100 usage xwitness key --down --up a
	same "$(logged length)" 0
	same "$(received)" ''
}

@test "the focus is set, wherever the pointer is" {
	start_target main,0,0,200,200,left main,300,0,200,200,right
	ok xwitness mouse move 5 5 --title right
	ok xwitness key --title left a
	ok xwitness key --title right b
	same "$(received press)" 'left press a;right press b'
}

@test "move, click, down, up and scroll arrive at client coordinates" {
	start_target
	ok xwitness mouse move 0 0
	ok xwitness mouse move 0 0
	ok xwitness mouse click 299 199
	is .pointer '{"x":299,"y":199}'
	ok xwitness mouse click 10 20 --button 3 --count 2
	ok xwitness mouse down 2
	ok xwitness mouse move 11 21
	ok xwitness mouse up 2
	ok xwitness mouse scroll 5 6 down 2
	ok xwitness mouse scroll 5 6 left 1
	same "$(received ' (down|up) ' | sed 's/target //g')" \
		'down 1 299,199;up 1 299,199;down 3 10,20;up 3 10,20;down 3 10,20;up 3 10,20;down 2 10,20;up 2 11,21;down 5 5,6;up 5 5,6;down 5 5,6;up 5 5,6;down 6 5,6;up 6 5,6'
	holds "$(received move)" 'target move 0,0'
}

@test "a drag passes through its steps with the button down" {
	start_target
	ok xwitness mouse drag 10 10 50 90 --steps 4 --duration-ms 20 --button 3
	same "$(received | sed 's/target //g')" \
		'move 10,10;down 3 10,10;move 20,30;move 30,50;move 40,70;move 50,90;up 3 50,90'
}

@test "a point outside the window is refused, and nothing is sent" {
	start_target
	fails 100 outside-window xwitness mouse click 300 10
	says '300x200'
	fails 100 outside-window xwitness mouse move -1 10
	fails 100 outside-window xwitness mouse drag 10 10 10 200
	fails 100 outside-window xwitness mouse move 5000 5000 --root
	fails 1 outside-window xwitness mouse down 1
	fails 100 usage xwitness mouse click 1.5 2
	fails 100 usage xwitness mouse click 1 2 --button 0
	fails 100 usage xwitness mouse move 1 2 --count 2
	fails 100 usage xwitness mouse scroll 1 2 sideways 1
	fails 100 usage xwitness mouse clik 1 2
	same "$(received)" ''
}

@test "a point that is covered or off the screen is refused; the target's own menu is no cover" {
	start_target main,-50,0,300,200,under dialog,100,100,50,50,over popup,0,0,50,50,menu
	fails 1 off-screen xwitness mouse click 10 10
	fails 1 occluded xwitness mouse click 170 120
	is .covered_by.window_title over
	ok xwitness mouse click 60 10
	same "$(received down)" 'menu down 1 10,10'
}

@test "if the pointer does not go where it is sent, there is no click" {
	start_target main,0,0,100,100,jail main,300,0,100,100,free
	ok xwitness key --title jail F7
	fails 1 pointer-mismatch xwitness mouse click 10 10 --title free
	is .outcome failed-or-partial
	same "$(received down)" ''
}

@test "input reaches a second screen" {
	ok xwitness start --screen 400x300 --screen 500x400x16 --env DISPLAY=:0.1 -- "$TARGET"
	is '.screens | map([.width, .height, .depth])' '[[400,300,24],[500,400,16]]'
	ok xwitness mouse click 7 8
	is .window_geometry.screen 1
	ok xwitness key a
	same "$(received 'down|press')" 'target down 1 7,8;target press a'
	fails 100 usage xwitness screenshot --root --screen-number 2
}

@test "commands given at once do not interleave" {
	start_target
	local letter jobs=()
	for letter in a b c; do
		xwitness type --delay-ms 2 "$letter$letter$letter$letter$letter$letter$letter$letter" >/dev/null 3>&- &
		jobs+=($!)
	done
	await exit "${jobs[@]}"
	same "$(fold -w 8 "$RUNTIME/text" | sort | paste -sd ' ')" 'aaaaaaaa bbbbbbbb cccccccc'
	ok xwitness verify
}

@test "while the server is grabbed every command times out, and stop still works" {
	start_target
	run xwitness key F4 --timeout 1
	await text "$RUNTIME/events" 'press F4'
	fails 1 timeout xwitness key b --timeout 0.3
	is .outcome refused
	fails 1 timeout xwitness screenshot --timeout 0.3
	fails 1 timeout xwitness windows --timeout 0.3
	fails 1 timeout xwitness wait --timeout 0.3
	ok xwitness stop
	ok xwitness verify
}

@test "if the target closes, the rest goes to no other window" {
	start_target main,0,0,200,200,leaving main,300,0,200,200,bystander
	ok xwitness mouse move 5 5 --title bystander
	xwitness key --title leaving --delay-ms 1000 F9 a b c d e f g h >result 2>/dev/null 3>&- &
	await exit $!
	same "$(jq -r '.error + " " + .outcome' result)" 'no-focus failed-or-partial'
	ok xwitness key --root z
	await text "$RUNTIME/events" 'press z'
	same "$(grep 'bystander press' "$RUNTIME/events")" 'bystander press z'
}

@test "input that runs out of time gives the keyboard back" {
	start_target
	ok xwitness key CapsLock
	fails 1 timeout xwitness type --timeout 2 --delay-ms 60000 ab
	ok xwitness key z
	same "$(cat "$RUNTIME/text")" az
	holds "$(on_display xset q)" 'Caps Lock:   on'
}

@test "--timeout also limits the wait for a turn" {
	start_target
	xwitness type --delay-ms 60000 ab >/dev/null 2>&1 3>&- &
	await text "$RUNTIME/text" a
	fails 1 busy xwitness key z --timeout 0.2
	kill $!
	same "$(received 'press z')" ''
}

@test "a named key arrives as that key under any lock, and the locks remain" {
	start_target
	ok xwitness key KP_1 KP_End Num_Lock KP_1 KP_End Caps_Lock a A é
	same "$(received 'press .*(KP_.*|[aA]|acute)$')" \
		'target press KP_1;target press KP_End;target press KP_1;target press KP_End;target press a;target press shift+A;target press eacute'
	holds "$(on_display xset q)" 'Caps Lock:   on     01: Num Lock:    on'
}

@test "the presses of a multiple click each have a time of their own" {
	start_target
	ok xwitness mouse click 10 10 --count 3
	same "$(received down)" 'target down 1 10,10;target down 1 10,10;target down 1 10,10'
	same "$(sort -u "$RUNTIME/clicks" | wc -l)" 3
}

@test "a click is refused under a window that cannot be seen" {
	start_target main,0,0,300,200,target glass,0,0,100,100,glass
	fails 1 occluded xwitness mouse click 50 50
	ok xwitness mouse click 150 50
	same "$(received down)" 'target down 1 150,50'
}

@test "a click goes through the corner of a round window, and is refused on its face" {
	start_target main,0,0,300,200,target
	on_display xeyes -geometry 200x200+0+0 3>&- &
	ok xwitness wait --title xeyes
	ok xwitness mouse click --title target 2 2
	fails 1 occluded xwitness mouse click --title target 50 100
	fails 1 outside-window xwitness mouse click --title xeyes 2 2
	same "$(received down)" 'target down 1 2,2'
}

@test "a modal dialog keeps input from all the windows of its program" {
	start_target main,0,0,200,200,first main,300,0,200,200,second modal,0,300,100,100,question
	fails 1 modal-dialog xwitness key --title second a
	is .blocked_by.window_title question
	ok xwitness key --title question b
	same "$(grep press "$RUNTIME/events")" 'question press b'
}
