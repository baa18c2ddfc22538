library_sources += \
  engine/builtins/actions.def \
  engine/builtins/all.def \
  engine/builtins/arithmetic.h \
  engine/builtins/blocks.def \
  engine/builtins/bundles.def \
  engine/builtins/datum.h \
  engine/builtins/edges.c \
  engine/builtins/edges.h \
  engine/builtins/edits.c \
  engine/builtins/edits.h \
  engine/builtins/insts.def \
  engine/builtins/language.def \
  engine/builtins/memory.def \
  engine/builtins/memory.h \
  engine/builtins/numbers.c \
  engine/builtins/numbers.def \
  engine/builtins/numbers.h \
  engine/builtins/operands.def \
  engine/builtins/pressure.def \
  engine/builtins/queries.c \
  engine/builtins/queries.h \
  engine/builtins/states.def \
  engine/builtins/symbols.def \
  engine/builtins/target.def \
  engine/builtins/walks.def

test_sources += tests/builtins/addresses.c tests/builtins/costs.c
