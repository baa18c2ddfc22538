noinst_PROGRAMS += bench/library
bench_library_SOURCES = bench/library.c
bench_library_LDADD = libmirflow.a

EXTRA_DIST += bench/naive.spec bench/programs.py bench/run.py bench/shapes.py

# make bench BENCH='--only growth' makes one table, and BENCH='kernels/*.gfx942.ll' adds inputs.
.PHONY: bench
bench: all
	python3 -B $(srcdir)/bench/run.py --mirflow=mirflow$(EXEEXT) $(BENCH)
