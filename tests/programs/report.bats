#!/usr/bin/env bats
# The report, in real Chromium; and animations.

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "a failed script's report opens at the failure, draws clicks and changes, and works by keyboard" {
	cat >script <<-END
		start -- $TARGET
		screenshot --label first
		mouse click 100 60
		key F1 --screenshot
		try key --title none x
		wait --stable-for 0.01
		expect image first.png --timeout 0.1
	END
	start_target
	xwitness screenshot --stdout >first.png 2>/dev/null
	ok xwitness stop --discard
	fails 1 timeout xwitness play --session default script
	ok xwitness report
	is .path "$PWD/default-report.html"
	same "$(stat -c %a default-report.html)" "$(printf %o $((0666 & ~$(umask))))"
	browse steps default-report.html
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
}

@test "a damaged record is shown as that, and a bag has a report too" {
	start_target
	ok xwitness screenshot
	ok xwitness stop
	ok xwitness export bag
	ok xwitness report ./bag
	is '[.verified, .pictures]' '[true,1]'
	swatch "$SESSION/screenshots/0001-screenshot.png" red 300x200
	xwitness report --output - >page.html 2>/dev/null
	browse damaged page.html
	fails 100 usage xwitness report --generation 2
	fails 1 no-session xwitness report none
}

@test "a report of 1,000 steps stays usable" {
	start_target
	local n
	for n in $(seq 500); do
		if [ "$n" = 250 ]; then xwitness type needle; else xwitness key a; fi
		xwitness screenshot --region "$((n % 250)),$((n / 250)),50,50"
	done >/dev/null
	ok xwitness report --output page.html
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
