library_sources += \
  engine/validate/blame.c \
  engine/validate/breed.c \
  engine/validate/changes.c \
  engine/validate/compare.c \
  engine/validate/counterexample.c \
  engine/validate/goals.c \
  engine/validate/goals.h \
  engine/validate/learn.c \
  engine/validate/mutate.c \
  engine/validate/mutate.h \
  engine/validate/search.c \
  engine/validate/search.h \
  engine/validate/steer.c \
  engine/validate/trial.c \
  engine/validate/trial.h \
  engine/validate/validate.h \
  engine/validate/watcher.c \
  engine/validate/watcher.h

test_sources += tests/validate/against.c tests/validate/known_bits.c tests/validate/passes.c
