AC_INIT([mirflow], [0.1.0])
AC_CONFIG_SRCDIR([engine/support/arena.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

# A release tarball holds the scanners and the parser, so only a clone needs these two.
AM_MISSING_PROG([RE2C], [re2c])
AM_MISSING_PROG([BISON], [bison])

PKG_CHECK_MODULES([CRITERION], [criterion], [], [AC_MSG_WARN([make check needs Criterion])])

AC_ARG_ENABLE([werror], AS_HELP_STRING([--enable-werror], [make the compiler's warnings errors]))
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

# Loading the C library would take longer than a small file does. Sanitizers cannot link this way.
AC_ARG_ENABLE([static-program],
  AS_HELP_STRING([--disable-static-program], [link mirflow to the shared C library]))
AS_IF([test "$enable_static_program" != no], [AC_SUBST([STATIC_LDFLAGS], [-static])])

# The program looks for the shipped specs beside itself.
AC_CONFIG_COMMANDS([specs-link], [test -e specs || ln -s "$srcdir/specs" specs])
AC_CONFIG_FILES([Makefile mirflow.pc])
AC_OUTPUT
