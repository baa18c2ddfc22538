AC_INIT([mirflow], [0.2.0])
AC_CONFIG_SRCDIR([engine/support/arena.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

# The plugin is optional. LLVM's headers compile slowly, and more so with debug information.
: ${CXXFLAGS=-O1}
AC_PROG_CXX
AC_ARG_VAR([LLVM_CONFIG], [the llvm-config of LLVM 22, for the plugin])
AC_ARG_WITH([plugin],
  AS_HELP_STRING([--with-plugin], [require the plugin for LLVM; by default it is built if it can be]))
AC_CHECK_PROGS([LLVM_CONFIG], [llvm-config-22 llvm-config], [false])
AS_IF([llvm_headers=$($LLVM_CONFIG --includedir) && test "$llvm_headers" != /usr/include],
  [AC_SUBST([LLVM_CPPFLAGS], ["-isystem $llvm_headers"])])
has_plugin=no
AS_IF([test "$with_plugin" != no], [
  AC_MSG_CHECKING([for a C++ compiler and the headers of LLVM 22])
  AC_LANG_PUSH([C++])
  saved_flags=$CPPFLAGS
  CPPFLAGS="$CPPFLAGS -std=c++17 $LLVM_CPPFLAGS"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
    #include <llvm/Config/llvm-config.h>
    #include <string>
    static_assert(LLVM_VERSION_MAJOR == 22);]])], [has_plugin=yes])
  CPPFLAGS=$saved_flags
  AC_LANG_POP([C++])
  AC_MSG_RESULT([$has_plugin])])
AS_IF([test "$with_plugin,$has_plugin" = yes,no],
  [AC_MSG_ERROR([the plugin needs llvm-22-dev and a C++ compiler])])
AM_CONDITIONAL([PLUGIN], [test $has_plugin = yes])

# A release tarball holds the scanners and the parser, so only a clone needs these two.
AM_MISSING_PROG([RE2C], [re2c])
AM_MISSING_PROG([BISON], [bison])

PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11])
PKG_CHECK_MODULES([CRITERION], [criterion], [], [AC_MSG_WARN([make check needs Criterion])])

AC_ARG_ENABLE([werror], AS_HELP_STRING([--enable-werror], [make the compiler's warnings errors]))
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

# Loading the C library would take longer than a small file does. Sanitizers cannot link this way.
AC_ARG_ENABLE([static-program],
  AS_HELP_STRING([--disable-static-program], [link mirflow to the shared C library]))
AS_IF([test "$enable_static_program" != no], [AC_SUBST([STATIC_LDFLAGS], [-static])])

# A program that links the library must find it where the loader does not look by itself.
AS_IF([test "$prefix" != /usr], [AC_SUBST([RPATH_FLAGS], ['-Wl,-rpath,${libdir}'])])

# The program looks for the shipped specs beside itself.
AC_CONFIG_COMMANDS([specs-link], [test -e specs || ln -s "$srcdir/specs" specs])
AC_CONFIG_FILES([Makefile mirflow.pc])
AC_OUTPUT
