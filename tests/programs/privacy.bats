#!/usr/bin/env bats
# Anchors, redaction, secrets and retention.

source "$BATS_TEST_DIRNAME/helpers.bash"

# start_with PROFILE [TARGET ARGUMENT...]
start_with() {
	echo "$1" >profile.json
	ok xwitness start --profile profile.json -- "$TARGET" "${@:2}"
}

# blanked CROP RECTANGLE: the last screenshot is an independent capture with that part black.
blanked() {
	on_display xwd -silent -root | convert xwd:- -crop "$1" +repage -fill black +antialias -draw "rectangle $2" expected.png
	is .pixel_sha256 "$(pixel_digest expected.png)"
	is .pixel_sha256 "$(pixel_digest "$(field .path)")"
}

@test "--anchor lets input through only while the target shows those pixels" {
	start_target
	xwitness screenshot --region 10,20,60,30 --stdout >'my@anchor.png' 2>/dev/null
	ok xwitness key a --anchor my@anchor.png@10,20
	fails 1 no-anchor xwitness key b --anchor my@anchor.png@11,20
	fails 1 no-anchor xwitness key b --anchor my@anchor.png@290,20
	ok xwitness key F1
	ok xwitness wait --changed-from my@anchor.png --region 10,20,60,30
	fails 1 no-anchor xwitness type c --anchor my@anchor.png@10,20
	fails 1 no-anchor xwitness mouse click 200 100 --anchor my@anchor.png@10,20
	fails 1 no-anchor xwitness window close --anchor my@anchor.png@10,20
	fails 100 usage xwitness key d --anchor my@anchor.png
	fails 100 bad-image xwitness key d --anchor "$LOG@1,1"
	same "$(received 'press|down|close')" 'target press a;target press F1'
	same "$(logged 'map(select(.error == "no-anchor") | .outcome) | [length, unique]')" '[5,["refused"]]'
}

@test "a profile's anchor names what covers it, and lets the window be raised" {
	start_target
	xwitness screenshot --region 0,0,20,20 --stdout >anchor.png 2>/dev/null
	ok xwitness stop
	start_with '{"anchor": {"image": "anchor.png", "x": 0, "y": 0}}' main,40,50,300,200,target dialog,30,40,25,25,cover
	rm anchor.png
	fails 1 no-anchor xwitness key a
	is .covered_by.window_title cover
	fails 1 no-anchor xwitness key --window-kind dialog a
	ok xwitness window raise
	ok xwitness key b
	same "$(received press)" 'target press b'
}

@test "--redact blanks a region before either digest" {
	start_target
	ok xwitness screenshot --region 10,10,100,100 --redact 0,20,30,40 --redact 200,0,10,10
	is .redactions '[{"x":0,"y":10,"width":20,"height":40}]'
	blanked 100x100+52+62 '0,10 19,49'
	is .png_sha256 "$(sha256 "$(field .path)")"
	fails 1 no-region xwitness screenshot --redact 300,0,10,10
}

@test "a profile's region follows its window, into any picture and any wait" {
	start_with '{"sensitive": [{"x": 20, "y": 30, "width": 40, "height": 10}]}'
	ok xwitness screenshot
	blanked 300x200+42+52 '20,30 59,39'
	local before digest
	before=$(field .path) digest=$(field .pixel_sha256)
	# F1 paints exactly that region, so to us nothing has changed.
	ok xwitness key F1
	fails 1 timeout xwitness wait --changed-from "$before" --timeout 0.3
	ok xwitness wait --stable-for 0
	is .pixel_sha256 "$digest"
	fails 1 no-anchor xwitness key a --anchor "$before@0,0"
	says 'overlaps a sensitive region'
	ok xwitness window move 100 100
	ok xwitness screenshot --root
	blanked 1280x1024+0+0 '120,130 159,139'
}

@test "a region that cannot be located refuses the capture" {
	start_with '{"sensitive": [{"title": "^bank$", "x": 50, "y": 0, "width": 9, "height": 9}]}' main,0,0,99,99,first hidden,200,0,99,99,bank
	fails 1 no-region xwitness screenshot --root
	fails 1 no-region xwitness wait --stable-for 0
	ok xwitness key F6
	ok xwitness wait --title bank
	ok xwitness screenshot --title first
	ok xwitness window resize 40 40 --title bank
	fails 1 no-region xwitness screenshot --title first
	same "$(cd "$SESSION/screenshots" && echo *.png)" 0001-screenshot.png
}

