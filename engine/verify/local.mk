library_sources += \
  engine/verify/control.c \
  engine/verify/encodings.c \
  engine/verify/faults.c \
  engine/verify/fields.c \
  engine/verify/frames.c \
  engine/verify/generic.c \
  engine/verify/memory.c \
  engine/verify/operands.c \
  engine/verify/phis.c \
  engine/verify/physical.c \
  engine/verify/shape.c \
  engine/verify/sources.c \
  engine/verify/standard.c \
  engine/verify/summaries.c engine/verify/summaries.h \
  engine/verify/verifier.h \
  engine/verify/verify.c engine/verify/verify.h \
  engine/verify/virtual.c

test_sources += tests/verify/cases.c tests/verify/cases.h tests/verify/existing_faults.c tests/verify/fields.c \
  tests/verify/flow.c tests/verify/instructions.c
