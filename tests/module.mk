# $(call unit,NAME,SOURCES,LIBRARIES): tests/unit/NAME.c, with the modules that it tests.
unit = $(call helper,unit/$1,$2,$3 -lcmocka -lcjson)
helper = $(eval $(call executable,tests/$1,tests/$1.c $2,$3))$(eval HELPERS += $(BUILD)/tests/$1)

$(call unit,text)
$(call unit,json)
$(call unit,chain,record/chain.c,$(SHA256_LIBS))
$(call unit,presses,lib/x11/presses.c,-lxkbcommon)
$(call unit,target,lib/x11/target.c)
$(call unit,picture,lib/x11/picture.c lib/x11/pixels.c $(addprefix xshot/,palette.c png-chunk.c png-read.c) $(PNG_WRITER), \
	-lpng -lz $(PNG_WRITER_LIBS) $(SHA256_LIBS))
$(call unit,match,lib/x11/picture.c $(addprefix xshot/,match.c compare.c words.c),-lunistring $(SHA256_LIBS))
$(call unit,stillness,lib/x11/picture.c lib/x11/stillness.c,$(SHA256_LIBS))
$(call unit,view,agent/view.c)
$(call unit,scale,lib/x11/picture.c xshot/scale.c,$(SHA256_LIBS))
$(call unit,scrub,record/export/scrub.c)
$(call unit,ending,launch/keeper/ending.c)
$(call unit,frame,timed/frame.c)
$(call unit,log-watch)
$(call unit,cause)
$(call unit,configuration,cli/configure/profile-shape.c,$(SHA256_LIBS))
$(call unit,credentials)
$(call unit,manuscript,script/record/manuscript.c script/words.c)
$(call unit,trace,lib/x11/picture.c $(addprefix trace/,patches.c tally.c rfb.c) record/trace/pace.c,$(SHA256_LIBS))

# $(call fuzzer,NAME,SOURCES,LIBRARIES): tests/fuzz/NAME.c as a seeded unit test, and for libFuzzer.
FUZZ_SECONDS ?= 600
define fuzzer
$(call executable,tests/unit/fuzz-$1,tests/fuzz/$1.c tests/fuzz/seeded.c $2,$3 -lcjson)
HELPERS += $(BUILD)/tests/unit/fuzz-$1
fuzz: fuzz-$1
fuzz-$1: $(BUILD)/tests/unit/fuzz-$1
	@mkdir -p $(BUILD)/fuzz/$1-corpus && $$< $(BUILD)/fuzz/$1-corpus
	clang $$(LANGUAGE) -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		-o $(BUILD)/fuzz/$1 tests/fuzz/$1.c $2 $(LIB_SOURCES) $(SHA256_SOURCE) \
		$(filter-out %.o,$3 -lcjson $(SHA256_LIBS))
	cd $(BUILD)/fuzz && ASAN_OPTIONS=detect_leaks=0 ./$1 -fork=1 -ignore_timeouts=0 -ignore_ooms=0 \
		-timeout=10 -max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$1- $1-corpus
.PHONY: fuzz fuzz-$1
endef
$(eval $(call fuzzer,frame,timed/frame.c))
$(eval $(call fuzzer,json))
$(eval $(call fuzzer,script,script/words.c))
$(eval $(call fuzzer,profile,$(addprefix cli/configure/,profile.c profile-shape.c shape.c),$(SHA256_LIBS)))
$(eval $(call fuzzer,keys,lib/x11/presses.c,-lxkbcommon))
$(eval $(call fuzzer,log,record/chain.c,$(SHA256_LIBS)))

$(call helper,fixtures/target,,-lX11 -lxkbcommon)
$(call helper,fixtures/share-memory,,-lX11 -lXext)
$(call helper,fixtures/ask-several,,-lX11)
$(call helper,fixtures/await)
$(call helper,fixtures/pick,,-lcjson)
$(call helper,fixtures/try-calls)
$(call helper,fixtures/try-confined)
$(call helper,fixtures/misbehave,,-lX11 -lXtst)
$(call helper,fixtures/meddle,,-lX11 -lXtst)

STAND_IN := $(BUILD)/tests/fixtures/stand-in-vlm
HELPERS += $(STAND_IN) $(addprefix $(BUILD)/tests/fixtures/,shim-test below.so)
$(eval $(call executable,tests/fixtures/stand-in-vlm,$(wildcard tests/genera/vlm*.c),-lX11))
$(eval $(call executable,tests/fixtures/shim-test,tests/genera/shim-test.c, \
	-lX11 -lcmocka -pthread $(SHA256_LIBS)))
$(eval $(call module,tests/fixtures/below.so,tests/genera/below.c))

DESKTOP := $(BUILD)/tests/fixtures/desktop
HELPERS += $(DESKTOP)/target $(DESKTOP)/panel
$(foreach name,target panel,$(eval $(call executable,tests/fixtures/desktop/$(name), \
	tests/desktop/$(name).c,-lgtk-3 -lgdk-3 -latk-1.0 -lcairo -lgobject-2.0 -lglib-2.0)))
$(BUILD)/obj/tests/desktop/%.o: private INCLUDES = $(call system_includes,gtk+-3.0)

