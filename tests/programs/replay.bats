#!/usr/bin/env bats
# Replaying records: one's own, and other people's.

source "$BATS_TEST_DIRNAME/genera.bash"

replay() {
	xwitness replay default --session again "$@"
}

@test "every kind of action reaches the program again as it did before" {
	echo -n secret >secret
	echo file >file
	start_target main,40,50,300,200,'a (b)' main,400,50,100,100,other dialog,600,50,50,50,ask
	local a=(--title '^a ')
	{
		xwitness type "${a[@]}" --enter $'-it\'s é\t\\'
		xwitness type "${a[@]}" --secret <secret
		xwitness key "${a[@]}" --down ctrl
		xwitness key --window "$(xwitness windows --title other | jq '.windows[0].window_id')" x minus
		xwitness release
		xwitness key --window-kind dialog --hold-ms 5 y
		run -1 xwitness key --title none z
		xwitness mouse "${a[@]}" click 5 6 --button 3 --count 2 --hold ctrl
		xwitness mouse "${a[@]}" drag 10 10 50 90 80 20 --steps 4 --duration-ms 0
		xwitness mouse --root scroll 450 100 left 2
		xwitness mouse --root down 2
		xwitness mouse --root up 2
		xwitness window "${a[@]}" resize 250 150
		xwitness key "${a[@]}" F1 --screenshot --redact 0,0,5,5
		xwitness wait "${a[@]}" --image "$(xwitness screenshot "${a[@]}" --region 15,25,50,20 | pick .path)"
		xwitness window --window-kind dialog close
		xwitness wait --window-kind dialog --gone
		xwitness put file
		xwitness clipboard set hello
		xwitness exec cp file copy
		run -1 xwitness exec false
		xwitness get copy
		xwitness key "${a[@]}" F8
		xwitness wait --exit
	} >/dev/null
	fails 1 no-file replay
	fails 100 no-secret replay --supply file </dev/null
	ok replay --supply file --secret secret --secret file
	is '[.equal, .changed_files, .skipped]' '[true,[],[13]]'
	diff "$RUNTIME/events" "$(field .runtime_dir)/events"
	xwitness replay --print --supply file >script
	run -1 grep 'secret$' <(grep -v -- --secret script)
	ok xwitness play --session third --secret secret --secret file script
	diff "$RUNTIME/events" "$(field .runtime_dir)/events"
}

@test "a run of mousepad replays equal" {
	echo 'First line' >notes.txt
	{
		xwitness start --put notes.txt -- mousepad notes.txt
		xwitness type --enter 'Déjà vu' --screenshot
		xwitness mouse click 20 12 --screenshot
		xwitness key Escape --settle
		xwitness key ctrl+s
		xwitness wait --title '^[^*]*notes.txt'
		xwitness get notes.txt
		xwitness stop
	} >/dev/null
	run -0 --separate-stderr xwitness replay
	is .equal true
	says "kept session $(field .session)"
	cmp "$RUNTIME/notes.txt" "$(field .runtime_dir)/notes.txt"
	echo 'Edited since' >notes.txt
	fails 1 digest-mismatch replay
	fails 1 replay-differs replay --put notes.txt --timeout 1
	is '[.step, .changed_files]' '[3,["notes.txt"]]'
}

@test "the stand-in Genera's transcript replays equal" {
	stand_in
	run -0 "$TEST_STAGE/examples/genera-transcript"
	ok xwitness replay break --session again
	is '[.equal, .status]' '[true,"forced-stopped"]'
	same "$(cd "$XWITNESS_ROOT/again/screenshots" && jq -r .pixel_sha256 ./*.json)" "$(cd "$XWITNESS_ROOT/break/screenshots" && jq -r .pixel_sha256 ./*.json)"
}

