library_sources += \
  engine/edit/blocks.c engine/edit/blocks.h \
  engine/edit/books.c engine/edit/books.h \
  engine/edit/change.c engine/edit/change.h \
  engine/edit/check_clobbers.c \
  engine/edit/check_fit.c \
  engine/edit/check_legal.c \
  engine/edit/check_values.c \
  engine/edit/deferral.h \
  engine/edit/make.c \
  engine/edit/plan.h \
  engine/edit/refresh.c engine/edit/refresh.h \
  engine/edit/replace.c \
  engine/edit/settle.c

test_sources += \
  tests/edit/blocks.c \
  tests/edit/change.c
