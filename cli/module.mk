$(call program,cli,$(BIN)/xwitness,$(wildcard cli/*.c cli/*/*.c),-lcjson $(SHA256_LIBS))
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
