#!/usr/bin/env bats
# The museum's command line, as genera-computer-use takes it. The guest is the stand-in.

source "$BATS_TEST_DIRNAME/genera.bash"

start_stand_in() {
	stand_in '.shutdown.kill_after = 0.1'
	ok genera start "$@"
}

# intended FILTER: of the parameters of the last action or wait.
intended() {
	logged "map(.parameters // empty)[-1] | $1"
}

@test "flags: --state-root before the verb" {
	stand_in
	local usual=$XWITNESS_ROOT root=$PWD/elsewhere
	ok genera --state-root elsewhere start --session s
	# So that the teardown finds it.
	XWITNESS_ROOT=$root
	is .session_dir "$root/s"
	XWITNESS_ROOT=$usual ok genera --session s --state-root=elsewhere key a
	is .action_log "$root/s/actions/generation-0001.jsonl"
	[ ! -e "$usual" ]
	fails 100 usage genera --state-root
	fails 100 usage genera --state-root '' status
	fails 100 usage xwitness --state-root elsewhere status
}

@test "flags: wait --interval, and a keycode as a key" {
	start_stand_in
	ok genera wait --interval 0.5 --stable-for 0
	fails 100 usage genera wait --interval often
	fails 100 usage xwitness wait --interval 0.5
	ok genera key 38 7 56
	same "$(keys_received b)" 'a 7 b'
}

@test "defaults: the wait's limit, the drag's pace and the label, unless they are given" {
	start_stand_in
	ok genera wait
	same "$(intended .timeout_ms)" 180000
	ok genera wait --timeout 7
	same "$(intended .timeout_ms)" 7000
	XWITNESS_CHECK='' run -0 genera wait --seconds 200
	ok genera mouse drag 1 1 90 90
	same "$(intended '[.steps, .duration_ms]')" '[10,500]'
	ok genera mouse drag 1 1 90 90 --steps 2 --duration-ms=0
	same "$(intended '[.steps, .duration_ms]')" '[2,0]'
	ok genera screenshot
	is .path "$SESSION/screenshots/0001-screen.png"
	ok genera screenshot --label own
	is .path "$SESSION/screenshots/0002-own.png"
}

@test "defaults: a key is held for 20 ms" {
	start_stand_in
	ok genera key a
	ok genera type b
	ok genera key c
	keys_received c
	# By the server's clock, which counts whole milliseconds.
	same "$(genera log | awk '$2 == "held" && ++count <= 2 { print ($3 >= 19) }' | xargs)" '1 1'
	same "$(intended '[.hold_ms, .delay_ms]')" '[20,40]'
}

@test "status exits 0 only while the session runs, and has live, display and current_window" {
	fails 1 not-running genera status
	start_stand_in
	ok genera window move 30 40
	ok genera status
	is '[.live, .display]' '[{"supervisor":true,"xvfb":true,"vlm":true},":0"]'
	is '.current_window | [.window_title, .window_geometry.x]' '["Genera on DIS-LOCAL-HOST",30]'
	run -2 genera stop
	run -1 genera status
	is '[.status, .live, .display, .current_window]' '["forced-stopped",{"supervisor":false,"xvfb":false,"vlm":false},null,null]'
	ok xwitness status
}

@test "status exits 1 when the VLM has died and the record does not say so yet" {
	start_stand_in
	local init vlm
	init=$(recorded .init_pid)
	vlm=$(pgrep -P "$init")
	kill -STOP "$init"
	kill -KILL "$vlm"
	await exit "$vlm"
	run --separate-stderr genera status
	kill -CONT "$init"
	same "$status $(field '[.status, .live]')" '1 ["running",{"supervisor":true,"xvfb":true,"vlm":false}]'
}

@test "stop exits 2 again after a forced stop, and 0 again after an orderly one" {
	start_stand_in
	run -2 genera stop
	run -2 genera stop
	ok xwitness stop
	stand_in '.shutdown.kill_after = 30'
	ok genera start --env STAND_IN=orderly
	ok genera stop
	ok genera stop
}

