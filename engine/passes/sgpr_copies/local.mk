library_sources += \
  engine/passes/sgpr_copies/addresses.c \
  engine/passes/sgpr_copies/banks.c \
  engine/passes/sgpr_copies/banks.h \
  engine/passes/sgpr_copies/calls.c \
  engine/passes/sgpr_copies/externs.c \
  engine/passes/sgpr_copies/externs.h \
  engine/passes/sgpr_copies/legalize.c \
  engine/passes/sgpr_copies/m0.c \
  engine/passes/sgpr_copies/m0.h \
  engine/passes/sgpr_copies/move.c \
  engine/passes/sgpr_copies/repair.c \
  engine/passes/sgpr_copies/repair.h \
  engine/passes/sgpr_copies/score.c \
  engine/passes/sgpr_copies/score.h \
  engine/passes/sgpr_copies/sources.c \
  engine/passes/sgpr_copies/waterfall.c
