testing_sources = \
  engine/testing/classes.c engine/testing/classes.h \
  engine/testing/complete.c engine/testing/complete.h \
  engine/testing/fragment.c engine/testing/fragment.h \
  engine/testing/listing.c engine/testing/listing.h \
  engine/testing/run.c engine/testing/run.h \
  engine/testing/test.c engine/testing/test.h \
  engine/testing/update.c
command_sources += $(testing_sources)

test_sources += tests/testing/spec_tests.c
