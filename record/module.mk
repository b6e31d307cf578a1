$(call program,record,$(BIN)/recordctl,$(wildcard record/*.c),-lcjson $(SHA256_LIBS))
$(call page,record,xwitness-record,5)
$(call page,record,xwitness-receipt,5)
