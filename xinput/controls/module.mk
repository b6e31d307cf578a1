XA11Y_SOURCES := $(addprefix xinput/controls/,xa11y.c bus.c tree.c quirks.c points.c labels.c contents.c \
	describe.c listing.c listener.c)
$(call program,xinput,$(BIN)/xa11y,$(XA11Y_SOURCES) lib/x11/nodes.c,-latspi -lglib-2.0 -ldbus-1 -lcjson $(SHA256_LIBS))
$(call program,xinput,$(LIBEXEC)/xcontrol,$(addprefix xinput/controls/,xcontrol.c awaiting.c listing.c) \
	$(LOOKUP_SOURCES) lib/x11/nodes.c lib/x11/reach.c lib/x11/scrolling.c,$(X_LIBS) -lcjson $(SHA256_LIBS))
$(call program,xinput,$(LIBEXEC)/a11y-signpost,xinput/controls/a11y-signpost.c,-ldbus-1)
$(call objects,$(XA11Y_SOURCES) xinput/controls/a11y-signpost.c): private INCLUDES = $(call system_includes,atspi-2)
$(call page,xinput,xwitness-locators,7)
