# $(call module,PATH,SOURCES,VERSION SCRIPT): a preload module. It links nothing from lib/.
define module
$(BUILD)/$1: $2 $3 $(wildcard $(dir $(firstword $2))*.h) $(BUILD)/obj/settings
	@$$(make_folder)
	$$(call announce,LINK,$$@)
	$$(COMPILE) -fPIC -shared -Wl,-z,relro,-z,now,-z,defs,--as-needed $(3:%=-Wl,--version-script=%) \
		$$(LDFLAGS) -o $$@ $2 -lX11
	@chmod 644 $$@
endef

shim = $(eval $(call module,lib/xwitness/$1.so,$2,shims/$1.map))$(eval \
	$(call product,shims,lib/xwitness/$1.so,644))

$(call shim,genera-ifconfig,shims/ifconfig.c)
$(call shim,genera-x11,shims/display.c shims/mismatch.c shims/relay.c)
$(call page,shims,genera-shims,7)
