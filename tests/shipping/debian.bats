#!/usr/bin/env bats
# The Debian packages. They are installed on overlays, in a mount namespace, so the host is not changed.

source "$BATS_TEST_DIRNAME/shipping.bash"

PACKAGES=$BATS_FILE_TMPDIR

setup_file() {
	git clone -q "file://$CHECKOUT" "$PACKAGES/source"
	(cd "$PACKAGES/source" && dpkg-buildpackage --unsigned-source --unsigned-changes)
	rm -rf "$PACKAGES/source"
}

@test "there is a package for each piece and one for all, and lintian finds no error" {
	same "$(cd "$PACKAGES" && printf '%s\n' *.deb | cut -d _ -f 1 | grep -v dbgsym | LC_ALL=C sort | xargs)" \
		"$(echo xwitness xwitness-{agent,launch,netns,record,shims,stage,timed,xinput,xshot})"
	run -1 grep -i 'libx\|xvfb' <(dpkg-deb --field "$PACKAGES"/xwitness-record_*.deb Depends)
	run -0 lintian --allow-root --fail-on error "$PACKAGES"/*.changes
}

# bats test_tags=root
@test "installed by dpkg, with the source gone, an ordinary user runs the main job" {
	[ "$(id -u)" = 0 ] || skip 'needs root'
	write_main_job
	mkdir layers
	cat >scenario <<-'END'
		mount -t tmpfs layers layers
		for tree in /usr /etc /var; do
			mkdir -p layers$tree/changes layers$tree/work
			mount -t overlay overlay -o lowerdir=$tree,upperdir=$PWD/layers$tree/changes,workdir=$PWD/layers$tree/work $tree
		done
		dpkg --no-triggers --install "$@"
		./main-job /usr/bin
	END
	run -0 without_checkout sh -e scenario "$PACKAGES"/xwitness_*.deb "$PACKAGES"/xwitness-{agent,launch,record,stage,xinput,xshot}_*.deb
	main_job_ran /usr
}
