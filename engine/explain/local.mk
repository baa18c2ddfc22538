library_sources += \
  engine/explain/chain.c engine/explain/chain.h \
  engine/explain/comments.c engine/explain/comments.h \
  engine/explain/graph.c \
  engine/explain/inquiry.c \
  engine/explain/page.c \
  engine/explain/refusals.c \
  engine/explain/relation.c engine/explain/relation.h \
  engine/explain/stats.c \
  engine/explain/views.h \
  engine/explain/where.c engine/explain/where.h \
  engine/explain/words.c engine/explain/words.h

viewer = $(srcdir)/engine/explain/page/viewer
EXTRA_DIST += $(viewer).html $(viewer).css $(viewer).js
library_generated += engine/explain/viewer.c

engine/explain/viewer.c: $(viewer).html $(viewer).css $(viewer).js
	$(AM_V_GEN)$(MKDIR_P) $(@D) && { echo 'const char mf_viewer[] = {'; \
	  { cat $(viewer).html; echo '<style>'; cat $(viewer).css; echo '</style><script>'; cat $(viewer).js; \
	    echo '</script>'; } | od -An -v -td1 | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } > $@

test_sources += tests/explain/views.c
EXTRA_DIST += tests/explain/probe.js
