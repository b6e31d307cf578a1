#!/usr/bin/env bats
# The Genera profile at work, on the stand-in.

source "$BATS_TEST_DIRNAME/genera.bash"

SHUTDOWN='[.shutdown_prompt_observed, .shutdown_confirmation_sent, .shutdown_confirmation_accepted,
	.shutdown_cleanup_progress_observed, .forced_stop, .state_may_be_incomplete,
	.forced_after_confirmed_shutdown_stall, .orderly_vlm_host_shutdown] | map(if . then "y" else "n" end) | add'

read_text() {
	convert "$1" -crop 500x250+0+0 -resize 300% png:- | OMP_THREAD_LIMIT=1 tesseract - - --psm 6 2>/dev/null
}

# stops_with MISBEHAVIOUR STATUS FACTS [STOP OPTION...]
stops_with() {
	ok genera start --env "STAND_IN=$1"
	run "-$2" --separate-stderr genera stop "${@:4}"
	is "$SHUTDOWN" "$3"
	same "$(recorded "$SHUTDOWN")" "$3"
}

@test "the stand-in's profile differs from genera's only in pins and time limits" {
	local rest='del(.inputs[].sha256, .time_service.request_sha256, .shutdown.kill_after)'
	same "$(jq -c "$rest" "$STAND_IN/genera.json")" "$(jq -c "$rest" "$GENERA_PROFILE")"
}

@test "the Emergency Break transcript shows 42, and stop exits 2" {
	stand_in
	unset OPENGENERA_ARCHIVE
	run -0 "$TEST_STAGE/examples/genera-transcript" --archive "$STAND_IN/opengenera2.tar.bz2"
	holds "$output" 'stop exited with 2'
	SESSION=$XWITNESS_ROOT/break LOG=$XWITNESS_ROOT/break/actions/generation-0001.jsonl
	cd "$SESSION/screenshots"
	same "$(identify -format '%wx%h ' ./*.png)" '1200x900 1200x900 1024x768 1024x768 1200x900 '
	run -1 grep 42 <(read_text 0003-emergency-break.png)
	holds "$(read_text 0004-emergency-break-result.png)" 'Result 42'
	same "$(pixel_digest 0005-resumed.png)" "$(pixel_digest 0001-listener.png)"
	same "$(jq -c '.target | [.kind, .title]' 0004-*.json)" '["cold-load","INTERNET|10.0.0.2 Cold Load Stream"]'
	same "$(recorded '.window | [.window_kind, .window_title]')" '["main","Genera on DIS-LOCAL-HOST"]'
	same "$(logged 'map(.outcome // empty) | unique')" '["succeeded"]'
	same "$(recorded "[.status, ($SHUTDOWN), .exit.signal, .unsaved_lisp_state_discarded]")" '["forced-stopped","yyyyyyyn",9,true]'
	same "$(recorded '[.save_world_invoked_by_harness, .process_checkpoint_created_by_harness, .save_world_performed,
		.guest_checkpoint_created, has("save_world_performed")]')" '[false,false,null,null,true]'
	same "$(recorded '.mutable_inputs.world | [.changed, .source_changed]')" '[false,false]'
}

@test "a sidecar carries the whole provenance" {
	stand_in
	ok genera start
	ok genera screenshot
	output=$(jq -c .provenance "$(field .sidecar)")
	is keys '["configuration","execution","host","host_settings","landlock_abi","log_markers","network","sandbox","time_service","time_service_exit","version","x_sandbox","x_server"]'
	local name
	for name in archive snap4 world debugger vlm .VLM /etc/hosts /etc/nsswitch.conf genera-x11.so genera-ifconfig.so \
		rfc868d netns-setup session-keeper guest/run time/run ld.so; do
		is ".execution.files[] | select(.name == \"$name\") | .sha256 | length" 64
	done
	is '.execution.files[] | select(.name == "genera-x11.so").sha256' "$(sha256 "$TEST_STAGE/prefix/lib/xwitness/genera-x11.so")"
	is '.host.sources | [.["shims/relay.c", "timed/rfc868d.c", "cli/genera/results.c"] | length]' '[64,64,64]'
	is .host.packages.xvfb "$(dpkg-query -W -f '${Version}' xvfb)"
	is '.x_server | [.modifier_map.mod2, (.absent_extensions | map(length))]' '[[113],[140,7]]'
	is '.log_markers | [.self_reported, (.observed | length)]' '[true,2]'
	is '.sandbox | [.capabilities.permitted, .default_route, .host_uid > 0]' '["0000000000001000",false,true]'
	is '.network.interfaces | [.tun0.addresses, .eth0.addresses, .eth0.mac, .eth0.running]' \
		'[["10.0.0.1/24"],["192.0.2.1/24"],"02:00:00:00:00:01",true]'
}

@test "tcpdump decodes the reply that the guest got, and the evidence is of that frame" {
	stand_in
	local before after seconds
	before=$(date +%s)
	ok genera start --env STAND_IN=noise
	after=$(date +%s)
	run -0 --separate-stderr tcpdump -envv -r - <"$RUNTIME/reply.pcap"
	holds "$output" '02:00:00:00:00:25 > 40:00:00:00:00:00, ethertype IPv4 (0x0800), length 46: (tos 0x0, ttl 64, id 0, offset 0, flags [none], proto UDP (17), length 32)'
	holds "$output" '10.0.0.1.37 > 10.0.0.2.1025: [no cksum] UDP, length 4'
	seconds=$(tail -c 4 "$RUNTIME/reply.pcap" | od -An -tu4 --endian=big)
	((((seconds - before - 2208988800) & 0xffffffff) <= after - before + 1))
	output=$(recorded .provenance.time_service)
	is '[.frames_ignored, .request.bytes, .request.source, .reply.seconds_since_1900]' \
		"[5,58,{\"mac\":\"40:00:00:00:00:00\",\"address\":\"10.0.0.2\",\"port\":1025},$((seconds))]"
	is .request.sha256 "$(request_digest)"
	is .reply.sha256 "$(tail -c 46 "$RUNTIME/reply.pcap" | sha256)"
	local evidence=$SESSION/logs/generation-0001/time-evidence.json
	same "$(recorded '.provenance.time_service_exit | "\(.code) \(.evidence_sha256)"')" "0 $(sha256 "$evidence")"
	same "$(member "$(recorded .supervisor_pid)" rfc868d)" ''
	sed -i s/1025/1026/ "$evidence"
	run -2 genera stop --timeout 0
	fails 1 verification-failed genera verify
	says 'not the evidence that its service left'
}

