# Starts the one form in any toolkit. matrix/form.py says what it holds, and what it writes down.
# shellcheck disable=SC2034

MATRIX=$(realpath "$(dirname "${BASH_SOURCE[0]}")/matrix")
TOOLKITS=(gtk3 gtk4 qt5 qt6 tk swing chromium firefox sdl xaw)

# form_words TOOLKIT: the options and the command for start or play, a word a line.
# What has to be compiled is kept for the other tests of the file.
form_words() {
	local built=${BATS_FILE_TMPDIR:-$PWD} python=(/usr/bin/python3 -B) words
	case $1 in
	gtk3 | gtk4 | tk | sdl) words=(-- "${python[@]}" "$MATRIX/$1.py") ;;
	qt5 | qt6) words=(-- "${python[@]}" "$MATRIX/qt.py" "${1#qt}") ;;
	swing)
		[ -e "$built/form.jar" ] || {
			javac -d "$built/classes" "$MATRIX/Form.java" &&
				jar --create --file "$built/form.jar" --main-class Form -C "$built/classes" .
		} || return
		words=(--put "$built/form.jar" -- java -jar form.jar)
		;;
	xaw)
		[ -e "$built/xaw-form" ] || cc -o "$built/xaw-form" "$MATRIX/xaw.c" -lXaw -lXt -lX11 || return
		words=(-- "$built/xaw-form")
		;;
	chromium)
		# The profile's options are for the browser, which here is not the first program.
		mapfile -t words < <(jq -r '.options[]' "$(dirname "$(command -v xwitness)")/../share/xwitness/profiles/chromium.json")
		words=(-- "${python[@]}" "$MATRIX/browser.py" chromium "${words[@]}")
		;;
	firefox) words=(-- "${python[@]}" "$MATRIX/browser.py" firefox-esr) ;;
	*) return 1 ;;
	esac
	printf '%s\n' --timeout 90 --ro "$MATRIX" "${words[@]}"
}

# start_form TOOLKIT [START OPTION...]
start_form() {
	local listed words
	listed=$(form_words "$1") || return
	mapfile -t words <<<"$listed"
	xwitness start "${@:2}" "${words[@]}"
}
