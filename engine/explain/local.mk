library_sources += \
  engine/explain/chain.c engine/explain/chain.h \
  engine/explain/comments.c engine/explain/comments.h \
  engine/explain/explain.c \
  engine/explain/findings.c engine/explain/findings.h \
  engine/explain/graph.c \
  engine/explain/html.c engine/explain/html.h \
  engine/explain/page.c \
  engine/explain/record.c engine/explain/record.h \
  engine/explain/refusals.c \
  engine/explain/relation.c engine/explain/relation.h \
  engine/explain/rows.c engine/explain/rows.h \
  engine/explain/rules.c engine/explain/rules.h \
  engine/explain/stats.c \
  engine/explain/views.h \
  engine/explain/where.c engine/explain/where.h

# A rule for NAME.c that has $(page_frame) and a page's own files as prerequisites, and $(embed_page) as its
# recipe, makes the page into the string mf_NAME.
page_frame = gen/embed-page.sh engine/explain/page/frame.html engine/explain/page/frame.css \
  engine/explain/page/frame.js
embed_page = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $< mf_$(basename $(@F)) $^ > $@

viewer_files = \
  engine/explain/page/viewer.html \
  engine/explain/page/viewer.css \
  engine/explain/page/record.js \
  engine/explain/page/colors.js \
  engine/explain/page/listing.js \
  engine/explain/page/reasons.js \
  engine/explain/page/search.js \
  engine/explain/page/viewer.js

EXTRA_DIST += $(page_frame) $(viewer_files)
library_generated += engine/explain/viewer.c

engine/explain/viewer.c: $(page_frame) $(viewer_files)
	$(embed_page)

test_sources += tests/explain/inputs.c tests/explain/inputs.h tests/explain/page.c tests/explain/views.c
EXTRA_DIST += tests/explain/page.mir tests/explain/page.spec
