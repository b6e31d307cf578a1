#!/usr/bin/env bats
# Videos of a trace, through real ffmpeg.

source "$BATS_TEST_DIRNAME/helpers.bash"

@test "a video has the frames, with a ring at each click, and replaces only an earlier video" {
	ok xwitness start --trace --screen 400x300 -- "$TARGET"
	ok xwitness mouse click 200 100
	ok xwitness key F1 --settle
	ok xwitness stop
	local kind
	for kind in webm mp4; do
		ok xwitness report --video film.$kind
		same "$(ffprobe -v error -count_frames -show_entries stream=width,height,nb_read_frames -of csv=p=0 film.$kind)" "400,300,$(field .frames)"
		ok xwitness report --video film.$kind
	done
	# The window's inside begins at 42,52. Beside the click is the ring, and elsewhere the mark.
	reds() {
		ffmpeg -v error -i film.mp4 -filter:v "format=rgb24,crop=1:1:$1" -f rawvideo - | od -An -v -tu1 -w3 |
			awk '{ print ($1 > 180 && $2 < 70 && $3 < 90) ? "red" : "other" }' | uniq -c | awk '{ printf "%s ", $2 == "red" ? $1 : "-" }'
	}
	same "$(reds 230:152)" '- 3 - '
	[[ $(reds 82:87) =~ ^-\ [0-9]+\ $ ]]
	echo mine >mine.mp4
	fails 100 bad-file xwitness report --video mine.mp4
	fails 100 usage xwitness report --video film.avi
	fails 100 usage xwitness report --video film.mp4 --animation film.png
	fails 1 no-trace xwitness report --video film.mp4 --screen-number 1
	fails 1 missing-dependency env PATH="$TEST_STAGE/prefix/bin" xwitness report --video film.mp4
	ok xwitness export --no-pixels bag
	fails 1 no-trace xwitness report --video none.webm bag
	fails 100 usage xwitness report --video bag/inside.webm bag
	echo >>"$SESSION"/trace/generation-0001/0001.reel
	fails 1 verification-failed xwitness report --video none.webm
	[ ! -e none.webm ]
	truncate -s -1 "$SESSION"/trace/generation-0001/0001.reel
	start_target
	fails 1 no-trace xwitness report --video film.mp4
	same "$(cat mine.mp4) $(find . -maxdepth 1 -name '.xwitness-*')" 'mine '
}
