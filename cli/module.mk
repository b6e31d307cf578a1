VERB_SOURCES := $(filter-out cli/xwitness.c cli/command-%.c cli/genera/%,$(wildcard cli/*.c cli/*/*.c)) $(KEY_SOURCES)

$(call program,cli,$(BIN)/xwitness,cli/xwitness.c $(VERB_SOURCES),-lcjson -lxkbcommon $(SMALL_SHA256_LIBS))
$(call program,cli,$(LIBEXEC)/command-check,cli/command-check.c $(VERB_SOURCES),-lcjson -lxkbcommon $(SMALL_SHA256_LIBS))
$(call program,cli,$(LIBEXEC)/command-resident,cli/command-resident.c $(VERB_SOURCES),-lcjson -lxkbcommon $(SMALL_SHA256_LIBS))
$(call page,cli,xwitness-profile,5)

$(call program,cli,$(BIN)/genera-computer-use,$(wildcard cli/genera/*.c),-lcjson)

$(eval $(call product,cli,share/bash-completion/completions/xwitness,644))
$(eval $(call product,cli,share/bash-completion/completions/genera-computer-use,644))
$(BUILD)/share/bash-completion/completions/%: cli/completion.bash
	@$(make_folder)
	install -m 644 $< $@
