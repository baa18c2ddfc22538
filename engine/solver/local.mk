library_sources += \
  engine/solver/actions.c \
  engine/solver/binding.c \
  engine/solver/dispatch.c \
  engine/solver/dispatch.h \
  engine/solver/execute.h \
  engine/solver/extern.h \
  engine/solver/externs.c \
  engine/solver/facts.c \
  engine/solver/facts.h \
  engine/solver/interpret.c \
  engine/solver/keys.c \
  engine/solver/list_states.c \
  engine/solver/memos.c \
  engine/solver/observer.h \
  engine/solver/options.c \
  engine/solver/pressure.c \
  engine/solver/pressure.h \
  engine/solver/reaching.c \
  engine/solver/reasons.c \
  engine/solver/rewrite.c \
  engine/solver/run.c \
  engine/solver/run.h \
  engine/solver/sets.c \
  engine/solver/sets.h \
  engine/solver/solve.c \
  engine/solver/state.h \
  engine/solver/states.c \
  engine/solver/states.h \
  engine/solver/summaries.c \
  engine/solver/text.c \
  engine/solver/transfer.c \
  engine/solver/walks.c \
  engine/solver/walks.h

test_sources += \
  tests/solver/compiled.c \
  tests/solver/fixed_points.c \
  tests/solver/lattices.c \
  tests/solver/model.c \
  tests/solver/numbers.c \
  tests/solver/promises.c \
  tests/solver/sets.c \
  tests/solver/transfers.c
