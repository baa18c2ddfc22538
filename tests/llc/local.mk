EXTRA_DIST += tests/llc/agreement.py
test_sources += tests/llc/agreement.c

# make check-llc IR=FOLDER prints the table of docs/passes.md for that IR. CHECK='--help' lists the options.
IR = $(srcdir)/examples
.PHONY: check-llc
check-llc: program
	rm -rf llc-differences
	python3 -B $(srcdir)/tests/llc/agreement.py --mirflow=./mirflow$(EXEEXT) $(CHECK) $(IR)
