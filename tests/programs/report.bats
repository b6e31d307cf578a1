#!/usr/bin/env bats
# The report, in real Chromium; and animations.

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/report.bash"

@test "a failed script's report has its lines and frames, and works by keyboard, narrow, and without its script" {
	report_failed_script
	browse traced,narrow,blocked page.html "$ROOT_DIGEST"
	ok xwitness report
	is .path "$PWD/default-report.html"
	same "$(stat -c %a default-report.html)" "$(printf %o $((0666 & ~$(umask))))"
}

@test "without a trace, a ring is only on a picture from just before its click" {
	start_target
	ok xwitness screenshot
	ok xwitness mouse click 100 60
	ok xwitness mouse click 20 20
	ok xwitness key F1 --screenshot
	ok xwitness report --output page.html
	browse untraced page.html
}

@test "a crash is the cause, and not the wait that it cut short" {
	printf '%s\n' "start -- $TARGET" 'key F8' 'wait --title never' 'expect exit 0' >crash.xw
	fails 1 program-exited xwitness play --session default crash.xw
	says 'line 3: '
	says 'exited with status 7'
	ok xwitness report --output page.html
	browse crashed page.html
}

@test "an auditor is shown unaccounted input, the operator, takeovers, call ids and hosts" {
	ok xwitness start --trace --allow-host example.test -- "$TARGET"
	xwitness with xdotool key a
	xwitness exec --operator true
	ok xwitness takeover
	ok xwitness handback
	run -0 xwitness act <<<'{"type": "tool_use", "id": "toolu_7", "name": "computer", "input": {"action": "key", "text": "b"}}'
	# The session's own proxy refuses it by its name, and looks nothing up.
	xwitness exec bash -c 'for n in 1 2; do exec 3<>"/dev/tcp/127.0.0.1/${http_proxy##*:}"
		printf "GET http://other.test/ HTTP/1.0\r\n\r\n" >&3; cat <&3; done' >/dev/null
	ok xwitness stop
	ok xwitness report --output page.html
	is .unaccounted_input true
	browse audited,hosts page.html
}

@test "what the last release stored is shown" {
	tar -xf "$TEST_STAGE/released/0.1.0.tar.xz"
	ok xwitness report --output page.html "$(dirname "$(find "$PWD" -name bagit.txt)")"
	browse released page.html
}

@test "hostile text in every field stays text" {
	local mark=$'</script><b><!--\e[2J\u202e"\'><img src=x onerror=alert(1)>'
	local plain='<img src=x onerror=alert(1)>'
	export XWITNESS_SESSION=${plain}session
	touch "${plain}file"
	ok xwitness start --ro "$FIXTURES" --put "${plain}file" --env "${plain}name=${mark}value" -- \
		sh -c 'echo "$1log"; exec "$2" "main,0,0,99,99,$1title"' "${mark}argument" "$mark" "$TARGET"
	ok xwitness type "</script>${plain}typed" --screenshot --label "${plain}label"
	fails 1 timeout xwitness wait --log "${mark}awaited" --timeout 0
	xwitness exec true "${mark}program"
	ok xwitness stop
	touch "$XWITNESS_ROOT/$XWITNESS_SESSION/logs/${plain}problem"
	ok xwitness report --output page.html
	is .verified false
	browse hostile page.html session,file,name,value,argument,log,title,typed,label,awaited,program,problem
	printf '%s\n' "start -- $TARGET" "wait --timeout 0 --log '${plain}line'" >"${plain}script"
	fails 1 timeout xwitness play "${plain}script"
	ok xwitness report --output page.html --index "\">${plain}"
	browse hostile page.html script,line
}

@test "a damaged record is shown as that, and a bag has a report too" {
	ok xwitness start --trace -- "$TARGET"
	ok xwitness screenshot
	ok xwitness stop
	ok xwitness export bag
	ok xwitness report ./bag
	is '[.verified, .pictures]' '[true,1]'
	swatch "$SESSION/screenshots/0001-screenshot.png" red 300x200
	printf x | dd of="$SESSION/trace/generation-0001/0001.reel" bs=1 seek=99 conv=notrunc status=none
	xwitness report --output - >page.html 2>/dev/null
	browse damaged page.html
	fails 100 usage xwitness report --generation 2
	fails 1 no-session xwitness report none
}

@test "a report of 1,000 traced steps stays usable" {
	report_long_script
	browse long page.html
}

@test "an animation has the chosen pictures in order, as Chromium sees it" {
	start_target
	ok xwitness screenshot --label plain
	ok xwitness key F1 --screenshot
	ok xwitness screenshot --region 0,0,70,50
	ok xwitness report --animation film.png --pictures 2-3,plain,1 --frame-ms 250
	is .frames 4
	same "$(pixel_digest film.png)" "$(pixel_digest "$SESSION/screenshots/0002-key.png")"
	browse animation film.png
	fails 1 no-file xwitness report --animation film.png --pictures 9
	fails 100 usage xwitness report --animation film.gif
}
