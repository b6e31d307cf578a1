# Bash completion for xwitness(1). It asks the program for its verbs and flags.

# Names may hold anything, so they go through no expansion, as they would in compgen -W.
_xwitness_offer() {
	local name
	for name; do
		[[ -z $name || $name != "$current"* ]] || COMPREPLY+=("$(printf %q "$name")")
	done
}

_xwitness_offer_sessions() {
	local marker
	for marker in "${XWITNESS_ROOT:-${XDG_STATE_HOME:-$HOME/.local/state}/xwitness}"/*/.xwitness-session; do
		[ ! -e "$marker" ] || _xwitness_offer "$(basename "${marker%/*}")"
	done
}

_xwitness_offer_profiles() {
	local file installed
	installed=$(dirname "$(readlink -f "$(command -v "$program")")")/../share/xwitness/profiles
	for file in "${XDG_CONFIG_HOME:-$HOME/.config}"/xwitness/profiles/*.json "$installed"/*.json; do
		[ ! -e "$file" ] || _xwitness_offer "$(basename "$file" .json)"
	done
}

_xwitness_offer_operands() {
	case $verb:$previous in
	replay:replay | report:report | verify:verify) _xwitness_offer_sessions ;;
	start:-- | serve:-- | run:-- | mcp:-- | with:--) mapfile -t COMPREPLY < <(compgen -c -- "$current") ;;
	"$verb:$verb")
		mapfile -t words < <("$program" "$verb" --list-words 2>/dev/null)
		_xwitness_offer "${words[@]}"
		;;
	esac
}

_xwitness() {
	local program=$1 current=$2 previous=$3 at=1 verb words
	COMPREPLY=()
	[ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}
	[ "${COMP_WORDS[1]}" != --session ] || at=3
	verb=${COMP_WORDS[at]:-}
	if [ "$previous" = --session ] || [ "$previous" = --from ]; then
		_xwitness_offer_sessions
	elif [ "$previous" = --profile ]; then
		_xwitness_offer_profiles
	elif [ "$previous" = --window-kind ]; then
		_xwitness_offer main dialog popup other
	elif [ "$COMP_CWORD" = $at ]; then
		mapfile -t words < <("$program" --help | awk '/^  [a-z]/ { print $1 }')
		_xwitness_offer "${words[@]}"
	elif [[ $current == -* && " ${COMP_WORDS[*]:0:COMP_CWORD} " != *" -- "* ]]; then
		mapfile -t words < <("$program" "$verb" --list-options 2>/dev/null | tr -d =)
		_xwitness_offer "${words[@]}" --help
	else
		_xwitness_offer_operands
	fi
}

complete -o default -F _xwitness xwitness genera-computer-use
