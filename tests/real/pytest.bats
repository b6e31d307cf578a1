#!/usr/bin/env bats

source "$BATS_TEST_DIRNAME/helpers.bash"

results() {
	verdicts out/report.xml
}

@test "pytest: a Qt suite in a virtual environment passes and fails as under xvfb-run" {
	enter_project pytest
	python3 -m venv --system-site-packages --without-pip .venv
	echo 'WORD = "quince"' >"$(echo .venv/lib/python*/site-packages)/only_in_venv.py"
	# As pip would install it.
	printf '#!%s\nimport pytest\nraise SystemExit(pytest.console_main())\n' "$PWD/.venv/bin/python" >.venv/bin/pytest
	chmod +x .venv/bin/pytest
	# shellcheck disable=SC1091
	source .venv/bin/activate
	EXPECTED_WORD=quince as_under_xvfb_run 0 'test_display:passed test_typing:passed' pytest --junitxml out/report.xml
	EXPECTED_WORD=medlar as_under_xvfb_run 1 'test_display:passed test_typing:failure' pytest --junitxml out/report.xml
}
