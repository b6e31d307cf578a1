#!/usr/bin/env bats
# The trace of the screen: its frames, and what it leaves out.

source "$BATS_TEST_DIRNAME/trace.bash"

# frames_match RECORD [SCREEN]: the frame of each picture of that whole screen has the picture's digest.
# It prints how many different ones there were.
frames_match() {
	"$LIBEXEC/trace-frames" list --screen-number "${2:-0}" "$1" |
		jq -r --slurpfile log "$LOG" --argjson screen "${2:-0}" '
			(.frames | map({key: "\(.at)", value: .pixel_sha256}) | from_entries) as $rebuilt |
			$log | map(select(.screenshot and .target.geometry.screen == $screen)) |
			if all($rebuilt["\(.frame)"] == .result.pixel_sha256) then map(.result.pixel_sha256) | unique | length
			else "different" end'
}

at_rest() {
	ok xwitness wait --root --stable-for 0.4 "$@"
	ok xwitness screenshot --root "$@"
}

# The most pixels that any frame has of the red of the target's mark.
most_red() {
	local frame
	for frame in $("$LIBEXEC/trace-frames" list "$SESSION" | jq '.frames[] | select(.pixel_sha256) | .at'); do
		"$LIBEXEC/trace-frames" picture "$SESSION" "$frame" frame.png >/dev/null
		convert frame.png -fill black +opaque red -fill white -opaque red -format '%[fx:round(mean*w*h)]\n' info:
	done | sort -n | tail -n 1
}

gaps() {
	indexed 'map(select(.action == "gap") | .reason)'
}

@test "rebuilt frames have the digests of screenshots, on every screen, and an input names the one that it met" {
	start_traced --wm --screen 200x150x8
	at_rest
	ok xwitness key F1
	at_rest
	ok xwitness window move 70 60
	at_rest
	ok xwitness screenshot --root --screen-number 1
	xwitness with xsetroot -display :0.1 -solid orange
	at_rest --screen-number 1
	ok xwitness audit
	ok xwitness stop
	same "$(logged 'map(select(.screenshot) | .first_frame == .frame) | unique')" '[true]'
	same "$(frames_match "$SESSION") $(frames_match "$SESSION" 1)" '3 2'
	same "$(logged 'map(select(.action == "screenshot"))[0].frame')" "$(logged 'map(select(.action == "key"))[1].frame')"
	ok "$LIBEXEC/trace-frames" picture "$SESSION" "$(logged 'map(select(.action == "window-move"))[1].frame')" before.png
	same "$(pixel_digest before.png)" "$(pixel_digest "$SESSION"/screenshots/0002-*.png)"
	fails 1 no-trace "$LIBEXEC/trace-frames" picture "$SESSION" 999999 none.png
	ok xwitness export bag
	same "$(frames_match bag)" 3
}

@test "a still screen costs no bytes and no wake-ups, and a change between steps is stored unasked" {
	start_traced
	ok xwitness mouse move 50 50
	ok xwitness key F1
	at_rest
	ok xwitness verify
	local bytes pids before
	bytes=$(field .trace.bytes)
	pids=$(for name in trace-screen trace-input; do follower $name && parent_of "$(follower $name)"; done)
	wakings() { for pid in $pids; do cat "/proc/$pid/status"; done | awk '/^voluntary_ctxt/ { sum += $2 } END { print sum }'; }
	ok xwitness start --session other -- "$TARGET"
	before=$(wakings)
	ok xwitness wait --session other --stable-for 1
	same "$(wakings)" "$before"
	ok xwitness key F3
	at_rest
	ok xwitness verify
	is .trace.bytes "$bytes"
	before=$(wc -l <"$INDEX")
	on_display xsetroot -solid blue
	await text "$INDEX" "\"seq\":$((before + 1)),"
	same "$(indexed '.[-1].action')" frames
}

