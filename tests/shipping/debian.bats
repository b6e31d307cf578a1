#!/usr/bin/env bats
# The Debian packages. They are unpacked into a folder, since installing them would change the host.

source "$BATS_TEST_DIRNAME/shipping.bash"

PACKAGES=$BATS_FILE_TMPDIR

setup_file() {
	git clone -q "file://$CHECKOUT" "$PACKAGES/source"
	(cd "$PACKAGES/source" && dpkg-buildpackage --unsigned-source --unsigned-changes)
	rm -rf "$PACKAGES/source"
}

@test "there is a package for each piece and one for all, and lintian finds no error" {
	same "$(cd "$PACKAGES" && printf '%s\n' *.deb | cut -d _ -f 1 | grep -v dbgsym | LC_ALL=C sort | xargs)" \
		"$(echo xwitness xwitness-{agent,cli,launch,netns,record,script,shims,stage,timed,trace,xinput,xshot})"
	run -1 grep -i 'libx\|xvfb' <(dpkg-deb --field "$PACKAGES"/xwitness-record_*.deb Depends)
	run -0 lintian --allow-root --fail-on error "$PACKAGES"/*.changes
}

@test "all that make installs is in one package, and in no other" {
	local package
	make -s -C "$CHECKOUT" --dry-run install DESTDIR=. PREFIX=/usr | sed -n "s/^install -D .* '\\(.*\\)'$/\\1/p" | sort >installed
	for package in "$PACKAGES"/xwitness-*.deb; do
		dpkg-deb --fsys-tarfile "$package" | tar --list
	done | grep -v '/$\|/share/doc/\|/lib/debug/\|^./etc/' | sed 's/\.gz$//' | sort >packaged
	grep -q bin/xwitness installed
	diff installed packaged
}

@test "apt would install them; unpacked, with the source gone, an ordinary user runs the main job" {
	local package needed=("$PACKAGES"/xwitness_*.deb "$PACKAGES"/xwitness-{agent,cli,launch,record,script,stage,trace,xinput,xshot}_*.deb)
	run -0 apt-get --simulate --no-install-recommends install "${needed[@]}"
	same "$(grep -c '^Inst xwitness' <<<"$output")" 10
	write_main_job
	for package in "${needed[@]}"; do
		dpkg-deb --extract "$package" root
	done
	run -0 without_checkout ./main-job "$PWD/root/usr/bin"
	main_job_ran "$PWD/root/usr"
}
