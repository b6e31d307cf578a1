#!/usr/bin/env bats
# Pictures, judged by ImageMagick, xwd and pngcheck.

source "$BATS_TEST_DIRNAME/helpers.bash"

# matches_xwd CROP: the last screenshot is that part of an independent capture of the screen.
matches_xwd() {
	local path
	path=$(field .path)
	on_display xwd -silent -root | convert xwd:- -crop "$1" +repage independent.png
	pngcheck -q "$path"
	is .png_sha256 "$(sha256 "$path")"
	is .pixel_sha256 "$(pixel_digest "$path")"
	is .pixel_sha256 "$(pixel_digest independent.png)"
}

@test "a screenshot is exactly the client area" {
	start_target main,40,50,1001,703,target
	ok xwitness screenshot
	is '[.width, .height, .clipped, .covered_by, .window_title]' '[1001,703,false,[],"target"]'
	matches_xwd 1001x703+42+52
	[ "$(identify -format %k "$(field .path)")" -gt 256 ]
	same "$(stat -c %a "$(field .path)")" 600
}

@test "pictures of few colours are right at every palette depth" {
	local colours
	for colours in 2 3 16 256 257; do
		start_target --colours $colours main,0,0,301,203,target
		ok xwitness screenshot
		matches_xwd 301x203+2+2
		same "$(identify -format %k "$(field .path)")" $colours
		ok xwitness stop
	done
}

@test "a region, and a whole screen" {
	ok xwitness start --screen 640X480 -- "$TARGET"
	ok xwitness screenshot --region 10,20,31,41
	matches_xwd 31x41+52+72
	ok xwitness screenshot --root
	is '[.window_kind, .width, .height]' '["root",640,480]'
	matches_xwd 640x480+0+0
	fails 100 outside-window xwitness screenshot --region 290,0,11,10
	fails 100 usage xwitness screenshot --region 0,0,0,10
	fails 100 usage xwitness screenshot --region 1,2,3
}

@test "what covers the window is in the picture, and is named" {
	start_target main,0,0,300,200,under popup,100,100,50,50,menu
	ok xwitness screenshot
	matches_xwd 300x200+2+2
	same "$(jq -c '.covered_by | map(.window_title)' "$(field .sidecar)")" '["menu"]'
}

@test "a window that is partly off the screen is clipped, and that is reported" {
	ok xwitness start --screen 200x150 -- "$TARGET" main,-22,48,300,200,target
	ok xwitness screenshot
	is '[.clipped, .region]' '[true,{"x":20,"y":0,"width":200,"height":100}]'
	matches_xwd 200x100+0+50
	fails 1 off-screen xwitness screenshot --region 0,0,10,10
}

@test "screens of 8, 16 and 30 bits give the colour that was asked for" {
	local depth
	for depth in 8 16 30; do
		ok xwitness start --screen 400x300x$depth -- "$TARGET"
		on_display xsetroot -solid '#ff00ff'
		ok xwitness screenshot --root --region 0,0,30,30
		matches_xwd 30x30+0+0
		# At 30 bits the server itself allots a little less than full intensity.
		[[ $(convert "$(field .path)" -format '%[hex:p{0,0}]' info:) = F[EF]00F[EF] ]]
		ok xwitness stop
	done
}

@test "--stdout prints the picture that was stored" {
	start_target
	xwitness screenshot --stdout >printed.png 2>result
	cmp printed.png "$(jq -r .path result)"
	run -1 --separate-stderr xwitness screenshot --stdout --title nothing
	same "$output" ''
	run -100 script -qec 'xwitness screenshot --stdout' /dev/null </dev/null
}

@test "a reader of --stdout that stalls does not hold up input" {
	start_target
	mkfifo pipe
	exec 8<>pipe
	head -c 65536 /dev/zero >&8
	xwitness screenshot --stdout >pipe 2>result 3>&- 8>&- &
	await text result png_sha256
	ok xwitness key a --timeout 5
	kill $!
}

