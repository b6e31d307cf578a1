#!/usr/bin/env bats
# What keeps a Genera session from starting, or from counting as running.

source "$BATS_TEST_DIRNAME/genera.bash"

ZEROS=$(printf %064d 0)

# never_runs ERROR MESSAGE [START OPTION...]
never_runs() {
	fails 1 "$1" genera start "${@:3}"
	says "$2"
	same "$(recorded '[.status, .ready_at, .forced_after_confirmed_shutdown_stall]')$(mentions "$SESSION")" '["failed",null,false]'
}

# Leaves a start in the background whose stand-in is up, but has not asked for the time.
hold_at_time_gate() {
	genera start --env STAND_IN=no-time-request >result 2>/dev/null 3>&- &
	STARTER=$!
	await text "$SESSION/logs/generation-0001/guest.log" QueryExtension
	RESPONDER=$(member "$(recorded .supervisor_pid)" rfc868d)
}

@test "without the main window" {
	stand_in
	never_runs no-window 'Cold Load Stream' --env STAND_IN=no-main-window --timeout 4
}

@test "without the time records" {
	stand_in
	never_runs timeout 'no request for the time' --env STAND_IN=no-time-request --timeout 4
}

@test "frames that came in place of the time request are named, with the pin" {
	stand_in
	never_runs timeout 'no request for the time' --env STAND_IN=only-noise --timeout 4
	says 'ignored a frame of 42 bytes and type 0806'
	says 'ignored a datagram from 10.0.0.2 to 255.255.255.255, port 37, whose checksum is wrong; it has SHA-256 '
	says "and the pin is $(request_digest)"
}

@test "a modifier request that is not the pinned one is passed on, and the failure says how it differed" {
	stand_in '.modifier_map.mod3 = [203] | .modifier_map.mod4 += [207]'
	never_runs no-window 'no "genera-x11: replaced SetModifierMapping with QueryExtension" in its output' \
		--env STAND_IN=no-typed-map --timeout 4
	holds "$(recorded .failure.message)" \
		'unmatched SetModifierMapping of 140 bytes, where the pinned one has 148; mod3 lacks cf; mod4 also has cf;'
	stand_in
	never_runs no-window 'where the pinned one has 148; shift is in the order 3e 32; see' --env STAND_IN=other-order --timeout 4
}

@test "a pinned request that shares its write is not replaced, and the failure says so" {
	stand_in
	never_runs no-window 'it came with other requests, in a write of 152; see' --env STAND_IN=long-map-write --timeout 4
	never_runs timeout 'in time; genera-x11: unmatched GrabServer in a write of 12 bytes' --env STAND_IN=long-grab-write --timeout 4
}

@test "the stand-in's request follows the server's rows and keysyms" {
	stand_in '.modifier_map = {mod2: [113], mod3: []} | del(.keymap)'
	never_runs program-exited BadValue
	says 'unmatched SetModifierMapping of 132 bytes'
	stand_in '.keymap["108"] = ["Meta_R"]'
	never_runs program-exited BadValue
	says '148; mod3 lacks 6c'
}

@test "the stand-in's ifconfig line, address and title follow its arguments and its hosts file" {
	stand_in '(.program[2], .files[".VLM"]) |= sub("10.0.0.2"; "10.0.0.3")'
	never_runs program-exited 'ifconfig was really run'
	[ "$(stand-in-vlm --print-request 'tun0:10.0.0.3;mask=255.255.255.0;gateway=10.0.0.1' | sha256)" != "$(request_digest)" ]
	stand_in '.etc.hosts += "10.0.0.2 lispm\n"'
	ok genera start
	ok genera wait --window-kind cold-load
	is .window_title 'lispm Cold Load Stream'
}

@test "without either relay marker" {
	stand_in
	never_runs timeout 'replaced GrabServer' --env STAND_IN=no-grab-write --timeout 4
	never_runs timeout 'replaced SetModifierMapping' --env STAND_IN=no-map-write --timeout 4
}

@test "the stand-in does not come up without each thing that the harness supplies" {
	stand_in '.preload -= ["genera-x11.so"]'
	never_runs program-exited BadValue
	stand_in '.preload -= ["genera-ifconfig.so"]'
	never_runs program-exited 'ifconfig was really run'
	stand_in '.network.net_admin = false'
	never_runs program-exited 'Operation not permitted'
	stand_in 'del(.modifier_map)'
	never_runs program-exited Mod2
	stand_in 'del(.time_service)'
	never_runs no-window 'no main window' --timeout 4
}

@test "a request that is not the pinned one ends the start at once" {
	stand_in '.start_timeout = 600'
	never_runs digest-mismatch \
		"has SHA-256 $(STAND_IN=other-request request_digest), but its pin is $(request_digest)" --env STAND_IN=other-request
}

@test "the responder waits without capabilities, out of the guest's sight; its death ends the start" {
	stand_in '.start_timeout = 600'
	hold_at_time_gate
	local vlm
	vlm=$(pgrep -P "$(member "$(recorded .supervisor_pid)" guest-init)")
	same "$(awk '/^(CapPrm|CapEff|NoNewPrivs):/ { print $2 }' "/proc/$RESPONDER/status" | paste -sd ' ')" '0000000000000000 0000000000000000 1'
	[ "$(ps -o uid= -p "$RESPONDER")" -gt 0 ]
	grep -q ':0025 ' "/proc/$vlm/net/udp"
	[ "$(readlink "/proc/$RESPONDER/ns/pid")" != "$(readlink "/proc/$vlm/ns/pid")" ]
	same "$(grep -l rfc868d "/proc/$vlm/root/proc/"[0-9]*/comm)$(grep -c logs "/proc/$vlm/mountinfo")" 0
	kill -KILL "$RESPONDER"
	await exit "$STARTER"
	same "$(jq -c '[.error, .forced_stop, .forced_after_confirmed_shutdown_stall]' result)" '["service-failed",true,false]'
	holds "$(jq -r .message result)" 'killed by signal 9'
}

