test_sources += \
  tests/wave/changes.c \
  tests/wave/debug.c \
  tests/wave/generator.c tests/wave/generator.h \
  tests/wave/pipeline.c tests/wave/pipeline.h \
  tests/wave/passes.c \
  tests/wave/shader.c tests/wave/shader.h \
  tests/wave/statements.c \
  tests/wave/uniformity.c
