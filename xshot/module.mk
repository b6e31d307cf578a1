ifeq ($(ACCEL),yes)
PNG_WRITER := xshot/png-write-isal.c
PNG_WRITER_LIBS := -lisal
else
PNG_WRITER := xshot/png-write-libpng.c
endif

CAPTURE_SOURCES = $(CAMERA_SOURCES) xshot/png-read.c

$(call program,xshot,$(BIN)/xshot,$(CAPTURE_SOURCES) $(PNG_WRITER) \
	$(addprefix xshot/,xshot.c arrival.c files.c animation.c png-chunk.c compare.c scale.c palette.c), \
	-lXdamage $(X_LIBS) -lpng -lz $(PNG_WRITER_LIBS) $(SHA256_LIBS) -lcjson)
$(call program,xshot,$(BIN)/xwait,$(CAPTURE_SOURCES) $(WATCH_SOURCES) $(wildcard xshot/wait/*.c) \
	xshot/compare.c xshot/match.c xshot/hover.c xshot/words.c xshot/ink.c,-lunistring -lXdamage $(X_LIBS) -lpng $(SHA256_LIBS) -lcjson)
$(call program,xshot,$(LIBEXEC)/xocr,xshot/xocr.c lib/x11/picture.c lib/x11/ppm.c,$(SHA256_LIBS) -lcjson)
