ifeq ($(ACCEL),yes)
PNG_WRITER := xshot/png-write-isal.c
PNG_WRITER_LIBS := -lisal
else
PNG_WRITER := xshot/png-write-libpng.c
endif

CAPTURE_SOURCES = $(CAMERA_SOURCES) xshot/png-read.c

$(call program,xshot,$(BIN)/xshot,$(CAPTURE_SOURCES) xshot/xshot.c xshot/palette.c $(PNG_WRITER), \
	-lxcb -lpng $(PNG_WRITER_LIBS) $(SHA256_LIBS) -lcjson -lcap)
$(call program,xshot,$(BIN)/xwait,$(CAPTURE_SOURCES) xshot/xwait.c xinput/display.c, \
	-lXdamage -lX11-xcb -lX11 -lxcb -lpng $(SHA256_LIBS) -lcjson -lcap)
