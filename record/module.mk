VERIFY_SOURCES := $(addprefix record/,store.c chain.c bag.c action-log.c trace/account.c \
	$(notdir $(wildcard record/verify*.c)))

$(call program,record,$(BIN)/recordctl,$(wildcard record/*.c record/trace/*.c),-lcjson $(SHA256_LIBS))
$(call program,record,$(LIBEXEC)/record-export,$(wildcard record/export/*.c) $(VERIFY_SOURCES),-lcjson $(SHA256_LIBS))
$(call program,record,$(LIBEXEC)/record-report,$(wildcard record/report/*.c) $(VERIFY_SOURCES), \
	-lcjson $(SHA256_LIBS))
$(call program,record,$(LIBEXEC)/receipt-check,record/receipt/receipt-check.c,-lcjson $(SHA256_LIBS))
$(call page,record,xwitness-record,5)
$(call page,record,xwitness-receipt,5)
$(call page,record,xwitness-bag,5)
$(foreach file,$(filter-out %.c %.h,$(wildcard record/report/*)),$(call data,record,$(file),report/$(notdir $(file))))
