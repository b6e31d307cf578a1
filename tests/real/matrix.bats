#!/usr/bin/env bats
# The same input in every toolkit. The manual's table says which cells each has, and all must be right.
# bats file_tags=root

source "$BATS_TEST_DIRNAME/helpers.bash"
source "$BATS_TEST_DIRNAME/matrix.bash"
source "$BATS_TEST_DIRNAME/matrix-cells.bash"

CELLS=(text chords keypad paste clicks drag scroll settle dialog modal windows)

# What the form has no part for.
lacks() {
	case $TOOLKIT-$1 in
	sdl-paste | sdl-settle | sdl-dialog | sdl-modal | sdl-windows | xaw-paste | chromium-modal | firefox-modal) ;;
	*) return 1 ;;
	esac
}

# row TOOLKIT NAME [START OPTION...]: runs its cells, and compares them with that row of the manual.
row() {
	local cell verdicts="| $2 |"
	TOOLKIT=$1 EXPECTED=()
	[ "$1" != chromium ] || needs_browser chromium
	[ "$1" != firefox ] || needs_browser firefox-esr
	# The Athena text widget holds only Latin-1, and the form writes that as it is.
	[ "$1" != xaw ] || TEXT='Zoe, aa 1000!'
	ok start_form "$1" "${@:3}"
	for cell in "${CELLS[@]}"; do
		echo "cell $cell"
		if lacks "$cell"; then
			verdicts+=' - |'
		else
			"cell_$cell"
			verdicts+=' yes |'
		fi
		[ "$cell" != text ] || find_pad
	done
	same "$(grep -F "| $2 |" "$TEST_STAGE/from-xdotool.md")" "$verdicts"
}

@test "GTK 3" { row gtk3 'GTK 3'; }
@test "GTK 3, with a window manager" { row gtk3 'GTK 3' --wm; }
@test "GTK 4" { row gtk4 'GTK 4'; }
@test "GTK 4, with a window manager" { row gtk4 'GTK 4' --wm; }
@test "Qt 5" { row qt5 'Qt 5'; }
@test "Qt 5, with a window manager" { row qt5 'Qt 5' --wm; }
@test "Qt 6" { row qt6 'Qt 6'; }
@test "Qt 6, with a window manager" { row qt6 'Qt 6' --wm; }
@test "Tk" { row tk 'Tk'; }
@test "Tk, with a window manager" { row tk 'Tk' --wm; }
@test "Swing" { row swing 'Swing'; }
@test "Swing, with a window manager" { row swing 'Swing' --wm; }
@test "Chromium" { row chromium 'Chromium'; }
@test "Chromium, with a window manager" { row chromium 'Chromium' --wm; }
@test "Firefox" { row firefox 'Firefox'; }
@test "Firefox, with a window manager" { row firefox 'Firefox' --wm; }
@test "SDL 2" { row sdl 'SDL 2'; }
@test "SDL 2, with a window manager" { row sdl 'SDL 2' --wm; }
@test "Xaw" { row xaw 'Xaw'; }
@test "Xaw, with a window manager" { row xaw 'Xaw' --wm; }

@test "Swing's frames do not become dialogs while a modal dialog blocks them" {
	ok start_form swing --wm
	ok xwitness key --title Form F3 --timeout 60
	ok xwitness wait --title Second --timeout 60
	ok xwitness key --title Form F2
	ok xwitness wait --title Question --timeout 60
	ok xwitness wait --title Question --stable-for 0.5
	ok xwitness windows
	is '[.windows[] | select(.window_kind == "dialog").window_title]' '["Question"]'
}
