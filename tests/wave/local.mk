test_sources += \
  tests/wave/changes.c \
  tests/wave/compute.c tests/wave/debug.c \
  tests/wave/generator.c tests/wave/generator.h \
  tests/wave/interpreter.c tests/wave/interpreter.h \
  tests/wave/journey.c tests/wave/journey.h \
  tests/wave/passes.c \
  tests/wave/shader.c tests/wave/shader.h \
  tests/wave/statements.c \
  tests/wave/uniformity.c \
  tests/wave/wave.c tests/wave/wave.h