@test "a profile's places must be whole" {
	local profile
	for profile in '{"sensitive": [{"x": 1}]}' '{"sensitive": [{"name": "a"}]}' '{"a11y": true, "require_nodes": [{}]}' \
		'{"a11y": true, "sensitive": [{"name": "a", "x": 1}]}' '{"anchor": {"x": 1, "y": 1}}'; do
		fails 100 bad-profile xwitness start --profile <(echo "$profile") -- "$TARGET"
	done
}

@test "a secret is typed, and leaves neither itself nor its digest in any record" {
	start_target
	printf 'hunter2é' >secret
	ok xwitness type --secret --file secret
	ok xwitness type --secret <secret
	fails 100 usage xwitness type --secret hunter2é
	[[ $output$stderr != *hunter2* ]]
	fails 100 bad-text xwitness type --secret <<<$'a\001'
	[[ $output$stderr != *0001* ]]
	ok xwitness stop
	same "$(cat "$RUNTIME/text")" hunter2éhunter2é
	run -1 grep -r --exclude-dir=runtime -e hunter2 -e "$(sha256 secret)" "$SESSION"
	same "$(logged '.[0].parameters')" '{"text":null,"secret":true,"enter":false,"delay_ms":0}'
}

@test "at zero retention no picture is written, and --stdout is the only way to it" {
	start_with '{"retention": 0}'
	ok strace -f -o calls -e trace=openat xwitness screenshot
	is '[.path, .mode]' '[null,"0600"]'
	run -1 grep 'png.*O_CREAT' calls
	xwitness screenshot --stdout >printed.png 2>result
	same "$(jq -r '"\(.bytes) \(.png_sha256)"' "$(jq -r .sidecar result)")" "$(stat -c %s printed.png) $(sha256 printed.png)"
	ok xwitness verify
	is '[.screenshots, .expired]' '[2,2]'
	cp printed.png "$SESSION/screenshots/0002-screenshot.png"
	fails 1 verification-failed xwitness verify
}

# expires_by COMMAND...: a picture whose time has passed is there until that command.
expires_by() {
	local picture digest
	ok xwitness screenshot
	picture=$(field .path) digest=$(field .png_sha256)
	ok on_display /tmp/xwitness/programs/xwait --seconds 0.06
	ok recordctl verify "$SESSION"
	is .overdue 1
	ok "$@"
	[ ! -e "$picture" ]
	same "$(jq -r .png_sha256 "${picture%.png}.expired")" "$digest"
}

@test "an expired picture goes at the next command, at prune, or at stop" {
	start_with '{"retention": 0.05}'
	expires_by xwitness key a
	expires_by xwitness status
	expires_by xwitness prune
	is .deleted 1
	ok xwitness screenshot
	ok on_display /tmp/xwitness/programs/xwait --seconds 0.06
	kill -TERM "$(recorded .supervisor_pid)"
	await exit "$(recorded .supervisor_pid)"
	same "$(find "$SESSION" -name '*.png')" ''
	ok xwitness verify
	is '[.expired, .overdue]' '[4,0]'
	rm "$SESSION/screenshots/0001-screenshot.expired"
	fails 1 verification-failed xwitness verify
	says '0001-screenshot.png: it is missing'
}

@test "a picture is kept until its time, and its loss before then is not expiry" {
	start_with '{"retention": 3600}'
	ok xwitness screenshot
	local picture
	picture=$(field .path)
	ok xwitness stop
	ok xwitness prune
	is .deleted 0
	rm "$picture"
	local time
	for time in .time .expires_at; do
		jq "{png_sha256, deleted_at: $time}" "${picture%.png}.json" >"${picture%.png}.expired"
		fails 1 verification-failed xwitness verify
		says 'it is missing'
	done
}

@test "cleanup is observed, so a scratch folder that someone holds open is not called gone" {
	start_target
	ok xwitness stop
	is .cleanup '{"processes_gone":true,"socket_gone":true,"scratch_gone":true}'
	start_target
	exec 8<"/proc/$(recorded .namespace_pid)/root/tmp/xwitness"
	ok xwitness stop
	is .cleanup '{"processes_gone":true,"socket_gone":true,"scratch_gone":false}'
}