@test "a busy screen drops frames, says so, and stays under the limit" {
	ok xwitness start --trace --limit trace=12000000 -- "$TARGET"
	for _ in 1 2 3 4; do
		head -c $((3 * 1280 * 1024)) /dev/urandom | convert -size 1280x1024 -depth 8 rgb:- bmp:- |
			on_display env TMPDIR=/tmp display -window root bmp:- || true
		on_display /tmp/xwitness/bin/xwait --root --stable-for 0.4 >/dev/null
		ok xwitness wait --root
	done
	ok xwitness key a
	ok xwitness stop
	ok xwitness verify
	is '.trace | [.dropped > 0, .limit_reached, .bytes > 7000000]' '[true,true,true]'
	same "$(indexed 'map(select(.reason == "limit") | .action)')" '["steps-only","gap"]'
	[ "$(cat "$SESSION"/trace/*/* | wc -c)" -le 12000000 ]
	same "$(logged 'map(select(.action == "key") | .frame)')" '[null,null]'
}

@test "no frame holds a sensitive place, wherever its window goes" {
	start_traced
	ok xwitness key F1 --settle
	ok xwitness stop
	same "$(most_red)" 400
	rm -r "$SESSION"
	echo '{"sensitive": [{"x": 20, "y": 30, "width": 40, "height": 10}]}' >profile.json
	start_traced --profile profile.json
	ok xwitness key F1
	ok xwitness window move 90 80
	ok xwitness window move 10 10
	at_rest
	ok xwitness key F9
	ok xwitness wait --gone
	ok xwitness stop
	same "$(most_red) $(frames_match "$SESSION")" '0 1'
	same "$(indexed 'map(select(.action != "observer"))[-1].reason')" refused
}

@test "a secret ends the trace, and a takeover interrupts it" {
	start_traced
	ok xwitness takeover
	on_display xsetroot -solid red
	on_display /tmp/xwitness/bin/xwait --root --stable-for 0.4 >/dev/null
	on_display xsetroot -solid blue
	ok xwitness handback
	at_rest
	same "$(gaps)" '["takeover"]'
	ok xwitness type --secret <<<word
	ok xwitness key F1 --settle
	ok xwitness stop
	same "$(gaps) $(most_red) $(frames_match "$SESSION")" '["takeover","secret"] 0 1'
}

@test "play traces, unless it is told not to or has a secret" {
	traced() {
		ok xwitness play --session default "$@"
		recorded 'has("trace")'
	}
	printf '%s\n' "start -- $TARGET" 'type a' >plain
	printf '%s\n' "start -- $TARGET" 'type --secret' >secret
	printf '%s\n' "start -- $TARGET" 'type --secret --file word' >filed
	printf '%s\n' "start --env API_TOKEN -- $TARGET" >token
	printf '%s\n' "start --trace -- $TARGET" >asked
	echo word >word
	same "$(traced plain) $(traced --no-trace plain) $(traced --secret word secret) $(traced filed)" 'true false false false'
	same "$(API_TOKEN=0123456789 traced token) $(traced asked) $(traced --no-trace asked)" 'false true false'
	ok xwitness start -- "$TARGET"
	same "$(follower trace-screen)$(follower trace-input)" ''
}