@test "stop says what became of the worlds, and whether the VLM was signalled" {
	local fields='[.base_world_unchanged, .private_world_changed_during_run, .vlm_signal_sent]' base
	start_stand_in --env STAND_IN=write-world
	run -2 --separate-stderr genera stop
	is "$fields" '[true,true,true]'
	ok genera start --fresh
	base=$(staged world .path)
	chmod u+w "$base"
	echo spoiled >>"$base"
	kill -KILL "$(pgrep -P "$(recorded .init_pid)")"
	ok genera wait --exit
	ok genera stop
	is "$fields" '[false,false,false]'
	ok genera stop --session none --discard
	is "$fields" '[null,null,null]'
}

@test "a bad point or button exits 1, and bad usage still 100" {
	start_stand_in
	fails 1 outside-window genera mouse move 1200 0
	fails 1 outside-window genera mouse click -1 0
	fails 1 usage genera mouse move 40000 0
	fails 1 usage genera mouse click 5 5 --button 4
	fails 1 usage genera mouse click 5 5 --button 0
	fails 1 usage genera mouse down 10
	fails 100 usage genera mouse click left top
	fails 100 usage genera mouse click 5
	fails 100 outside-window xwitness mouse move 1200 0
	same "$(logged length)" 0
}

@test "aliases apply to a whole argument only" {
	start_stand_in
	ok genera key end ctrl+End super super+a
	same "$(keys_received super-a)" 'KP_End Control_L control-End Control_R Super_L super-a'
}

@test "chords: meta is the guest's Meta, and a capital adds Shift" {
	start_stand_in
	ok genera key meta+x ctrl+X ctrl+meta+f
	same "$(keys_received control-meta-f)" \
		'Alt_L meta-x Control_L control-Shift_L control-shift-X Control_L control-Alt_L control-meta-f'
}

@test "an action has session, keys, character_count and action_log" {
	start_stand_in
	run -2 genera stop
	ok genera start
	ok genera key select a
	is '[.session, .keys]' '["default",["select","a"]]'
	same "$(tail -n 1 "$(field .action_log)" | pick .attempt_id)" "$(field .attempt_id)"
	ok genera type --enter -- '--é'
	is .character_count 3
	ok genera type --file <(printf fo)
	is .character_count 2
	ok genera type --file - <<<'u'
	is .character_count 2
	ok genera type --secret <<<'r'
	is '[has("character_count"), .character_count]' '[true,null]'
	await text "$SESSION/logs/generation-0002/guest.log" 'main key r'
	holds "$(genera log | sed -n 's/^main key //p' | paste -sd ' ')" 'minus minus eacute Return f o u Return r'
	XWITNESS_SESSION=default ok genera mouse move 5 5
	is '[.session, .action_log]' "[\"default\",\"$SESSION/actions/generation-0002.jsonl\"]"
}

@test "the values that differ from the museum's stay those of xwitness" {
	start_stand_in
	ok genera wait
	is .condition window
	ok genera wait --seconds 0
	is .condition seconds
	ok genera wait --stable-for 0
	is .condition stable-for
	ok genera key --down a
	is .action key
	fails 100 bad-key genera key nosuchkey
	says "$(field .message)"
}

@test "every other verb, and a picture on standard output, goes to xwitness unchanged" {
	local verb
	for verb in $(xwitness --help | awk '/^  [a-z]/ { print $1 }'); do
		same "$(genera "$verb" --list-options | grep -vx -- --interval=)" "$(xwitness "$verb" --list-options)"
	done
	start_stand_in
	genera screenshot --stdout >picture.png 2>/dev/null
	cmp picture.png "$SESSION/screenshots/0001-screen.png"
	run -7 genera exec sh -c 'exit 7'
	fails 100 usage genera strat
}

@test "a signal reaches the action, which logs how it ended" {
	start_stand_in
	genera-computer-use key --hold-ms 600000 a >/dev/null 2>&1 3>&- &
	keys_received a
	kill -TERM $!
	await exit $!
	await text "$SESSION/logs/generation-0001/guest.log" 'main held'
	same "$(logged 'map(select(.action == "key").outcome)[-1]')" failed-or-partial
}
