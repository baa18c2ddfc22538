# The example of the library, against the installed copy alone.
installcheck-local: installcheck-plugin
	$(CC) -Wall -Wextra $(WERROR) $(CFLAGS) $(srcdir)/examples/library/cost-model.c -o cost-model \
	  $$(PKG_CONFIG_PATH='$(pkgconfigdir)' $(PKG_CONFIG) --cflags --libs mirflow)
	./cost-model $(srcdir)/examples/library/slow-instructions.spec < $(srcdir)/examples/shader.mir 2>&1 | \
	  grep -q 'warning: this takes about 300 cycles'
	'$(bindir)/mirflow' -emit-c wqm.spec | $(CC) -Wall -Wextra $(WERROR) -I'$(includedir)' -fsyntax-only -x c -
	rm cost-model
	cd / && '$(bindir)/mirflow' -spec wqm.spec '$(pkgdatadir)/examples/shader.mir' | grep -q S_WQM_B32