@test "verify finds any change to a trace, and an export without pixels has nothing of it" {
	start_traced
	ok xwitness key F1 --settle
	ok xwitness stop
	broken() {
		rm -rf copy && cp -a "$SESSION" copy && chmod -R u+w copy
		(cd copy/trace/generation-0001 && eval "$1")
		fails 1 verification-failed xwitness verify ./copy
		holds "$(field '.problems[] | "\(.file): \(.problem)"')" "$2"
	}
	broken 'printf x | dd of=0001.reel bs=1 seek=99 conv=notrunc status=none' '0001.reel: it was changed'
	fails 1 damaged-record "$LIBEXEC/trace-frames" list copy
	broken 'echo >>0001.reel' 'bytes that its index does not name'
	broken 'rm 0001.reel' '0001.reel: it is missing'
	broken "echo '{\"deleted_at\": \"2001-01-01T00:00:00.000Z\"}' >0001.expired; rm 0001.reel" 'it is missing'
	broken 'cp 0001.reel 0002.reel' '0002.reel: it was added'
	broken 'sed -i s/began/ended/ index.jsonl' 'its prev is not the digest'
	broken "sed -i '\$d' index.jsonl" 'not the index with which'
	broken 'rm ./*' 'index.jsonl: it is missing'
	ok xwitness export --no-pixels bag
	ok xwitness verify bag
	is '[.trace.withheld, .trace.bytes, .unaccounted_input]' '[1,0,false]'
	same "$(ls bag/data/trace/*)" index.jsonl
	run -1 grep 'patches\|sha256' bag/data/trace/*/index.jsonl
}

@test "frames expire with the profile's retention, and with none are never stored" {
	echo '{"retention": 0.2}' >profile.json
	start_traced --profile profile.json
	ok xwitness key F1
	ok xwitness wait --stable-for 0.5
	ok xwitness stop
	ok xwitness start --session other -- "$TARGET"
	ok xwitness wait --session other --seconds 0.2
	ok xwitness prune
	same "$(find "$SESSION/trace" -name '*.reel')" ''
	ok xwitness verify
	is '[.trace.expired > 1, .trace.bytes]' '[true,0]'
	ok xwitness export bag
	rm -r "$SESSION"
	echo '{"retention": 0}' >profile.json
	start_traced --profile profile.json
	ok xwitness key F1 --settle
	ok xwitness stop
	same "$(gaps) $(ls "$SESSION"/trace/*)" '["retention"] index.jsonl'
}

@test "a tracer that is killed comes back, and a killed session keeps its frames" {
	start_traced
	at_rest
	ok xwitness verify
	kill -KILL "$(parent_of "$(follower trace-screen)")"
	await text "$INDEX" '"reason":"interrupted"'
	on_display xsetroot -solid blue
	await text "$INDEX" '"reel":2'
	ok xwitness key F1
	at_rest
	ok xwitness verify
	local keeper
	keeper=$(recorded .supervisor_pid)
	kill -KILL "$keeper"
	await exit "$keeper"
	echo torn | tee -a "${INDEX%/*}/0002.reel" >"${INDEX%/*}/0003.reel"
	printf '{"torn' >>"$INDEX"
	run xwitness stop
	ok xwitness verify
	is .unaccounted_input null
	same "$(frames_match "$SESSION") $(find "$SESSION" -type s)" '2 '
}

@test "a password field is black in every frame, as it is in a screenshot" {
	ok xwitness start --trace --a11y --screen 500x400 -- "$FIXTURES/desktop/target"
	await text "$SESSION/logs/generation-0001/guest.log" drawn
	at_rest
	is .redactions '[{"x":80,"y":120,"width":360,"height":50}]'
	ok xwitness mouse click --role 'password text'
	ok xwitness audit
	ok xwitness stop
	same "$(frames_match "$SESSION")" 1
	local frame
	for frame in $(logged '.[].frame | numbers'); do
		ok "$LIBEXEC/trace-frames" picture "$SESSION" "$frame" frame.png
		same "$(convert frame.png -crop 360x50+80+120 -format '%k %[hex:p{0,0}]' info:)" '1 000000'
	done
}

@test "the log has each line of a script, but not what it fills in or expects of a file" {
	printf '%s\n' "start --a11y -- $FIXTURES/desktop/target" "fill --role 'password text' canary" \
		"fill --role 'password text' --secret" 'try expect file none canary --timeout 0' >script
	echo -n canary >word
	ok xwitness play --session default --secret word script
	same "$(logged 'map(.script | objects | "\(.line) \(.text)") | unique | join(";")')" \
		"2 fill --role 'password text' ...;3 fill --role 'password text' --secret ...;4 try expect file none --timeout 0 ..."
	run -1 grep -r canary "$SESSION" --exclude-dir=runtime
}