receipt: all $(DESKTOP)/target $(DESKTOP)/panel
	@rm -f $(BUILD)/receipt.json
	PATH='$(abspath $(BUILD))/bin':"$$PATH" tests/desktop/run $(DESKTOP) >$(BUILD)/receipt.draft
	$(BUILD)/bin/recordctl verify-receipt $(BUILD)/receipt.draft
	mv $(BUILD)/receipt.draft $(BUILD)/receipt.json

demo-genera: all $(STAND_IN)
	@tests/fixtures/make-stand-in $(STAND_IN) launch/profiles/genera.json $(BUILD)/stand-in
	@echo 'This runs a stand-in, not Genera.'
	@PATH='$(abspath $(BUILD))/bin':"$$PATH" doc/examples/genera-transcript \
		--profile $(BUILD)/stand-in/genera.json --archive $(BUILD)/stand-in/opengenera2.tar.bz2 \
		--input snap4=$(BUILD)/stand-in/snap4.tar.gz

# check-PIECE builds and installs that piece alone, and runs its unit tests and the tests with its tag.
CHECKS_record := unit/chain unit/scrub unit/fuzz-log
CHECKS_xinput := unit/presses unit/target unit/fuzz-keys fixtures/target
CHECKS_xshot := unit/picture unit/match unit/stillness unit/scale
CHECKS_trace := unit/trace fixtures/target
CHECKS_timed := unit/frame unit/fuzz-frame
CHECKS_shims := fixtures/shim-test fixtures/below.so
CHECKS_launch := unit/ending unit/log-watch unit/cause unit/credentials
CHECKS_cli := unit/configuration unit/fuzz-profile
CHECKS_script := unit/fuzz-script unit/manuscript
CHECKS_agent := unit/view
define check_piece
check-$1: $1 $(addprefix $(BUILD)/tests/,$(CHECKS_$1) fixtures/await fixtures/pick)
	@MAKE='$$(MAKE)' PIECE=$1 UNITS='$(notdir $(filter unit/%,$(CHECKS_$1)))' tests/run '$(BUILD)' unit pieces
.PHONY: check-$1
endef
$(foreach piece,$(PIECES),$(eval $(call check_piece,$(piece))))

# Packages, a clone and an archive, each of the last commit.
check-shipping: all $(BUILD)/tests/fixtures/await $(BUILD)/tests/fixtures/pick
	@MAKE='$(MAKE)' ORDINARY_USER=no CHECKOUT='$(CURDIR)' tests/run '$(BUILD)' ../shipping/clone ../shipping/debian

# TESTS names some of the files in tests/programs, without .bats, after "unit" if wanted; the default is all.
check: all $(HELPERS)
	@MAKE='$(MAKE)' tests/run '$(BUILD)' $(TESTS)

# Real tasks in large packaged programs. TESTS names files in tests/real.
check-programs: all $(HELPERS)
	@MAKE='$(MAKE)' tests/run '$(BUILD)' \
		$(addprefix ../real/,$(or $(TESTS),$(basename $(notdir $(wildcard tests/real/*.bats)))))

# The README's two commands on Debian 13. GOALS takes the place of the second one's check.
GOALS ?= check
IN_DEBIAN13 = tests/platforms/debian13 '$(BUILD)/debian13'
check-debian13: $(filter deps,$(MAKECMDGOALS))
	@$(IN_DEBIAN13) make deps demo
	@$(IN_DEBIAN13) make deps $(GOALS) TESTS='$(TESTS)'

check-arm64: $(filter deps,$(MAKECMDGOALS)) | $(filter check-debian13,$(MAKECMDGOALS))
	@$(IN_DEBIAN13) sh -ec 'make deps; tests/platforms/arm64'

check-glibc: $(filter deps,$(MAKECMDGOALS))
	@tests/platforms/glibc 2.39 '$(abspath $(BUILD))/glibc-2.39' $(LANGUAGE) $(WARNINGS) $(call system_includes,atspi-2)

# The long tests, as the caller alone. TESTS names files in tests/stress.
stress: all $(HELPERS)
	@MAKE='$(MAKE)' ORDINARY_USER=no tests/run '$(BUILD)' \
		$(addprefix ../stress/,$(or $(TESTS),$(basename $(notdir $(wildcard tests/stress/*.bats)))))

# ROWS names groups of tests/bench/rows.
$(eval $(call executable,tests/bench/stopwatch,tests/bench/stopwatch.c,))
$(eval $(call executable,tests/bench/bare,tests/bench/bare.c,-lXtst -lXdamage -lX11 $(SHA256_LIBS)))
$(eval $(call executable,tests/bench/least,tests/bench/least.c,$(SHA256_LIBS)))
bench: all $(addprefix $(BUILD)/tests/,bench/stopwatch bench/bare bench/least fixtures/target fixtures/await)
	@PATH='$(subst $() ,:,$(abspath $(addprefix $(BUILD)/,bin tests/bench tests/fixtures)))':"$$PATH" tests/bench/run $(ROWS)

lint: $(filter deps,$(MAKECMDGOALS))
	@tests/lint $(LANGUAGE) $(call system_includes,gtk+-3.0 atspi-2)

.PHONY: bench check check-arm64 check-debian13 check-glibc check-programs check-shipping demo-genera lint receipt stress
