SESSION_SOURCES := $(addprefix launch/,programs.c records.c summary.c log-reader.c trees.c)
VIEW_SOURCES := launch/probe/view.c launch/probe/judge.c launch/proc.c launch/trees.c
DIAGNOSIS_SOURCES := launch/cause.c launch/hint.c
RELAY_SOURCES := launch/relay/relay.c launch/relay/flow.c

$(call program,launch,$(BIN)/xwitness,$(wildcard launch/xwitness/*.c) launch/seal.c launch/evidence.c \
	$(addprefix launch/host/,toolchains.c program-file.c credentials.c) \
	launch/runtime/runtime.c $(DIAGNOSIS_SOURCES) $(SESSION_SOURCES),-lcjson $(SHA256_LIBS))
$(call program,launch,$(BIN)/xvfb-guard,$(wildcard launch/guard/*.c) launch/proc.c launch/cookie.c xinput/dial.c,$(X_LIBS) -lcjson)
$(call program,launch,$(LIBEXEC)/session-keeper,$(wildcard launch/keeper/*.c) launch/cookie.c $(DIAGNOSIS_SOURCES) \
	$(SESSION_SOURCES),-lcjson)
$(call program,launch,$(LIBEXEC)/session-ns,launch/session-ns.c,)
$(call program,launch,$(LIBEXEC)/sandbox,$(wildcard launch/sandbox/*.c) launch/trees.c,-lseccomp)
$(call program,launch,$(LIBEXEC)/sandbox-probe,launch/probe/sandbox-probe.c $(VIEW_SOURCES),-lcjson)
$(call program,launch,$(LIBEXEC)/session-audit,$(addprefix launch/probe/,session-audit.c census.c) \
	launch/summary.c $(VIEW_SOURCES),-lcjson)
$(call program,launch,$(LIBEXEC)/guest-init,$(wildcard launch/init/*.c),)
$(call program,launch,$(LIBEXEC)/guest-exec,$(addprefix launch/,relay/guest-exec.c relay/stdio.c \
	relay/flow.c),-lcjson)
$(call program,launch,$(LIBEXEC)/port-relay,launch/relay/port-relay.c $(RELAY_SOURCES),-lcjson)
$(call program,launch,$(LIBEXEC)/watch-relay,launch/relay/watch-relay.c $(RELAY_SOURCES),)
$(call program,launch,$(LIBEXEC)/with-display,launch/relay/with-display.c $(RELAY_SOURCES),)
$(call program,launch,$(LIBEXEC)/guest-file,$(addprefix launch/runtime/,guest-file.c runtime.c), \
	-lcjson $(SHA256_LIBS))
$(call program,launch,$(LIBEXEC)/guest-wait,$(addprefix launch/runtime/,guest-wait.c runtime.c) \
	launch/log-reader.c,-lcjson $(SHA256_LIBS))
$(call program,launch,$(LIBEXEC)/guest-log,launch/guest-log.c launch/log-watch.c,)
$(call program,launch,$(LIBEXEC)/host-provenance,launch/host-provenance.c,-lcjson)
$(call program,launch,$(LIBEXEC)/host-settings,$(addprefix launch/host/,host-settings.c settings.c packages.c \
	credentials.c) launch/trees.c,-lcjson $(SHA256_LIBS))
SCRIPT_SOURCES := $(addprefix launch/script/,words.c script.c check.c expect.c player.c) launch/records.c
$(call program,launch,$(LIBEXEC)/script-play,launch/script/script-play.c $(SCRIPT_SOURCES),-lcjson $(SHA256_LIBS))
$(call program,launch,$(LIBEXEC)/script-replay,launch/script/script-replay.c $(wildcard launch/script/derive*.c) \
	$(SCRIPT_SOURCES) launch/script/walk.c launch/evidence.c launch/seal.c,-lcjson $(SHA256_LIBS))
$(call program,launch,$(LIBEXEC)/script-suite,$(wildcard launch/suite/*.c) launch/script/words.c launch/records.c, \
	-lcjson $(SHA256_LIBS))
$(call page,launch,xwitness-script,5)
$(call page,launch,xwitness-profile,5)
$(call page,launch,xwitness-services,7)

$(foreach script,$(wildcard launch/services/*/*), \
	$(eval $(call product,launch,$(script:launch/%=$(LIBEXEC)/%),755)))
$(BUILD)/$(LIBEXEC)/services/%: launch/services/% $(BUILD)/obj/settings
	@$(make_folder)
	sed '1s|@EXECLINE_DIR@|$(EXECLINE_DIR)|' $< >$@
	@chmod 755 $@

$(foreach profile,$(wildcard launch/profiles/*.json),$(call data,launch,$(profile),$(profile:launch/%=%)))

$(eval $(call product,launch,$(BIN)/genera-computer-use,755))
$(call page,launch,genera-computer-use,1)
$(BUILD)/$(BIN)/%: launch/profiles/%
	@$(make_folder)
	install -m 755 $< $@

$(eval $(call product,launch,share/bash-completion/completions/xwitness,644))
$(eval $(call product,launch,share/bash-completion/completions/genera-computer-use,644))
$(BUILD)/share/bash-completion/completions/%: launch/completion.bash
	@$(make_folder)
	install -m 644 $< $@

# So that a record can name the source that its programs were built from.
$(eval $(call product,launch,share/xwitness/sources.sha256,644))
$(BUILD)/share/xwitness/sources.sha256: $(filter-out tests/% $(BUILD)/%,$(sort $(wildcard */*.[ch] */*/*.[ch]) launch/profiles/genera-computer-use))
	@$(make_folder)
	@sha256sum $^ >$@
	@chmod 644 $@
