library_sources += \
  engine/driver/changes.c \
  engine/driver/pipeline.c engine/driver/pipeline.h \
  engine/driver/run.c \
  engine/driver/session.c engine/driver/session.h \
  engine/driver/specs.c engine/driver/specs.h \
  engine/driver/threads.c engine/driver/threads.h \
  engine/driver/timing.c
