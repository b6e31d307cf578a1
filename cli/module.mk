VERB_SOURCES := $(filter-out cli/xwitness.c cli/command-check.c,$(wildcard cli/*.c cli/*/*.c)) $(KEY_SOURCES)

$(call program,cli,$(BIN)/xwitness,cli/xwitness.c $(VERB_SOURCES),-lcjson -lxkbcommon $(SHA256_LIBS))
$(call program,cli,$(LIBEXEC)/command-check,cli/command-check.c $(VERB_SOURCES),-lcjson -lxkbcommon $(SHA256_LIBS))
$(call page,cli,xwitness-profile,5)

$(eval $(call product,cli,$(BIN)/genera-computer-use,755))
$(call page,cli,genera-computer-use,1)
$(BUILD)/$(BIN)/genera-computer-use: cli/genera-computer-use
	@$(make_folder)
	install -m 755 $< $@

$(eval $(call product,cli,share/bash-completion/completions/xwitness,644))
$(eval $(call product,cli,share/bash-completion/completions/genera-computer-use,644))
$(BUILD)/share/bash-completion/completions/%: cli/completion.bash
	@$(make_folder)
	install -m 644 $< $@
