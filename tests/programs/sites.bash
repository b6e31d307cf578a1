# For tests of --allow-host. A session that is started among_sites has no other network than theirs.
# shellcheck disable=SC2034

make_sites() {
	unshare "${AS_OURSELVES[@]}" --net --mount sites >sites.log 2>&1 3>&- &
	SITES=$!
	SERVERS+=("$SITES")
	await text sites.log ready
}

among_sites() {
	local user=()
	[ "$(id -u)" = 0 ] || user=(--user --preserve-credentials)
	nsenter --target "$SITES" "${user[@]}" --net --mount env --chdir "$PWD" "$@"
}

# verdicts_logged: each different line of the log of hosts, without its time and address.
verdicts_logged() {
	xwitness log network | cut -d ' ' -f 2-4 | LC_ALL=C sort -u | paste -sd ';'
}
