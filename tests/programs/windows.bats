#!/usr/bin/env bats
# Finding, choosing, changing and waiting for windows.

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "only visible windows are listed, by kind, bottom first" {
	start_target main,10,20,300,200,first dialog,400,0,50,60,second popup,500,0,50,50,third \
		hidden,0,0,50,50,unmapped main,-500,-500,50,50,away main,0,0,1,1,helper
	ok xwitness windows
	is '.windows | map(.window_kind + " " + .window_title)' '["main first","dialog second","popup third"]'
	is '.windows[0].window_geometry' '{"x":12,"y":22,"width":300,"height":200,"screen":0}'
	holds "$(on_display xwininfo -id "$(field '.windows[1].window_id')")" 'Width: 50'
}

@test "no match, or several, lists the candidates and is logged as refused" {
	start_target main,0,0,100,100,one main,200,0,100,100,two
	fails 1 ambiguous-window xwitness key a
	is '.candidates | map(.window_title)' '["one","two"]'
	says '"one"'
	local second
	second=$(field '.candidates[1].window_id')
	fails 1 no-window xwitness key --window-kind dialog b --timeout 0
	is '.candidates | length' 2
	fails 1 no-window xwitness key --title three c --timeout 0
	fails 1 ambiguous-window xwitness screenshot
	fails 1 ambiguous-window xwitness wait
	same "$(logged 'map(select(.phase == "outcome") | .outcome + " " + .error)')" \
		'["refused ambiguous-window","refused no-window","refused no-window"]'
	ok xwitness key --window "$second" d
	ok xwitness key --window "$(printf 0x%x "$second")" e
	ok xwitness key --title '^o.e$' f
	same "$(received press)" 'two press d;two press e;one press f'
}

@test "a bad selection is bad usage" {
	start_target
	fails 100 usage xwitness key --title '(' a
	fails 100 usage xwitness key --window-kind nonesuch a
	says 'dialog, main'
	fails 100 usage xwitness key --root --title target a
	fails 100 usage xwitness key --window abc a
}

@test "a hostile title stays text, in JSON and on a terminal" {
	start_script "exec $TARGET \"\$(printf 'main,0,0,99,99,a\\033[2J\\n\"\\\\\\377\\302\\233z')\""
	is .window_title $'a\e[2J\n"\\\xef\xbf\xbd\xc2\x9bz'
	fails 1 no-window xwitness key --title nothing a --timeout 0
	ok xwitness key a
	script -qec 'xwitness windows; xwitness key --title nothing a; xwitness status' /dev/null >terminal </dev/null
	holds "$(cat terminal)" '  "windows": ['
	run -1 env LC_ALL=C grep -P '\x1b|\xc2\x9b|\xff' terminal "$LOG" "$SESSION/run.json"
}

@test "raise, move, resize and close" {
	start_target main,0,0,200,200,low main,100,100,200,200,high
	fails 1 occluded xwitness mouse click 150 150 --title low
	ok xwitness window raise --title low
	ok xwitness mouse click 150 150 --title low
	ok xwitness window move 400 -10 --title high
	ok xwitness window resize 123 45 --title high
	is '[.delivery, .window_geometry]' '["confirmed",{"x":400,"y":-10,"width":123,"height":45,"screen":0}]'
	holds "$(on_display xwininfo -id "$(field .window_id)")" '-geometry 123x45+398+-12'
	fails 100 off-screen xwitness window move 5000 0 --title high
	ok xwitness window close --title low
	ok xwitness wait --gone --title low
	same "$(grep -E 'down|close' "$RUNTIME/events" | paste -sd ';')" 'low down 1 150,150;low close'
	fails 100 usage xwitness window raise --root
}

@test "a window that takes no request to close is not killed" {
	start_target --mute
	fails 1 unsupported xwitness window close
	ok xwitness wait
}

@test "wait returns when a window appears, and holds nothing up meanwhile" {
	start_target main,0,0,100,100,first hidden,200,0,100,100,late
	fails 1 timeout xwitness wait --title late --timeout 0.2
	says '"first"'
	fails 1 timeout xwitness wait --gone --timeout 0.2
	xwitness wait --title late >result 3>&- &
	ok xwitness key --title first F6
	wait $!
	same "$(jq -r .window_title result)" late
	same "$(logged 'map(select(.action == "wait") | .phase + " " + .outcome)')" \
		'["observation refused","observation refused","observation succeeded"]'
}

@test "wait notices a change of title" {
	ok xwitness start -- xterm
	xwitness wait --title '^renamed$' >result 3>&- &
	ok xwitness type --enter "printf '\\033]2;renamed\\007'"
	wait $!
}

