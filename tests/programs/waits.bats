#!/usr/bin/env bats
# Waits on pixels, text, logs, files and the end; and settling after input.

source "$BATS_TEST_DIRNAME/helpers.bash"

MARK='{"x":20,"y":30,"width":40,"height":10}'

@test "a blinking cursor is still; flicker is not, unless it is ignored" {
	start_target
	ok xwitness key F10
	ok xwitness wait --stable-for 0.5 --timeout 5
	ok xwitness key F2
	fails 1 timeout xwitness wait --stable-for 1 --timeout 1.2
	is .changed "$MARK"
	says 'last changed at 20,30,40,10'
	pngcheck -q "$(field .screenshot.path)"
	says "$(field .screenshot.path)"
	ok xwitness wait --stable-for 0.2 --ignore 20,30,40,10
	ok xwitness screenshot
	fails 1 timeout xwitness wait --changed-from "$(field .path)" --ignore 20,30,40,10 --timeout 0.1
	ok xwitness verify
}

@test "--image gives the first reference that shows, where it is, and else the nearest miss" {
	start_target
	swatch blue.png blue 40x10
	swatch red.png red 40x10
	swatch reddish.png '#fa0005' 40x10
	xwitness wait --image blue.png red.png >result 3>&- &
	ok xwitness key F1
	wait $!
	same "$(jq -c '[.image, .index, .x, .y, .match]' result)" "[\"red.png\",1,40,35,$MARK]"
	fails 1 timeout xwitness wait --image reddish.png --tolerance 4 --timeout 0
	is '.nearest[0] | [.box, .differing_pixels, .tolerance_needed]' "[$MARK,400,5]"
	ok xwitness wait --image reddish.png --tolerance 5 --region 10,10,100,100
	is .match "$MARK"
	fails 1 timeout xwitness wait --image red.png --ignore 59,39,1,1 --timeout 0
	fails 100 bad-image xwitness wait --image "$LOG"
	fails 100 bad-file xwitness wait --image missing.png
	fails 100 usage xwitness wait --tolerance 3
}

@test "click --image ignores transparent pixels, and refuses unless there is one match" {
	start_target
	convert -size 60x30 xc:none -fill red -draw 'rectangle 10,10 49,19' PNG32:framed.png
	convert -size 9x9 xc:none PNG32:nothing.png
	swatch small.png red 20x10
	fails 1 timeout xwitness mouse click --image framed.png --timeout 0.1
	ok xwitness key F1
	fails 1 ambiguous-image xwitness mouse click --image small.png
	is '.candidates | map(.x)' '[20,40]'
	fails 100 bad-image xwitness mouse click --image nothing.png
	fails 100 usage xwitness mouse click 1 2 --image small.png
	ok xwitness mouse click --image framed.png
	is .match '{"x":10,"y":20,"width":60,"height":30}'
	ok xwitness mouse click --image small.png --region 40,0,100,100 --button 3
	same "$(received down)" 'target down 1 40,35;target down 3 50,35'
}

@test "a sensitive region matches no picture, and is blank in a timeout's" {
	echo '{"sensitive": [{"x": 20, "y": 30, "width": 40, "height": 10}]}' >profile.json
	ok xwitness start --profile profile.json -- "$TARGET"
	swatch red.png red 40x10
	swatch black.png black 40x10
	ok xwitness key F1 --settle
	is .changed null
	fails 1 timeout xwitness wait --image red.png black.png --timeout 0
	is .screenshot.redactions "[$MARK]"
}

@test "pixels and coordinates are right at every depth, under a manager, while windows come and go" {
	local depth
	swatch red.png red 40x10
	for depth in 15 16 30; do
		ok xwitness start --wm --screen 1000x800x$depth -- "$TARGET"
		ok xwitness key F1 F12
		ok xwitness screenshot --region 15,25,50,20
		ok xwitness mouse click --image "$(field .path)"
		ok xwitness wait --stable-for 0.1
		same "$(grep down "$RUNTIME/events")" 'target down 1 40,35'
		ok xwitness stop
	done
}

