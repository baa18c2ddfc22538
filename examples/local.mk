# The examples, against the installed copy alone.
installcheck-local: installcheck-library installcheck-plugin installcheck-editors
	cd / && '$(bindir)/mirflow' -spec wqm.spec '$(pkgdatadir)/examples/shader.mir' | grep -q S_WQM_B32
