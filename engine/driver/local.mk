library_sources += \
  engine/driver/function.c engine/driver/function.h \
  engine/driver/inspect.c \
  engine/driver/logs.c \
  engine/driver/pipeline.c engine/driver/pipeline.h \
  engine/driver/run.c \
  engine/driver/session.c \
  engine/driver/specs.c engine/driver/specs.h \
  engine/driver/threads.c engine/driver/threads.h \
  engine/driver/timing.c

test_sources += tests/driver/checks.c tests/driver/specs.c tests/driver/threads.c