@test "every alias and window kind, and only three buttons" {
	stand_in
	ok genera start
	ok genera windows
	is '.windows | map(.window_kind)' '["cold-load","main"]'
	fails 100 bad-key genera key --window-kind cold-load nosuchkey
	fails 1 outside-window genera mouse click 1024 0 --window-kind cold-load
	fails 100 usage genera mouse scroll 5 5 down 1
	same "$(logged length)" 0
	ok genera key select function suspend resume clear-input complete help end rubout abort super return enter space escape
	same "$(keys_received Escape)" \
		'F1 F3 F4 F5 F10 F11 F12 KP_End Delete KP_Subtract Control_R Return Return space Escape'
	ok genera mouse click 5 5 --window-kind cold-load
	same "$(logged 'map(select(.phase == "intent") | .action + " " + .target.kind)')" \
		'["window-raise main","key main","window-raise cold-load","mouse-click cold-load"]'
	ok genera wait --stable-for 0
	same "$(logged '.[-2] | .action + " " + .target.kind')" 'window-raise main'
	fails 1 no-window genera key --window-kind debugger a
	same "$(logged '.[-1] | [.action, .outcome]')" '["key","refused"]'
	ok genera status
	is .window_title 'Genera on DIS-LOCAL-HOST'
}

@test "the request that the stand-in makes from the live keyboard has the published digest" {
	stand_in
	ok genera start
	same "$(sha256 "$RUNTIME/map-request")" e17ca71a9780516bee282b09c5297660122fca7806a111dc00771748e850fc71
	same "$(recorded '.provenance.x_server | {modifier_map, keymap}' | jq -S)" "$(jq -S '{modifier_map, keymap}' "$GENERA_PROFILE")"
	same "$(jq -c '[.modifier_map[][]] - (.keymap | keys | map(tonumber))' "$GENERA_PROFILE")" '[]'
	run -1 grep unmatched <(genera log)
}

@test "the Cold Load window is of kind debugger while Lisp is not running" {
	stand_in
	ok genera start --env STAND_IN=no-lisp
	ok genera wait --window-kind debugger
	is .window_title 'INTERNET|10.0.0.2 VLM Debugger'
	fails 1 no-window genera key --window-kind cold-load a
}

@test "an unknown kind is answered with each known one, once" {
	stand_in
	ok genera start
	fails 100 usage genera key --window-kind listener a
	same "$(grep -oE 'main|cold-load|debugger|genera-other' <<<"$stderr" | sort | paste -sd ' ')" 'cold-load debugger genera-other main'
}

@test "titles are sorted into the four kinds, the first match winning" {
	jq '{window_kinds}' "$GENERA_PROFILE" >profile.json
	ok xwitness start --profile profile.json -- "$TARGET" 'main,0,0,9,9,GENERA ON x cold load' 'main,10,0,9,9,Genera Cold Load' \
		'main,20,0,9,9,Genera VLM Debugger' 'main,30,0,9,9,Genera' 'main,40,0,9,9,xterm'
	ok xwitness windows
	is '.windows | map(.window_kind)' '["main","cold-load","debugger","genera-other","other"]'
}

@test "an orderly exit is recorded as one, and stop exits 0" {
	stand_in '.shutdown.kill_after = 30'
	stops_with orderly 0 yyyynnny
	is '[.status, .exit.code]' '["stopped",0]'
}

@test "a guest that ignores SIGTERM is forced, without the label of the stall" {
	stand_in '.shutdown.prompt_timeout = 0.3 | .shutdown.kill_after = 0.1'
	stops_with deaf 2 nnnnyynn
}

@test "an old prompt in the log is not answered" {
	stand_in '.shutdown.prompt_timeout = 0.3 | .shutdown.kill_after = 0.1'
	stops_with old-prompt 2 nnnnyynn
	holds "$(genera log)" '(yes or no) X connection to '
}

@test "an answer that brings no progress is not the confirmed stall" {
	stand_in '.shutdown.progress_timeout = 0.3 | .shutdown.kill_after = 0.1'
	stops_with no-progress 2 yynnyynn
}

@test "a stall that is cut short by another stop is not the confirmed stall" {
	stand_in '.shutdown.kill_after = 600'
	ok genera start
	genera stop >/dev/null 2>&1 3>&- &
	await text "$SESSION/logs/generation-0001/guest.log" 'X connection to '
	run -2 --separate-stderr genera stop --timeout 0
	is "$SHUTDOWN" yyyyyynn
	await exit $!
}

@test "a flood that pushes the prompt out of the log does not break the dialogue" {
	stand_in '.limits.log_bytes = 3072 | .shutdown.kill_after = 0.1 | .shutdown.prompt_timeout = 20 | .shutdown.progress_timeout = 20'
	stops_with flood 2 yyyyyyyn
	run -1 grep -F '(yes or no)' <(genera log)
}
