ifeq ($(ACCEL),yes)
PNG_WRITER := xshot/png-write-isal.c
PNG_WRITER_LIBS := -lisal
else
PNG_WRITER := xshot/png-write-libpng.c
endif

PNG_SOURCES := $(PNG_WRITER) $(addprefix xshot/,palette.c png-chunk.c)
PNG_LIBS := -lpng -lz $(PNG_WRITER_LIBS) $(SHA256_LIBS) -lcjson

$(call program,xshot,$(BIN)/xshot,$(CAMERA_SOURCES) $(PNG_SOURCES) \
	$(addprefix xshot/,xshot.c arrival.c rehearsal.c output.c),-lXdamage $(X_LIBS) $(PNG_LIBS))
$(call program,xshot,$(LIBEXEC)/xshot-files,lib/x11/picture.c lib/x11/ppm.c $(PNG_SOURCES) \
	$(addprefix xshot/,xshot-files.c output.c png-read.c animation.c compare.c scale.c),$(PNG_LIBS))
$(call program,xshot,$(BIN)/xwait,$(CAMERA_SOURCES) xshot/png-read.c $(WATCH_SOURCES) $(wildcard xshot/wait/*.c) \
	xshot/compare.c xshot/match.c xshot/hover.c xshot/words.c xshot/ink.c,-lunistring -lXdamage $(X_LIBS) -lpng $(SHA256_LIBS) -lcjson)
$(call program,xshot,$(LIBEXEC)/xocr,xshot/xocr.c lib/x11/picture.c lib/x11/ppm.c,$(SHA256_LIBS) -lcjson)
