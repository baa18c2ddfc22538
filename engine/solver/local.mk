library_sources += \
  engine/solver/actions.c \
  engine/solver/binding.c \
  engine/solver/evaluate.c \
  engine/solver/extern.h \
  engine/solver/externs.c \
  engine/solver/facts.c \
  engine/solver/lattices.c \
  engine/solver/loops.c \
  engine/solver/observe.c \
  engine/solver/observer.h \
  engine/solver/options.c \
  engine/solver/reasons.c \
  engine/solver/rewrite.c \
  engine/solver/run.c \
  engine/solver/run.h \
  engine/solver/sieve.c \
  engine/solver/sieve.h \
  engine/solver/solve.c \
  engine/solver/state.h \
  engine/solver/summaries.c \
  engine/solver/visit.c \
  engine/solver/visit.h \
  engine/solver/walk.h

test_sources += tests/solver/fixed_points.c tests/solver/promises.c

