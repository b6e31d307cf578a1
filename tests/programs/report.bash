# Records to report on. report.bats reads them in Chromium, and tests/real/report.bats in Firefox.
# shellcheck disable=SC2034,SC2154

# A traced script that tolerates one failure, and then fails on a picture.
report_failed_script() {
	cat >edit.xw <<-END
		start --screen 400x300 -- $TARGET
		# Comments and empty lines count.

		screenshot --label first
		mouse click 100 60 --button 3 --count 2
		key F1 --screenshot
		try key --title none --timeout 0 x
		type needle
		screenshot --root
		expect image first.png --timeout 0.1
	END
	start_target
	xwitness screenshot --stdout >first.png 2>/dev/null
	ok xwitness stop --discard
	fails 1 timeout xwitness play --session default edit.xw
	ok xwitness report --output page.html
	ROOT_DIGEST=$(logged 'map(select(.target.kind == "root"))[0].result.pixel_sha256')
}

# 1,000 lines, each of which changes the screen.
report_long_script() {
	local n
	{
		echo "start --screen 400x300 -- $TARGET main,0,0,40,40,target"
		for n in $(seq 2 1001); do
			if [ "$n" = 500 ]; then echo 'type needle'; else echo "window move $((n % 300)) $((n / 5))"; fi
		done
	} >long.xw
	ok xwitness play --session default long.xw
	ok xwitness report --output page.html
	[ "$(field .frames)" -ge 999 ]
}
