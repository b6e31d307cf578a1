#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

PROJECT='Scratch Projects/cat.sb'

# shows COLOUR REGION: waits until a strip of that colour is somewhere in there.
shows() {
	swatch strip.png "$1" 8x1
	ok xwitness wait --image strip.png --region "$2" --timeout 60
}

read_text() {
	convert "$1" -negate -resize 400% png:- | OMP_THREAD_LIMIT=1 tesseract - - --psm 7 2>/dev/null | tr -d ' '
}

@test "Squeak: a sprite is renamed and saved, and the session is replayed and curated" {
	ok xwitness start --profile squeak
	# The window comes before the image has drawn its project. This is the cat on its stage.
	shows '#FAA41A' 720,195,110,115
	ok xwitness mouse click 385 67
	# Squeak acts on a click only when no second one has followed, and drops keys until then.
	shows '#5A9BC9' 322,60,50,1
	ok xwitness type --enter Witness42
	ok xwitness wait --text Witness42 --region 318,56,92,22 --timeout 60
	ok xwitness mouse click 162 19
	shows '#D3D6D8' 400,545,100,15
	ok xwitness type --enter cat
	ok xwitness wait --file "$PROJECT" --text Witness42 --timeout 60
	ok xwitness screenshot --label renamed --region 318,56,92,22
	local picture digest
	picture=$(field .path) digest=$(field .png_sha256)
	ok xwitness stop
	same "$(xwitness get "$PROJECT" | head -c 10)" ScratchV02

	run -0 xwitness replay --session again default
	xwitness get --session again "$PROJECT" | grep -qa Witness42

	ok xwitness curate renamed catalog --purpose 'Shows a sprite that was renamed' --basis 'Made by this test' \
		--alt 'The name Witness42'
	same "$(sha256 catalog/*.png)" "$digest"
	cmp "$picture" catalog/*.png
	holds "$(read_text catalog/*.png)" Witness42
}
