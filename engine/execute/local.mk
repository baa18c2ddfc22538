library_sources += \
  engine/execute/abi.c \
  engine/execute/access.c \
  engine/execute/cells.c \
  engine/execute/choices.c \
  engine/execute/compute.c \
  engine/execute/decode.c \
  engine/execute/decode_access.c \
  engine/execute/decode_alu.c \
  engine/execute/decode_control.c \
  engine/execute/decode_lanes.c \
  engine/execute/decode_moves.c \
  engine/execute/decode_uninterpreted.c \
  engine/execute/decoder.h \
  engine/execute/evaluate.c \
  engine/execute/executable.h \
  engine/execute/execute.h \
  engine/execute/floats.h \
  engine/execute/formulas.h \
  engine/execute/frames.c \
  engine/execute/inputs.c \
  engine/execute/inputs.h \
  engine/execute/lanes.c \
  engine/execute/layout.h \
  engine/execute/meanings.c \
  engine/execute/meanings.def \
  engine/execute/meanings.h \
  engine/execute/races.c \
  engine/execute/rows.h \
  engine/execute/run.c \
  engine/execute/signature.c \
  engine/execute/signature.h \
  engine/execute/slots.c \
  engine/execute/tape.c \
  engine/execute/tape.h \
  engine/execute/undefined.c \
  engine/execute/uninterpreted.c \
  engine/execute/values.c \
  engine/execute/wave.h \
  engine/execute/words.c

test_sources += tests/execute/host.c
