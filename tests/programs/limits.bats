#!/usr/bin/env bats
# The limits in xwitness(1): the largest that is stated passes a check, and one more is refused.

source "$BATS_TEST_DIRNAME/helpers.bash"

# edge MOST FUNCTION: the function prints a script for a number.
edge() {
	"$2" "$1" >script
	ok xwitness play --check script
	"$2" $(($1 + 1)) >script
	run -100 xwitness play --check script
}

# repeated N TEXT: each & in the text is the count.
repeated() { seq "$1" | sed "s|.*|$2|" | paste -sd ' '; }
step() { printf 'start --a11y -- xterm\n%s\n' "$*"; }

@test "the limits of a start" {
	screens() { echo "start $(repeated "$1" '--screen 100x100') -- xterm"; }
	dpi() { echo "start --dpi $1 -- xterm"; }
	ports() { echo "start $(repeated "$1" '--forward 80&') -- xterm"; }
	hosts() { echo "start $(repeated "$1" '--allow-host h&.example.org') -- xterm"; }
	edge 8 screens
	edge 960 dpi
	edge 16 ports
	edge 256 hosts
}

@test "the limits of input" {
	chord() { step key "$(echo a b c d e f g h i | cut -d ' ' -f "1-$1" | tr ' ' +)"; }
	pause() { step key --delay-ms "$1" a; }
	hold() { step key --hold-ms "$1" a; }
	drag() { step mouse drag --duration-ms "$1" 1 1 2 2; }
	clicks() { step mouse click --count "$1" 1 1; }
	coordinate() { step mouse move "$1" 1; }
	menu() { step menu "$(repeated "$1" 'item&')"; }
	text() { step type "$(head -c "$1" /dev/zero | tr '\0' a)"; }
	edge 8 chord
	edge 60000 pause
	edge 600000 hold
	edge 600000 drag
	edge 1000 clicks
	edge 32767 coordinate
	edge 16 menu
	edge $((1 << 20)) text
}

@test "the limits of waits, the clipboard and scripts" {
	convert -size 2x2 xc:red PNG24:red.png
	seconds() { step wait --stable-for 1 --timeout "$1"; }
	pictures() { step wait "$(repeated "$1" '--image red.png')"; }
	type_name() { step clipboard set --file red.png --type "a/$(head -c $(($1 - 2)) /dev/zero | tr '\0' b)"; }
	commands() { echo 'start -- xterm' && seq 2 "$1" | sed 's/.*/key a/'; }
	edge $((7 * 24 * 3600)) seconds
	edge 16 pictures
	edge 255 type_name
	edge 100000 commands
}
