# Window lookup, which xshot and xwait link too.
LOOKUP_SOURCES := $(addprefix xinput/,box.c scene.c target.c connection.c)

$(call program,xinput,$(BIN)/xinput-send,$(LOOKUP_SOURCES) $(addprefix xinput/,xinput-send.c \
	display.c sender.c barrier.c presses.c keymap.c keyboard.c pointer.c manage.c), \
	-lXtst -lX11-xcb -lX11 -lxcb -lxkbcommon -lcjson -lcap)
$(call program,xinput,$(BIN)/xwindows,$(LOOKUP_SOURCES) xinput/xwindows.c,-lxcb -lcjson -lcap)
