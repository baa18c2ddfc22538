library_sources += \
  engine/target/classes.c \
  engine/target/commute.c engine/target/commute.h \
  engine/target/conventions.c engine/target/conventions.h \
  engine/target/families.c engine/target/families.h \
  engine/target/encodings.c engine/target/encodings.h \
  engine/target/limits.c engine/target/limits.h \
  engine/target/lookup.c \
  engine/target/mask_opcodes.c engine/target/mask_opcodes.h \
  engine/target/operands.c engine/target/operands.h \
  engine/target/registers.c \
  engine/target/subtarget.c \
  engine/target/suggest.h \
  engine/target/tables.h \
  engine/target/target.h

include gen/target/local.mk
include gen/llvm/local.mk

test_sources += tests/target/queries.c