@test "--settle outlasts a busy program, and says what changed" {
	start_target
	ok xwitness key a --settle --settle-for 0.05
	is '[.settled, .changed]' '[true,null]'
	ok xwitness key F11 --screenshot --label marked
	is .changed "$MARK"
	is .screenshot.path "$SESSION/screenshots/0001-marked.png"
	same "$(convert "$(field .screenshot.path)" -format '%[pixel:p{20,30}]' info:)" 'srgb(255,0,0)'
	ok xwitness type --secret --settle <<<secret
	is 'has("changed")' false
	fails 100 usage xwitness key a --label x
	fails 100 usage xwitness key a --ignore 1,1,1,1
}

@test "--settle waits for work that shows nothing and holds up no window" {
	ok xwitness start -- xterm -e sh -c 'echo >ready; read x; timeout 1 yes >/dev/null; touch done; read x'
	ok xwitness wait --file ready
	ok xwitness key a --settle
	ok xwitness key Return --settle --settle-for 0.5
	[ -e "$RUNTIME/done" ]
}

@test "a screen that never rests fails --settle but not --screenshot, and the input counts as sent" {
	start_target
	fails 1 timeout xwitness key F2 --settle --settle-for 1 --settle-timeout 1.1
	is '[.outcome, .settled, .delivery]' '["succeeded",false,"confirmed"]'
	says 'the input was sent'
	ok xwitness key a --screenshot --settle-for 1 --settle-timeout 1
	is '[.settled, .screenshot.width]' '[false,300]'
	ok xwitness mouse click 5 5 --settle --ignore 20,30,40,10
	is .changed null
	ok xwitness verify
}

@test "after input that closes its window, the picture is of the screen" {
	start_target main,0,0,100,100,first main,200,0,100,100,second
	ok xwitness key F9 --title first --screenshot
	is '[.window_closed, .screenshot.window_kind]' '[true,"root"]'
	ok xwitness window close --title second --settle
	is .window_closed true
	fails 1 no-window xwitness key F8 --screenshot
	is .screenshot null
}

@test "--text reads the pixels, and says what it read instead" {
	ok xwitness start --profile xterm -- xterm -fa Monospace -fs 12 -geometry 30x4 -e sh -c 'read x; echo "Total due: $x"; read x'
	xwitness wait --text 'Total due: 42' >result 3>&- &
	ok xwitness type --enter 42
	wait $!
	same "$(jq -c '[.found_by, .self_reported, .y > 20 and .y < 42]' result)" '["ocr",false,true]'
	fails 1 timeout xwitness wait --text 'due: 43' --timeout 0
	says 'Total due: 42'
	fails 1 timeout xwitness wait --text 'due: 4' --timeout 0
	fails 1 timeout xwitness wait --text total --timeout 0
	ok xwitness wait --text 'otal DUE: 4' --loose --timeout 0
	fails 1 timeout xwitness wait --gone --text Total --timeout 0
	says 'still showed "Total"'
	ok xwitness wait --gone --text Subtotal --timeout 0
	fails 1 ambiguous-text xwitness mouse click --text 42
	is '.candidates | length' 2
	fails 1 missing-dependency xwitness wait --text x --language eng+none
	says 'no language "none"'
	fails 100 usage xwitness wait --text x --language ../eng
	fails 100 usage xwitness wait --loose
	fails 100 bad-text xwitness wait --text ' '
}

@test "--text asks the controls, and without them or tesseract is refused" {
	mkdir bin
	ln -s /usr/bin/{Xvfb,bwrap,grep,s6-*,dbus-daemon,mousepad} "$TARGET" bin
	local bare=(env PATH="$PWD/bin" "$(command -v xwitness)")
	ok "${bare[@]}" start --a11y -- mousepad
	ok xwitness type 'wörld 你好'
	ok xwitness wait --text 'wörld 你好'
	fails 1 timeout xwitness wait --text 'ld 你好' --timeout 0
	fails 1 timeout xwitness mouse click --text wörld --timeout 0
	says 'only tesseract could tell'
	ok xwitness wait --text 'ld 你好' --loose
	is '[.found_by, .self_reported]' '["a11y",true]'
	fails 1 timeout xwitness wait --text absent --timeout 0
	says 'wörld'
	ok "${bare[@]}" start --session plain -- target
	fails 1 missing-dependency xwitness wait --session plain --text x
}

