$(call program,xinput,$(BIN)/xinput-send,$(CAMERA_SOURCES) $(WATCH_SOURCES) $(KEY_SOURCES) lib/x11/reach.c \
	$(addprefix xinput/,xinput-send.c sender.c conditions.c frame.c hold.c aim.c barrier.c focus.c held.c \
	settle.c idle.c keymap.c keyboard.c passwords.c pointer.c click-pace.c manage.c), \
	-lXtst -lXdamage -lX11-xcb -lX11 $(X_LIBS) -lxkbcommon -lcjson $(SHA256_LIBS))
$(call program,xinput,$(BIN)/xwindows,$(LOOKUP_SOURCES) xinput/xwindows.c,$(X_LIBS) -lcjson)
$(call program,xinput,$(BIN)/xselection,$(addprefix xinput/,xselection.c selection-owner.c \
	selection-fetch.c) $(LOOKUP_SOURCES),$(X_LIBS) -lcjson)
XA11Y_SOURCES := $(addprefix xinput/controls/,xa11y.c bus.c tree.c points.c contents.c describe.c listing.c)
$(call program,xinput,$(BIN)/xa11y,$(XA11Y_SOURCES) lib/x11/nodes.c,-latspi -lglib-2.0 -ldbus-1 -lcjson $(SHA256_LIBS))
$(call objects,$(XA11Y_SOURCES)): private INCLUDES = $(call system_includes,atspi-2)
$(call program,xinput,$(LIBEXEC)/xcontrol,$(addprefix xinput/controls/,xcontrol.c awaiting.c listing.c) \
	$(LOOKUP_SOURCES) lib/x11/nodes.c lib/x11/reach.c,$(X_LIBS) -lcjson $(SHA256_LIBS))
