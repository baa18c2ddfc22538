# The examples, against the installed copy alone.
installcheck-local: installcheck-library installcheck-plugin installcheck-editors tests/unit
	cd / && '$(bindir)/mirflow' -spec wqm.spec '$(pkgdatadir)/examples/shader.mir' | grep -q S_WQM_B32
	cd / && '$(bindir)/mirflow' -spec wqm.spec '$(pkgdatadir)/examples/shader.mir' -o /dev/null -html - | \
	  grep 'class="record"' > /dev/null
	INSTALLED_BINDIR='$(bindir)' tests/unit --filter '@($(installed_tests))'

# These tests run again on the installed program, which must find its own plugin and specs.
installed_tests = manual/the_workflow_runs|compare/it_takes_the_shipped_set*|comparison_page/*|agreement/a_test_of*
