#!/usr/bin/env bats
# xvfb-guard, against real servers with one fault each.

source "$BATS_TEST_DIRNAME/helpers.bash"

SOUND='-nolisten tcp -extension MIT-SHM -screen 0 640x480x24'

# rejects 'XVFB OPTIONS' MESSAGE [GUARD OPTION...]
rejects() {
	fails 1 x-check-failed private with-xvfb "$1" xvfb-guard "${@:3}"
	says "$2"
}

@test "a sound server passes" {
	ok private with-xvfb "$SOUND" xvfb-guard --absent NO-SUCH-EXTENSION
	is '[.cookie_required, .listens_on_tcp, .absent_extensions]' '[true,false,["NO-SUCH-EXTENSION","MIT-SHM"]]'
}

@test "a server that admits a client without the cookie is refused" {
	rejects "$SOUND -ac" 'admits a client without a cookie'
}

@test "a server that listens on TCP is refused" {
	rejects "$SOUND -listen tcp" 'listens on TCP port 6000'
}

@test "a server with MIT-SHM is refused" {
	rejects '-nolisten tcp' 'extension MIT-SHM'
}

@test "a server with a reserved name is refused" {
	rejects "$SOUND" 'extension DAMAGE' --absent DAMAGE
}

@test "a server without XTEST is refused" {
	rejects "$SOUND -extension XTEST" 'lacks XTEST'
}

@test "a modifier map that the server does not take is refused" {
	fails 1 x-check-failed private with-xvfb "$SOUND" \
		sh -c 'xinput-send key --root --down shift >/dev/null && xvfb-guard --modifier shift=38'
	says 'did not take the modifier map'
	fails 100 usage xvfb-guard --modifier mod9=38
	fails 100 usage xvfb-guard --modifier mod1=38 --modifier mod2=38
}

@test "keysyms that the server does not take are refused" {
	# It gives a lone letter its capital.
	rejects "$SOUND" 'did not take the keysyms of keycode 38, which has 0x62 0x42' --key 38=0x62
	fails 100 usage xvfb-guard --key 7=Left
	fails 100 usage xvfb-guard --key 38=Sideways
	fails 100 usage xvfb-guard --key 38=Left,Up,Down
	fails 100 usage xvfb-guard --key 38=Left --key 38=Up
}

@test "a profile's keysyms are those that the guest receives, and that outside tools see afterwards" {
	echo '{"keymap": {"38": ["0x71", "0x51"], "24": ["Left"], "203": ["ISO_Level5_Shift"]}, "xdotool_keys": true}' >profile.json
	ok xwitness start --profile profile.json -- "$TARGET"
	same "$(recorded .provenance.x_server.keymap)" '{"24":["Left"],"38":["0x71","0x51"],"203":["ISO_Level5_Shift"]}'
	ok xwitness key 38 shift+38
	ok xwitness wait --file text --text qQ
	same "$(on_display xmodmap -pke | awk '$2 == 24 || $2 == 203 { print $4, $5 }' | xargs)" 'Left NoSymbol ISO_Level5_Shift NoSymbol'
}

@test "each keysym's name means what it does to X" {
	local names=(ISO_Level{3,5}_Shift Left Up Right Down Mode_switch {Num,Caps,Shift}_Lock {Shift,Control,Meta,Alt,Super,Hyper}_{L,R})
	jq -n '{keymap: ($ARGS.positional | with_entries(.key |= "\(. + 10)" | .value |= [.]))}' --args "${names[@]}" >profile.json
	ok xwitness start --profile profile.json -- "$TARGET"
	same "$(on_display xmodmap -pke | awk -v count=${#names[@]} '$2 >= 10 && $2 < 10 + count { print $4 }' | xargs)" "${names[*]}"
}

@test "outside tools see the state that the guard leaves" {
	echo '{"modifier_map": {"Mod2": [113], "mod3": [66]}}' >profile.json
	ok xwitness start --profile profile.json -- "$TARGET" main,1200,-10,200,200,corner
	on_display xmodmap -pm >map
	same "$(grep -E '^(lock|mod2|mod3)' map | xargs)" 'lock mod2 Left (0x71) mod3 Caps_Lock (0x42)'
	holds "$(on_display xset q)" 'auto repeat:  off'
	ok xwitness mouse down 1
	same "$(received down)" 'corner down 1 77,8'
	run -1 on_display env XAUTHORITY=/dev/null xdpyinfo
	run -1 grep -E 'MIT-SHM|GLX' <(on_display xdpyinfo)
}

@test "if a check fails, the guest never starts" {
	echo '{"absent_extensions": ["RENDER"]}' >profile.json
	fails 1 x-check-failed xwitness start --profile profile.json -- touch ran
	says RENDER
	[ ! -e "$RUNTIME/ran" ]
	same "$(recorded '[.status, .exit]')$(mentions "$SESSION")" '["failed",null]'
}

@test "an X server that does not start fails the start with its log" {
	mkdir -m 755 bin
	printf '#!/bin/sh\necho no screens found >&2\nexit 1\n' >bin/Xvfb
	chmod 755 bin/Xvfb
	PATH=$PWD/bin:$PATH fails 111 x-server-died xwitness start -- touch ran
	says 'no screens found'
	[ ! -e "$RUNTIME/ran" ]
}
