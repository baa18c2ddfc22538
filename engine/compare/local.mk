command_sources += \
  engine/compare/clauses.c engine/compare/clauses.h \
  engine/compare/comparison.h \
  engine/compare/json.c \
  engine/compare/metrics.c engine/compare/metrics.h \
  engine/compare/summary.c \
  engine/compare/text.c

comparison_page_files = \
  engine/compare/page/comparison.html \
  engine/compare/page/comparison.css \
  engine/compare/page/comparison.js

EXTRA_DIST += $(comparison_page_files)
nodist_libcommand_a_SOURCES = engine/compare/comparison_page.c
CLEANFILES += engine/compare/comparison_page.c

engine/compare/comparison_page.c: $(page_frame) $(comparison_page_files)
	$(embed_page)

test_sources += tests/compare/compare.c tests/compare/page.c
