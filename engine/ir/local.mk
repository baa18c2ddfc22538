library_sources += \
  engine/ir/assembly.h \
  engine/ir/blocks.c \
  engine/ir/build.c \
  engine/ir/bundles.c engine/ir/bundles.h \
  engine/ir/bus.c engine/ir/bus.h \
  engine/ir/copy.c engine/ir/copy.h \
  engine/ir/costs.c engine/ir/costs.h \
  engine/ir/debug.c \
  engine/ir/forms.c engine/ir/forms.h \
  engine/ir/function.c \
  engine/ir/insts.c \
  engine/ir/ir.h \
  engine/ir/limits.c engine/ir/limits.h \
  engine/ir/links.h \
  engine/ir/mutate.h \
  engine/ir/nodes.h \
  engine/ir/operands.c \
  engine/ir/query.c \
  engine/ir/timing.h

test_sources += \
  tests/ir/forms.c \
  tests/ir/mutate.c
