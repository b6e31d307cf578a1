# $(call unit,NAME,SOURCES,LIBRARIES): tests/unit/NAME.c, with the modules that it tests.
unit = $(call helper,unit/$1,$2,$3 -lcmocka -lcjson)
helper = $(eval $(call executable,tests/$1,tests/$1.c $2,$3))$(eval HELPERS += $(BUILD)/tests/$1)

$(call unit,text)
$(call unit,json)
$(call unit,chain,record/chain.c,$(SHA256_LIBS))
$(call unit,presses,xinput/presses.c,-lxkbcommon)
$(call unit,target,xinput/target.c xinput/box.c)
$(call unit,picture,xinput/box.c $(addprefix xshot/,picture.c pixels.c palette.c png-read.c) $(PNG_WRITER), \
	-lpng $(PNG_WRITER_LIBS) $(SHA256_LIBS))
$(call unit,ending,launch/keeper/ending.c)
$(call helper,fixtures/target,,-lX11 -lxkbcommon)
$(call helper,fixtures/await)
$(call helper,fixtures/try-calls)

# TESTS names some of the files in tests/programs, without .bats; the default is all.
check: all $(HELPERS)
	@MAKE='$(MAKE)' tests/run '$(BUILD)' $(TESTS)

lint: $(filter deps,$(MAKECMDGOALS))
	@tests/lint $(LANGUAGE)

.PHONY: check lint
