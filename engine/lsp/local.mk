lsp_sources = \
  engine/lsp/checked.c engine/lsp/checked.h \
  engine/lsp/completion.c \
  engine/lsp/descriptions.c engine/lsp/descriptions.h \
  engine/lsp/diagnostics.c \
  engine/lsp/features.h \
  engine/lsp/hover.c \
  engine/lsp/manual.c engine/lsp/manual.h \
  engine/lsp/messages.c engine/lsp/messages.h \
  engine/lsp/offers.c engine/lsp/offers.h \
  engine/lsp/positions.c engine/lsp/positions.h \
  engine/lsp/server.c engine/lsp/server.h \
  engine/lsp/unfinished.c engine/lsp/unfinished.h \
  engine/lsp/workspace.c engine/lsp/workspace.h
command_sources += $(lsp_sources)
nodist_libcommand_a_SOURCES += engine/lsp/pages.c
CLEANFILES += engine/lsp/pages.c

engine/lsp/pages.c: docs/vocabulary.md docs/language.md
	$(AM_V_GEN)$(MKDIR_P) $(@D) && { echo '// Generated from docs/vocabulary.md and docs/language.md. Do not edit.'; \
	  for page in vocabulary language; do echo "const char mf_$${page}_page[] = {"; \
	    grep '^[#|]' $(srcdir)/docs/$$page.md | od -An -v -td1 | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; done; } > $@

test_sources += tests/lsp/client.c tests/lsp/client.h tests/lsp/editors.c tests/lsp/features.c tests/lsp/protocol.c
EXTRA_DIST += tests/lsp/neovim.lua tests/lsp/neovim.sh

# The installed files of editors/ start the installed program, which finds the installed specs.
.PHONY: installcheck-editors
installcheck-editors:
	! command -v nvim || PATH="$(bindir):$$PATH" sh $(srcdir)/tests/lsp/neovim.sh "$(pkgdatadir)/editors"