@test "--log counts from the start, and works after the end" {
	ok xwitness start -- xterm -e sh -c 'while read x; do echo "got $x" >/proc/$PPID/fd/1; done'
	xwitness wait --log got --count 2 >result 3>&- &
	ok xwitness type $'one\ntwo\n'
	wait $!
	same "$(jq -r .line result)" 'got two'
	fails 1 timeout xwitness wait --log three --timeout 0.1
	says 'got two'
	xwitness wait --log three >result 2>/dev/null 3>&- &
	ok xwitness stop
	await exit $!
	same "$(jq -r .error result)" not-running
	ok xwitness wait --log 'got one'
	fails 100 usage xwitness wait --log one --gone
	ok xwitness verify
}

@test "--file waits until the writer has closed it, and follows no link" {
	start_script 'mkfifo fifo; ln -s /etc/passwd link; (mkdir -p a/b; exec >a/b/c; echo half; read x <fifo; echo whole) & true'
	ok xwitness wait --file a/b/c --text half
	fails 1 timeout xwitness wait --file a/b/c --timeout 0.1
	says 'open for writing'
	xwitness wait --file /session/runtime/a/b/c >result 3>&- &
	xwitness exec sh -c 'echo >fifo'
	wait $!
	same "$(jq .bytes result)" 11
	fails 1 timeout xwitness wait --file link --timeout 0
	says 'links are not followed'
	fails 1 timeout xwitness wait --file fifo --timeout 0
	fails 100 usage xwitness wait --file ../run.json
}

@test "--exit gives the program's status, before or after it has ended" {
	start_target
	fails 1 timeout xwitness wait --exit --timeout 0.1
	xwitness wait --exit >result 3>&- &
	ok xwitness key F8 --settle
	wait $!
	same "$(jq -c '[.exit.code, .status]' result)" '[7,"failed"]'
	ok xwitness wait --exit
	is .exit.code 7
	ok xwitness verify
}

@test "xshot compare counts and boxes what differs, and draws it" {
	swatch before.png white 100x50
	convert before.png -fill '#fff0f0' -draw 'rectangle 20,30 59,39' PNG24:after.png
	swatch wider.png white 101x50
	fails 1 pictures-differ xshot compare before.png after.png --output marked.png
	is '[.changed_pixels, .changed]' "[400,$MARK]"
	same "$(convert marked.png -fill black +opaque red -format '%@' info:)" 40x10+20+30
	ok xshot compare before.png after.png --tolerance 15
	is '[.same, .changed]' '[true,null]'
	ok xshot compare before.png after.png --ignore 20,30,40,10
	fails 1 pictures-differ xshot compare before.png wider.png
	is '[.same_size, .changed_pixels]' '[false,50]'
	fails 100 bad-image xshot compare before.png /dev/null
}

@test "alone on a plain server, the tools make a pipeline" {
	cat >scenario <<-'END'
		set -e -o pipefail
		target &
		xwait >/dev/null
		xshot capture - 2>/dev/null >before.png
		echo 'piped É' | xinput-send type --file - >/dev/null
		xinput-send key F1 --settle >settled.json
		xshot capture - 2>/dev/null | convert - -crop 50x20+15+25 png:- | xwait --image - |
			jq '.x, .y' | xargs xinput-send mouse click --settle >/dev/null
		xshot capture - 2>/dev/null | { xshot compare before.png - || true; } >compared.json
	END
	private with-xvfb '-screen 0 640x480x24' bash scenario
	same "$(cat text) $(grep down events)" 'piped É target down 1 40,35'
	same "$(jq -c .changed settled.json compared.json | uniq)" "$MARK"
}
