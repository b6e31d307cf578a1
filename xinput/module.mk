$(call program,xinput,$(BIN)/xinput-send,$(CAMERA_SOURCES) $(WATCH_SOURCES) $(KEY_SOURCES) lib/x11/reach.c lib/x11/scrolling.c \
	$(addprefix xinput/,xinput-send.c sender.c conditions.c frame.c approval.c hold.c aim.c barrier.c focus.c held.c \
	settle.c idle.c keymap.c keyboard.c typist.c tk-grab.c leaving.c passwords.c pointer.c click-pace.c pace.c occlusion.c manage.c), \
	-lXtst -lXdamage $(X_LIBS) -lxkbcommon -lcjson $(SMALL_SHA256_LIBS))
$(call program,xinput,$(BIN)/xwindows,$(LOOKUP_SOURCES) xinput/xwindows.c,$(X_LIBS) -lcjson)
$(call program,xinput,$(BIN)/xselection,$(addprefix xinput/,xselection.c selection-owner.c \
	selection-fetch.c) $(LOOKUP_SOURCES),$(X_LIBS) -lcjson)
include xinput/controls/module.mk
