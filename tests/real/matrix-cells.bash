# The cells of the matrix. Each acts on the form, and is judged by what that wrote down.
# None waits for anything before its input: that is the product's work.
# shellcheck disable=SC2154

TEXT='Zoë Ångström, Привет 你好 aa 1000!'
FORM=(--title '^Form')

# gets LINE...: what the form has received since the last call, with runs of drag as one.
gets() {
	local all
	EXPECTED+=("$@")
	all=$(printf '%s\n' "${EXPECTED[@]}")
	xwitness wait --file received --text "${*: -1}" --count "$(grep -cF -- "${*: -1}" <<<"$all")" --timeout 10 >/dev/null || true
	awk '$0 != "drag" || last != "drag"; { last = $0 }' "$RUNTIME/received" | diff - <(echo "$all")
}

# at X Y: a point of form.py's PLACES, in the window.
at() {
	echo $((LEFT + $1)) $((TOP + $2))
}

# click X Y [OPTION...]
click() {
	# shellcheck disable=SC2046
	ok xwitness mouse click $(at "$1" "$2") "${FORM[@]}" "${@:3}"
}

is_browser() {
	[[ $TOOLKIT == chromium || $TOOLKIT == firefox ]]
}

cell_text() {
	ok xwitness type --enter "$TEXT"
	gets "name $TEXT"
}

# Not a cell: the places of the later ones follow from the pad's.
find_pad() {
	swatch pad.png '#ff00ff' 460x100
	ok xwitness wait "${FORM[@]}" --stable-for 0.3
	ok xwitness wait "${FORM[@]}" --image pad.png --timeout 0
	LEFT=$(($(field .match.x) - 10)) TOP=$(($(field .match.y) - 190))
}

cell_chords() {
	ok xwitness key "${FORM[@]}" ctrl+shift+k ctrl+shift+k
	gets chord chord
}

cell_keypad() {
	ok xwitness key "${FORM[@]}" KP_1 Num_Lock KP_2 Num_Lock Caps_Lock a Caps_Lock KP_Enter
	TYPED=${TEXT}12a
	gets "name $TYPED"
}

cell_paste() {
	ok xwitness clipboard set ' déjà'
	ok xwitness key "${FORM[@]}" ctrl+v --settle
	ok xwitness key "${FORM[@]}" Return
	TYPED+=' déjà'
	gets "name $TYPED"
}

cell_clicks() {
	click 30 200
	click 30 200
	gets 'press 1 1 20,10' 'release 1 20,10' 'press 1 1 20,10' 'release 1 20,10'
	click 90 200 --count 2
	gets 'press 1 1 80,10' 'release 1 80,10' 'press 1 2 80,10' 'release 1 80,10'
	click 150 200 --count 3
	gets 'press 1 1 140,10' 'release 1 140,10' 'press 1 2 140,10' 'release 1 140,10' 'press 1 3 140,10' 'release 1 140,10'
	click 210 200 --button 3
	gets 'press 3 1 200,10' 'release 3 200,10'
}

# shellcheck disable=SC2046
cell_drag() {
	ok xwitness mouse drag $(at 50 250) $(at 350 260) "${FORM[@]}"
	gets 'press 1 1 40,60' drag 'release 1 340,70'
}

# shellcheck disable=SC2046
cell_scroll() {
	ok xwitness mouse scroll $(at 400 220) down 1 "${FORM[@]}"
	gets 'scroll down'
	ok xwitness mouse scroll $(at 400 220) up 1 "${FORM[@]}"
	gets 'scroll up'
}

# Once it has settled, the effect is there without any further wait.
cell_settle() {
	click 60 115 --settle
	is .settled true
	holds "$(tail -n 1 "$RUNTIME/received")" "save $TYPED|"
	gets "save $TYPED||false|Red|"
}

cell_dialog() {
	local dialog=(--title '^Question$')
	! is_browser || dialog=("${FORM[@]}")
	click 200 25
	ok xwitness key "${FORM[@]}" F2
	ok xwitness type "${dialog[@]}" --timeout 30 --enter "$TEXT"
	gets "answer $TEXT"
	is_browser || ok xwitness wait "${dialog[@]}" --gone
}

# shellcheck disable=SC2046
cell_modal() {
	ok xwitness key "${FORM[@]}" F2
	ok xwitness wait --title '^Question$'
	fails 1 modal-dialog xwitness type "${FORM[@]}" --enter lost
	fails 1 modal-dialog xwitness mouse click $(at 20 280) "${FORM[@]}"
	ok xwitness type --title '^Question$' --enter kept
	gets 'answer kept'
	ok xwitness wait --title '^Question$' --gone
}

cell_windows() {
	ok xwitness key "${FORM[@]}" F3
	ok xwitness type --title '^Second' --timeout 30 --enter one
	gets 'note one'
	ok xwitness key "${FORM[@]}" Return
	gets "name $TYPED"
	ok xwitness key --title '^Second' Return
	gets 'note one'
}
