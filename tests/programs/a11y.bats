#!/usr/bin/env bats
# Accessibility, on mousepad and on the fixture's GTK target.

source "$BATS_TEST_DIRNAME/helpers.bash"

start_gtk() {
	ok xwitness start --a11y --timeout 60 "$@" -- "$FIXTURES/desktop/target"
	await text "$SESSION/logs/generation-0001/guest.log" drawn
}

@test "a11y finds and clicks controls in mousepad" {
	ok xwitness start --a11y --timeout 60 -- mousepad
	ok xwitness window resize 400 300
	ok xwitness wait --stable-for 0.3 --region 0,0,300,20
	ok xwitness a11y tree
	is '[.self_reported, .truncated, .nodes[0].role, (.nodes | any(.role == "text" and (.states | index("editable"))))]' '[true,false,"frame",true]'
	fails 1 ambiguous-node xwitness a11y find --role menu
	is '.candidates | any(.name == "Edit")' true
	fails 1 no-node xwitness mouse click --role 'menu item' --name New
	ok xwitness mouse click --role menu --name File
	ok xwitness wait --window-kind popup
	fails 1 occluded xwitness mouse move --role text
	ok xwitness mouse click --role Menu_Item --name New
	is '[.window_kind, .node.name, .node.self_reported]' '["popup","New",true]'
	ok xwitness wait --title 'Untitled 2'
	ok xwitness menu File 'Save As...'
	ok xwitness mouse click --within dialog: --name Cancel
	ok xwitness wait --role dialog --gone
	ok xwitness stop
	ok xwitness verify
}

@test "and in FeatherPad, which is Qt 5" {
	ok xwitness start --a11y --timeout 60 -- featherpad
	# The name of a button that shows only an icon.
	ok xwitness wait --text Reload
	ok xwitness mouse click --role 'menu item' --name File
	ok xwitness wait --window-kind popup
}

@test "the bus, the registry and the client are sandboxed, and end with the session" {
	start_gtk
	local keeper name processes
	keeper=$(recorded .supervisor_pid)
	for name in dbus-daemon at-spi2-registr xa11y a11y-signpost; do
		ok "$LIBEXEC/sandbox-probe" "$(member "$keeper" $name)"
		is '.mounts | keys | any(test("X11|runtime"))' false
	done
	ok xwitness a11y find --role button --name Commit
	is .extents '{"x":80,"y":240,"width":360,"height":50}'
	processes=$(family "$keeper")
	kill -KILL "$(member "$keeper" dbus-daemon)"
	# shellcheck disable=SC2086
	await exit $processes
	same "$(recorded .failure.error)" service-failed
}

@test "without --a11y, or with a program that does not answer, nothing is found, sent or captured" {
	start_target
	fails 1 no-a11y xwitness a11y tree
	fails 1 no-a11y xwitness mouse click --name Commit
	same "$(received)" ''
	ok xwitness stop --discard
	start_gtk
	kill -STOP "$(member "$(recorded .supervisor_pid)" target)"
	fails 1 timeout xwitness a11y tree --timeout 0.5
	run -1 --separate-stderr xwitness screenshot --timeout 1
	same "$(ls -A "$SESSION/screenshots")" ''
}

@test "without the client that finds password fields, nothing is captured" {
	start_gtk
	local client
	client=$(member "$(recorded .supervisor_pid)" xa11y)
	kill -KILL "$client"
	await exit "$client"
	fails 1 no-a11y xwitness screenshot
	same "$(ls -A "$SESSION/screenshots")" ''
}

@test "a profile's required nodes gate every input" {
	echo '{"a11y": true, "require_nodes": [{"name": "Commit"}, {"role": "push button", "name": "Absent"}]}' >profile.json
	start_gtk --profile profile.json
	fails 1 no-node xwitness key a
	says Absent
	fails 1 no-node xwitness mouse click 30 220
	same "$(cat "$RUNTIME/events")$(logged 'map(.outcome // empty)')" '["refused","refused"]'
}

@test "a password field is blank in every picture, on its own screen only" {
	start_gtk --screen 800x600 --screen 800x600
	ok xwitness screenshot
	is .redactions '[{"x":20,"y":80,"width":360,"height":50}]'
	same "$(convert "$(field .path)" -crop 360x50+20+80 -format '%k %[hex:p{0,0}]' info:)" '1 000000'
	ok xwitness screenshot --root
	is .redactions '[{"x":80,"y":120,"width":360,"height":50}]'
	ok xwitness screenshot --root --screen-number 1
	is .redactions '[]'
}

@test "when GTK scales, controls are still blanked and clicked where they are" {
	start_gtk --env GDK_SCALE=2
	ok xwitness screenshot
	is .redactions '[{"x":40,"y":160,"width":720,"height":100}]'
	echo source >"$RUNTIME/source.txt"
	chmod 644 "$RUNTIME/source.txt"
	ok xwitness mouse click --name Commit
	await text "$RUNTIME/result.json" pasted_sha256
}

@test "a password field whose window cannot be told refuses the capture" {
	start_gtk
	local window
	window=$(field .window_id)
	on_display xdotool windowmove "$window" 3000 0
	fails 1 no-region xwitness screenshot --root
}

@test "a sensitive control that is not showing refuses the capture" {
	echo '{"a11y": true, "sensitive": [{"name": "Card number"}]}' >profile.json
	start_gtk --profile profile.json
	fails 1 no-region xwitness screenshot
	says 'Card number'
}

@test "at 144 dpi the scale is measured, and toolkits are told" {
	start_gtk --dpi 144 --screen 1200x900 --screen 640x480
	ok xwitness status
	is '.screens | map([.width, .width_mm, .scale])' '[[1200,212,1.5],[640,113,1.5]]'
	holds "$(on_display xdpyinfo)" '1200x900 pixels (212x159 millimeters)'
	holds "$(on_display xrdb -query)" $'Xft.dpi:\t144'
}
