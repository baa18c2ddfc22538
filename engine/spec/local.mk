library_sources += \
  engine/spec/actions.c \
  engine/spec/arithmetic.h \
  engine/spec/calls.c \
  engine/spec/collections.c \
  engine/spec/compile.c \
  engine/spec/compile.h \
  engine/spec/datum.h \
  engine/spec/declarations.c \
  engine/spec/emit.c \
  engine/spec/emit_c.c \
  engine/spec/emit_c.h \
  engine/spec/expressions.c \
  engine/spec/externs.c \
  engine/spec/lines.c \
  engine/spec/lower.h \
  engine/spec/operators.c \
  engine/spec/patterns.c \
  engine/spec/program.h \
  engine/spec/rules.c \
  engine/spec/scanner.h \
  engine/spec/scope.c \
  engine/spec/shadowing.c \
  engine/spec/simplify.c \
  engine/spec/steps.c \
  engine/spec/syntax.h \
  engine/spec/templates.c \
  engine/spec/types.h \
  engine/spec/typing.c \
  engine/spec/words/blocks.c \
  engine/spec/words/functions.c \
  engine/spec/words/hidden.c \
  engine/spec/words/insts.c \
  engine/spec/words/integers.c \
  engine/spec/words/lookup.c \
  engine/spec/words/operands.c \
  engine/spec/words/rows.h \
  engine/spec/words/target.c \
  engine/spec/words/verbs.c \
  engine/spec/words/words.h \
  grammar/spec_parser.c grammar/spec_parser.h grammar/spec_scanner.c

BUILT_SOURCES += grammar/spec_parser.h
EXTRA_DIST += grammar/spec_parser.y grammar/spec_scanner.re
MAINTAINERCLEANFILES += grammar/spec_parser.c grammar/spec_parser.h grammar/spec_scanner.c

grammar/spec_parser.c grammar/spec_parser.h &: grammar/spec_parser.y
	$(AM_V_GEN)$(MKDIR_P) grammar && \
	  $(BISON) -Wall -Werror --no-lines --header=grammar/spec_parser.h -o grammar/spec_parser.c $<

test_sources += tests/spec/expressions.c tests/spec/mistakes.c