@test "a changed program is caught at the step where it first shows, with a difference" {
	printf '#!/bin/sh\nexec %s main,0,0,300,200,t hidden,100,100,50,50,late\n' "$TARGET" >program
	chmod 755 program
	{
		xwitness start --ro "$FIXTURES" -- ./program
		xwitness key F1 --screenshot --label marked
		xwitness wait --seconds 0.1
		xwitness screenshot --label same
		xwitness key F6 --screenshot --label second-window
		xwitness stop
	} >/dev/null
	run -1 grep -e --seconds <(xwitness replay --print)
	sed -i 's/hidden,100/hidden,110/' program
	fails 1 replay-differs replay --timeout 1
	is '[.equal, .step, .changed_files]' '[false,8,["program"]]'
	says 'step 8 (0003-second-window) differs'
	is .expected "$SESSION/screenshots/0003-second-window.png"
	same "$(convert "$(field .difference.path)" -format '%[hex:p{102,120}] %[hex:p{20,30}]' info: | cut -c 1-9)" 'FF0000 D3'
	ok replay --ignore 98,98,64,54
}

@test "someone else's record starts and mounts nothing that the caller has not named" {
	mkdir -m 755 shown
	echo private >shown/file
	{
		xwitness start --ro shown --env LOADED=1 --screen 640x480 -- "$TARGET"
		xwitness key F1 --screenshot
		xwitness exec true
		xwitness stop
		xwitness export --no-pixels bag
	} >/dev/null
	mkdir -m 700 elsewhere
	cp -a "$SESSION" elsewhere/
	export XWITNESS_ROOT=$PWD/elsewhere
	for record in default ./bag; do
		fails 1 not-allowed xwitness replay $record
		says 'name the program'
		fails 1 not-allowed xwitness replay $record -- "$TARGET"
		says '--allow'
		same "$(xwitness replay --print $record | grep -v '^#' | grep 'start\|exec')" 'start --fresh --screen=640x480'
		ok xwitness replay $record --allow true --session again -- "$TARGET"
		is '.withheld | map(split("=")[0])' '["--ro","--env"]'
		same "$(jq -c '.provenance.configuration | [.read_only, .environment.LOADED, .screens]' elsewhere/again/run.json)" '[[],null,["640x480x24"]]'
	done
}

@test "a host program is replayed only by name, and a damaged record not at all" {
	start_target
	xwitness with touch ran
	ok xwitness stop
	rm ran
	fails 1 not-allowed replay
	[ ! -e ran ]
	ok replay --allow touch
	rm ran
	cp -a "$SESSION" copy
	fails 1 not-allowed xwitness replay ./copy --allow touch -- "$TARGET"
	fails 100 usage xwitness replay default --session default
	chmod u+w "$LOG"
	sed -i s/ran/run/ "$LOG"
	fails 1 verification-failed replay --allow touch
}

@test "what a step ignored, a title that varies, and a label like ours do not mislead a replay" {
	cat >script <<-'END'
		start -- xterm -e sh -c 'printf "\033]0;%s\007" "$(date +%N)"; date +%N; echo ready >ready; cat'
		wait --file ready
		expect image first.png --ignore 0,0,200,16
		type hello --settle --ignore 0,0,200,16 --screenshot
	END
	ok xwitness play --session default --update script
	ok xwitness play --session default script
	ok replay
	is .pictures 2
	printf '%s\n' "start -- xterm -e sh -c 'date +%N; : >ready; cat'" 'wait --file ready' 'key a --screenshot --label failure' >script
	ok xwitness play --session default script
	fails 1 replay-differs replay --timeout 0.2
}

@test "a program's status must be the same, and a bag asks for the folders that it renamed" {
	mkdir -m 755 data
	echo 'exit 3' >data/run
	ok xwitness start --ro data -- "$TARGET"
	run -3 xwitness exec sh "$PWD/data/run"
	ok xwitness stop
	ok xwitness export bag
	local foreign=(./bag --session again --allow sh --ro data)
	fails 1 no-file xwitness replay "${foreign[@]}" -- "$TARGET"
	ok xwitness replay "${foreign[@]}" --folder "$(grep -o '/host-[0-9]*' <<<"$stderr" | head -n 1)=data" -- "$TARGET"
	echo 'exit 0' >data/run
	fails 1 replay-differs replay
	says 'status 0, not 3'
}

@test "an action that it does not know is an error" {
	start_target
	recordctl event "$SESSION" teleport <<<'{}'
	ok xwitness stop
	fails 1 unsupported xwitness replay
	says '"teleport"'
}
