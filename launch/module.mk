VIEW_SOURCES := launch/probe/view.c launch/probe/judge.c launch/proc.c
RELAY_SOURCES := launch/relay/relay.c launch/relay/flow.c

$(call program,launch,$(BIN)/xvfb-guard,$(wildcard launch/guard/*.c) launch/proc.c launch/cookie.c lib/x11/dial.c,-lxcb -lXau -lcjson)
$(call program,launch,$(LIBEXEC)/session-keeper,$(wildcard launch/keeper/*.c) launch/cookie.c launch/memo-file.c,-lXau -lcjson)
$(call program,launch,$(LIBEXEC)/xmaximize,launch/xmaximize.c lib/x11/dial.c,-lxcb -lXau)
$(call program,launch,$(LIBEXEC)/xkb-memo,launch/xkb-memo.c,)
$(call program,launch,$(LIBEXEC)/session-ns,launch/session-ns.c,)
$(call program,launch,$(LIBEXEC)/sandbox,$(wildcard launch/sandbox/*.c),-lseccomp)
$(call program,launch,$(LIBEXEC)/sandbox-probe,launch/probe/sandbox-probe.c $(VIEW_SOURCES),-lcjson)
$(call program,launch,$(LIBEXEC)/session-audit,$(addprefix launch/probe/,session-audit.c census.c) $(VIEW_SOURCES),-lcjson)
$(call program,launch,$(LIBEXEC)/guest-init,$(wildcard launch/init/*.c),)
$(call program,launch,$(LIBEXEC)/guest-exec,$(addprefix launch/relay/,guest-exec.c stdio.c flow.c),-lcjson)
$(call program,launch,$(LIBEXEC)/port-relay,launch/relay/port-relay.c launch/relay/listeners.c $(RELAY_SOURCES),-lcjson)
$(call program,launch,$(LIBEXEC)/guest-listen,launch/proxy/guest-listen.c launch/relay/listeners.c,)
$(call program,launch,$(LIBEXEC)/watch-relay,launch/relay/watch-relay.c $(RELAY_SOURCES),)
$(call program,launch,$(LIBEXEC)/with-display,launch/relay/with-display.c $(RELAY_SOURCES),)
$(call program,launch,$(LIBEXEC)/guest-file,launch/runtime/guest-file.c,-lcjson $(SHA256_LIBS))
$(call program,launch,$(LIBEXEC)/guest-wait,launch/runtime/guest-wait.c,-lcjson $(SHA256_LIBS))
$(call program,launch,$(LIBEXEC)/guest-log,launch/guest-log.c,)
$(call program,launch,$(LIBEXEC)/host-provenance,launch/host/host-provenance.c,-lcjson)
$(call program,launch,$(LIBEXEC)/host-settings,$(addprefix launch/host/,host-settings.c memo.c settings.c packages.c) \
	launch/memo-file.c, \
	-lcjson $(SHA256_LIBS))
$(call page,launch,xwitness-services,7)

# These are loaded into squid and Xvfb, which have no sanitizer's runtime.
$(foreach name,proxy-sockets gl-memo,$(eval $(call product,launch,$(LIBEXEC)/$(name).so,755)))
$(call page,launch,gl-memo,8)
$(BUILD)/$(LIBEXEC)/proxy-sockets.so: launch/proxy/proxy-sockets.c launch/proxy/sockets.h
$(BUILD)/$(LIBEXEC)/gl-memo.so: launch/gl-memo.c launch/gl-memo.h lib/base/clock.h
$(BUILD)/$(LIBEXEC)/proxy-sockets.so $(BUILD)/$(LIBEXEC)/gl-memo.so: $(BUILD)/obj/settings
	@$(make_folder)
	$(call announce,LINK,$@)
	$(COMPILE) -fno-sanitize=all -fPIC -shared -Wl,-z,relro,-z,now,-z,defs $(LDFLAGS) -o $@ $(filter %.c,$^)
	@chmod 755 $@

$(foreach script,$(wildcard launch/services/*/*), \
	$(eval $(call product,launch,$(script:launch/%=$(LIBEXEC)/%),755)))
$(BUILD)/$(LIBEXEC)/services/%: launch/services/% $(BUILD)/obj/settings
	@$(make_folder)
	sed '1s|@EXECLINE_DIR@|$(EXECLINE_DIR)|' $< >$@
	@chmod 755 $@

$(foreach profile,$(wildcard launch/profiles/*.json),$(call data,launch,$(profile),$(profile:launch/%=%)))

# So that a record can name the source that its programs were built from.
$(eval $(call product,launch,share/xwitness/sources.sha256,644))
$(BUILD)/share/xwitness/sources.sha256: $(filter-out tests/% $(BUILD)/%,$(sort $(wildcard */*.[ch] */*/*.[ch])))
	@$(make_folder)
	@sha256sum $^ >$@
	@chmod 644 $@