@test "--changed-from returns on a change, and says where" {
	start_target
	ok xwitness screenshot
	local before
	before=$(field .path)
	fails 1 timeout xwitness wait --changed-from "$before" --timeout 0.2
	xwitness wait --changed-from "$before" >result 3>&- &
	ok xwitness key F1
	wait $!
	same "$(jq -c .changed result)" '{"x":20,"y":30,"width":40,"height":10}'
	fails 100 bad-image xwitness wait --changed-from "$LOG"
}

@test "--stable-for is not met by flicker, except outside the region" {
	start_target
	ok xwitness key F2
	fails 1 timeout xwitness wait --stable-for 1.5 --timeout 2
	ok xwitness wait --stable-for 0.2 --region 100,100,50,50
	fails 100 usage xwitness wait --stable-for 2 --timeout 1
}

@test "--stable-for is met by a program that repaints without a change" {
	start_target
	ok xwitness key F3
	ok xwitness wait --stable-for 0.3
	is '.waited_ms >= 300' true
}

@test "--seconds needs no window, and ends with the session" {
	start_target main,0,0,100,100,one main,200,0,100,100,two
	ok xwitness wait --seconds 0.25
	is '[.waited_ms >= 250, .window_id]' '[true,null]'
	strace -f -o calls -e trace=connect xwitness wait --seconds 600 >result 2>/dev/null 3>&- &
	await text calls X11-unix
	ok xwitness status
	ok xwitness stop
	await exit $!
	same "$(logged 'last | .outcome')" refused
	ok xwitness verify
}

@test "alone, under a window manager, the tools find the client inside its frame" {
	cat >scenario <<-'END'
		set -e
		openbox --startup "touch $PWD/managing" &
		await text managing ''
		target &
		xwait >found.json
		xinput-send window move 100 120
		xinput-send window resize 250 150 >moved.json
		xinput-send mouse click 3 4
		xinput-send type 'É!'
		xshot capture - >ours.png 2>shot.json
		xwd -silent -nobdrs -id "$(jq .window_id found.json)" | convert xwd:- theirs.png
		xwindows >windows.json
	END
	private with-xvfb '-screen 0 640x480x24' bash scenario
	same "$(jq -c '[.delivery, .window_geometry]' moved.json)" '["confirmed",{"x":100,"y":120,"width":250,"height":150,"screen":0}]'
	same "$(cat text) $(grep down events)" 'É! target down 1 3,4'
	same "$(pixel_digest ours.png)" "$(pixel_digest theirs.png)"
	same "$(jq -c '[.windows[].window_title]' windows.json)" '["target"]'
}

@test "alone, the tools refuse without a display or without XTEST" {
	fails 1 no-display xinput-send key a
	fails 1 no-display xshot capture file.png
	same "$(find . -name '*xshot*' -o -name '*.png')" ''
	fails 1 unsupported private with-xvfb '-extension XTEST' xinput-send key --root a
}

@test "a window that is transient for the root is the main one" {
	start_target alert,0,0,300,200,message
	ok xwitness type a
	is '[.window_kind, .window_title]' '["main","message"]'
}

# late_window: a guest whose second window, "late", opens when the first has been moved.
late_window() {
	start_script "(await text events 'configure 310x200' && mkdir late && cd late && $TARGET main,500,50,100,100,late) & :" --env "PATH=$FIXTURES:/usr/bin"
}

@test "input and captures wait for a window that is not there yet" {
	late_window
	fails 1 no-window xwitness key --title late --timeout 0 a
	fails 1 no-window xwitness screenshot --title late --timeout 0
	fails 1 no-window xwitness with xinput-send key --title late --at-once a
	ok xwitness key --timeout 0 b
	fails 1 no-window xwitness key --title never --timeout 0.1 a
	xwitness with xinput-send type --title late --timeout 20 hello >typed 3>&- &
	local typing=$!
	xwitness with xshot capture --title late --timeout 20 - >late.png 2>/dev/null 3>&- &
	local capturing=$!
	ok xwitness window resize 310 200
	wait "$typing"
	wait "$capturing"
	same "$(<"$RUNTIME/late/text")" hello
	same "$(identify -format %wx%h late.png)" 100x100
}

@test "a title in COMPOUND_TEXT is read as the text that it is" {
	ok xwitness start -- xterm -T 'héllo 日本語 Привет'
	holds "$(on_display xprop -id "$(recorded .window.window_id)" WM_NAME)" COMPOUND_TEXT
	ok xwitness windows
	is '.windows[0].window_title' 'héllo 日本語 Привет'
	ok xwitness screenshot --title 日本語
	ok xwitness key --title Привет a
}

@test "--stable-for is not met by a blank window until its program has read its events" {
	start_target --stop --colours 1
	fails 1 timeout xwitness wait --stable-for 0.1 --timeout 1
	says 'had not been painted'
	kill -CONT "$(member "$(recorded .supervisor_pid)" target)"
	ok xwitness wait --stable-for 0.1
}
