# Pictures are written and read by xshot's modules, whose module.mk has PNG_SOURCES and PNG_LIBS.
DAMAGE_LIBS := -lXdamage -lX11-xcb -lX11 $(X_LIBS)

$(call program,trace,$(LIBEXEC)/trace-screen,$(addprefix trace/,trace-screen.c patches.c questions.c) \
	$(CAMERA_SOURCES) $(PNG_SOURCES),$(DAMAGE_LIBS) $(PNG_LIBS))
$(call program,trace,$(LIBEXEC)/trace-input,$(addprefix trace/,trace-input.c tally.c questions.c) \
	lib/x11/dial.c,-lXtst -lX11-xcb -lX11 $(X_LIBS) -lcjson)
$(call program,trace,$(LIBEXEC)/trace-frames,$(addprefix trace/,trace-frames.c playback.c video.c) \
	lib/x11/picture.c lib/x11/ppm.c xshot/png-read.c $(PNG_SOURCES),$(PNG_LIBS))
$(call program,trace,$(LIBEXEC)/trace-reference,trace/trace-reference.c lib/x11/picture.c xshot/png-read.c \
	$(PNG_SOURCES),$(PNG_LIBS))
$(call program,trace,$(LIBEXEC)/trace-viewer,trace/trace-viewer.c trace/rfb.c,)
$(call program,trace,$(LIBEXEC)/trace-scribe,$(wildcard trace/scribe/*.c) $(CAMERA_SOURCES) \
	$(PNG_SOURCES),$(DAMAGE_LIBS) -lxkbcommon $(PNG_LIBS))
$(call page,trace,xwitness-trace,5)
