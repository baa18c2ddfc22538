library_sources += \
  engine/spec/check/actions.c \
  engine/spec/check/calls.c \
  engine/spec/check/check.c \
  engine/spec/check/checker.h \
  engine/spec/check/collections.c \
  engine/spec/check/declarations.c \
  engine/spec/check/expressions.c \
  engine/spec/check/externs.c \
  engine/spec/check/lines.c \
  engine/spec/check/names.c \
  engine/spec/check/none_comparisons.c \
  engine/spec/check/numbers.c \
  engine/spec/check/operators.c \
  engine/spec/check/patterns.c \
  engine/spec/check/quadratic_loops.c \
  engine/spec/check/references.c \
  engine/spec/check/rules.c \
  engine/spec/check/shadowing.c \
  engine/spec/check/states.c \
  engine/spec/check/steps.c \
  engine/spec/check/templates.c \
  engine/spec/check/terms.c \
  engine/spec/check/types.c \
  engine/spec/check/unused.c \
  engine/spec/check/walks.c \
  engine/spec/compile.c \
  engine/spec/compile.h \
  engine/spec/describe.c \
  engine/spec/describe.h \
  engine/spec/emit_c.c \
  engine/spec/emit_c.h \
  engine/spec/lower/assembler.c \
  engine/spec/lower/assembler.h \
  engine/spec/lower/loops.c \
  engine/spec/lower/lower.c \
  engine/spec/lower/lower.h \
  engine/spec/lower/terms.c \
  engine/spec/operations.c \
  engine/spec/operations.h \
  engine/spec/parse.c \
  engine/spec/plan/dependencies.c \
  engine/spec/plan/dispatch.c \
  engine/spec/plan/plan.c \
  engine/spec/plan/plan.h \
  engine/spec/plan/reuse.c \
  engine/spec/plan/sweeps.c \
  engine/spec/program.h \
  engine/spec/scanner.h \
  engine/spec/syntax.h \
  engine/spec/test_block.c \
  engine/spec/test_block.h \
  engine/spec/tree.c \
  engine/spec/tree.h \
  engine/spec/types.h \
  grammar/spec_parser.c grammar/spec_parser.h grammar/spec_scanner.c

BUILT_SOURCES += grammar/spec_parser.h
EXTRA_DIST += grammar/spec_parser.y grammar/spec_scanner.re
MAINTAINERCLEANFILES += grammar/spec_parser.c grammar/spec_parser.h grammar/spec_scanner.c

grammar/spec_parser.c grammar/spec_parser.h &: grammar/spec_parser.y
	$(AM_V_GEN)$(MKDIR_P) grammar && \
	  $(BISON) -Wall -Werror --no-lines --header=grammar/spec_parser.h -o grammar/spec_parser.c $<

test_sources += tests/spec/built_in.c tests/spec/expressions.c tests/spec/folders.c tests/spec/mistakes.c \
  tests/spec/tree.c
EXTRA_DIST += tests/specs
