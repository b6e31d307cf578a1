AGENT_SOURCES := $(addprefix agent/,answer.c screen.c look.c fields.c lines.c view.c wording.c)

$(call program,agent,$(LIBEXEC)/agent-act,$(AGENT_SOURCES) $(wildcard agent/act/*.c),-lcjson)
$(call program,agent,$(LIBEXEC)/agent-mcp,$(AGENT_SOURCES) $(wildcard agent/mcp/*.c),-lcjson)
