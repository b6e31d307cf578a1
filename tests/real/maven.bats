#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

results() {
	verdicts out/surefire-reports/TEST-CounterTest.xml
}

@test "Maven: Swing tests are built, and pass and fail as under xvfb-run" {
	local test=(mvn --offline --batch-mode -Dmaven.repo.local=/usr/share/maven-repo test)
	# Such short runs spend most of their time in the optimizing compiler.
	export JAVA_TOOL_OPTIONS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
	enter_project maven
	EXPECTED_COUNT=1 as_under_xvfb_run 0 'counts:passed shows:passed' "${test[@]}"
	EXPECTED_COUNT=2 as_under_xvfb_run 1 'counts:failure shows:passed' "${test[@]}"
}
