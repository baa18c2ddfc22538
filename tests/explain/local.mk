test_sources += tests/explain/views.c
EXTRA_DIST += tests/explain/probe.js