@test "the sidecar holds the target, digests, log position and provenance" {
	start_target
	ok xwitness key a
	ok xwitness screenshot --label 'état final'
	is .sidecar "$SESSION/screenshots/0001-état final.json"
	output=$(cat "$(field .sidecar)")
	is '[.schema, .generation, .label, .target.kind, .target.title, .target.geometry.width]' '[1,1,"état final","main","target",300]'
	is .png_sha256 "$(sha256 "$SESSION/screenshots/0001-état final.png")"
	is .log "{\"count\":2,\"head\":\"$(sed -n 2p "$LOG" | tr -d '\n' | sha256)\"}"
	is .provenance "$(recorded .provenance)"
}

@test "numbers go on across generations, and a deleted picture does not free its number" {
	start_target
	ok xwitness screenshot --label a
	rm "$SESSION"/screenshots/0001-a.*
	ok xwitness screenshot --label a
	ok xwitness stop
	run -0 xwitness start -- "$TARGET"
	ok xwitness screenshot --label a
	same "$(cd "$SESSION/screenshots" && echo *.png)" '0002-a.png 0003-a.png'
}

@test "a label that is not a plain file name is refused" {
	start_target
	local label
	for label in '' ../up a/b .hidden -x $'a\nb' $'\xff' "$(printf %0101d 0)"; do
		fails 100 usage xwitness screenshot --label "$label"
	done
	same "$(ls -A "$SESSION/screenshots")$(cat "$LOG")" ''
}

@test "xshot digest agrees with ImageMagick on every kind of PNG" {
	local form
	convert -size 67x45 -seed 1 plasma:fractal \( +clone -fx 'i/w' \) -alpha off -compose CopyOpacity -composite source.png
	for form in PNG8:x.png PNG24:x.png PNG32:x.png PNG48:x.png PNG64:x.png '-interlace PNG PNG24:x.png' \
		'-colorspace Gray -depth 16 x.png' '-alpha off -colorspace Gray -depth 4 x.png' \
		'-alpha off -monochrome x.png' '-set gamma 0.6 PNG24:x.png'; do
		# shellcheck disable=SC2086
		convert source.png $form
		ok xshot digest x.png
		same "$form $(field '[.pixel_sha256, .png_sha256, .width]')" "$form [\"$(pixel_digest x.png)\",\"$(sha256 x.png)\",67]"
	done
	ok xshot digest - <x.png
}

@test "xshot digest refuses what is no PNG, is cut short, or is too large" {
	convert -size 50x50 -seed 1 plasma: whole.png
	head -c -20 whole.png >short.png
	fails 100 bad-image xshot digest short.png
	fails 100 bad-image xshot digest /dev/null
	fails 100 bad-file xshot digest missing.png
	# A header that claims 20000 by 20000, and the start of the data.
	base64 -d <<<iVBORw0KGgoAAAANSUhEUgAATiAAAE4gCAIAAABsEtFuAAAAAElEQVQ= >huge.png
	fails 100 too-large xshot digest huge.png
}

@test "xshot alone writes a file, and a failure spares the one that was there" {
	echo old >kept.png
	fails 1 no-window private with-xvfb '' xshot capture kept.png
	same "$(cat kept.png)" old
	ok private with-xvfb '-screen 0 64x48x24' xshot capture --root kept.png
	is .pixel_sha256 "$(pixel_digest kept.png)"
	fails 111 system private with-xvfb '' xshot capture --root /dev/full
}

@test "a capture that has waited for its window also waits until that is painted" {
	start_target --colours 1 main,0,0,100,100,late main,200,0,100,100,other
	ok xwitness key --title late F9
	on_display /tmp/xwitness/programs/xshot capture --title late --timeout 30 - >late.png 2>/dev/null 3>&- &
	local capturing=$!
	fails 1 timeout xwitness wait --title late --timeout 0.3
	ok xwitness key --title other F6
	# This one is busy for a while before it paints.
	ok xwitness key --title other F11
	wait "$capturing"
	same "$(convert late.png -format '%[pixel:p{20,30}]' info:)" 'srgb(255,0,0)'
}

@test "an input that ends its program at the press says that there is no picture" {
	ok xwitness start -- xcalc
	fails 1 not-running xwitness key q --screenshot
	is '[.outcome, .settled, .screenshot]' '["succeeded",false,null]'
}