@test "a responder that leaves no exit record does not pass the gate" {
	stand_in '.start_timeout = 600'
	hold_at_time_gate
	kill -TERM "$RESPONDER"
	await exit "$STARTER"
	same "$(jq -r .error result) $(recorded .provenance.time_service_exit)" 'service-failed null'
}

@test "a wrong digest at each stage names the file and both digests, and nothing starts" {
	local input
	for input in archive snap4 world debugger vlm; do
		stand_in ".inputs.$input.sha256 = \"$ZEROS\""
		fails 1 digest-mismatch genera start
		says "$input ("
		says "has SHA-256 $(jq -r ".inputs.$input.sha256" "$STAND_IN/genera.json"), but its pin is $ZEROS"
		same "$(recorded .provenance.x_server)" null
		[ ! -e "$XWITNESS_ROOT/.base/$ZEROS" ]
		# Nothing is unpacked before both archives have been checked.
		[[ $input != @(archive|snap4) || ! -e $XWITNESS_ROOT/.base ]]
	done
}

@test "the real profile refuses the stand-in's archive" {
	fails 1 digest-mismatch genera start --archive "$STAND_IN/opengenera2.tar.bz2"
	says 89fb3e76b91d612834f565834dea950b603acf8f9dbacacdd0b1c3c284a2d36e
}

@test "only the named members are unpacked, once, by a tar in a sandbox; a spoiled base is refused" {
	stand_in '.program = ["true"] | del(.preload)'
	run -1 strace -f -z -s 500 -o calls -e trace=execve genera-computer-use start
	same "$(grep -cE 'execve\("[^"]*/tar"' calls) $(grep -E 'execve\("[^"]*/bwrap"' calls | grep -c -e '--unshare-net')" '4 5'
	same "$(find "$XWITNESS_ROOT" -name unwanted) $(find "$XWITNESS_ROOT/.base" -type f | wc -l)" ' 3'
	same "$(staged world .unpacked_now)" true
	fails 1 program-exited genera start
	same "$(staged world .unpacked_now)" false
	local base
	base=$(staged debugger .path)
	chmod u+w "$base"
	echo spoiled >>"$base"
	fails 1 digest-mismatch genera start
	says "$base"
}

@test "an archive without the member, and unpacking without a sandbox, are refused" {
	stand_in '.inputs.vlm.member = ["snap4/other"]'
	fails 1 bad-archive genera start
	says 'snap4/other'
	jq -n --arg path "$STAND_IN/snap4.tar.gz" --arg pin "$(sha256 "$STAND_IN/snap4.tar.gz")" --arg zeros "$ZEROS" \
		'{files: [{name: "a", $path, $pin}, {name: "b", from: "a", member: ["snap4/genera"], pin: $zeros}]}' >manifest
	fails 100 usage stage-verify prepare --base base manifest
	says 'needs a sandbox'
}

@test "a VLM, world or shim swapped between staging and launch stops the start" {
	stand_in
	mkdir -m 755 bin
	local file
	for file in genera Genera-8-5.vlod genera-x11.so .VLM; do
		# The tree runs grep between the two, so this wrapper is a place to do the swapping from.
		printf '#!/bin/sh\necho swapped >/tmp/xwitness/runtime/%s\nexec /usr/bin/grep "$@"\n' $file >bin/grep
		chmod 755 bin/grep
		fails 1 digest-mismatch env PATH="$PWD/bin:$PATH" genera-computer-use start --fresh
		says "($file) has SHA-256 $(sha256 <<<swapped)"
		same "$(genera log)" ''
	done
}

@test "a changed world is recorded and kept, is not called saved, and --fresh replaces it" {
	stand_in
	local pin
	pin=$(jq -r .inputs.world.sha256 "$STAND_IN/genera.json")
	ok genera start --env STAND_IN=write-world
	echo tampered >>"$RUNTIME/VLM_debugger"
	run -2 --separate-stderr genera stop --timeout 0
	is '.mutable_inputs.world | [.start_sha256, .end_sha256, .changed, .source_changed]' \
		"[\"$pin\",\"$(sha256 "$RUNTIME/Genera-8-5.vlod")\",true,false]"
	is .save_world_performed null
	ok genera start --env STAND_IN=orderly
	same "$(staged world '[.source_sha256 == .pin, .sha256 == .pin]') $(staged debugger '.sha256 == .pin')" '[true,false] true'
	ok genera stop
	ok genera start --fresh --env STAND_IN=orderly
	same "$(sha256 "$RUNTIME/Genera-8-5.vlod")" "$pin"
}

@test "doctor says where each missing input comes from, and passes once they are there" {
	stand_in
	OPENGENERA_ARCHIVE='' fails 1 not-ready genera doctor
	says "$HOME/opengenera2.tar.bz2"
	says www.unlambda.com/download/genera/
	is '.checks[-1] | [.check, .ok]' '["session",true]'
	cp "$STAND_IN/opengenera2.tar.bz2" "$HOME"
	OPENGENERA_ARCHIVE='' OPENGENERA_SNAP4=$STAND_IN/snap4.tar.gz ok genera doctor
}

@test "staging shows its progress on a terminal" {
	truncate -s 20M large
	jq -n --arg pin "$(sha256 large)" '{inputs: {large: {path: "large", sha256: $pin}}}' >profile.json
	run -1 script -qec 'xwitness start --profile profile.json -- true' /dev/null </dev/null
	holds "$output" 'large: 80%'
}
