# Window lookup and the one way to pixels, which xinput-send, xshot and xwait all link.
LOOKUP_SOURCES := $(addprefix xinput/,scene.c target.c connection.c dial.c)
X_LIBS := -lxcb -lXau
CAMERA_SOURCES := $(LOOKUP_SOURCES) xinput/nodes.c $(addprefix xshot/,camera.c capture.c picture.c pixels.c ppm.c)
WATCH_SOURCES := xinput/display.c xshot/watch.c xshot/stillness.c

$(call program,xinput,$(BIN)/xinput-send,$(CAMERA_SOURCES) $(WATCH_SOURCES) \
	$(addprefix xinput/,xinput-send.c sender.c conditions.c frame.c hold.c aim.c barrier.c focus.c held.c \
	settle.c idle.c presses.c keymap.c keyboard.c pointer.c click-pace.c manage.c), \
	-lXtst -lXdamage -lX11-xcb -lX11 $(X_LIBS) -lxkbcommon -lcjson $(SHA256_LIBS))
$(call program,xinput,$(BIN)/xwindows,$(LOOKUP_SOURCES) xinput/xwindows.c,$(X_LIBS) -lcjson)
$(call program,xinput,$(BIN)/xselection,$(addprefix xinput/,xselection.c selection-owner.c \
	selection-fetch.c connection.c dial.c),$(X_LIBS) -lcjson)
$(call program,xinput,$(BIN)/xa11y,$(addprefix xinput/,xa11y.c a11y-walk.c nodes.c), \
	-latspi -lglib-2.0 -lcjson)
$(call objects,xinput/a11y-walk.c): private INCLUDES = $(call system_includes,atspi-2)
