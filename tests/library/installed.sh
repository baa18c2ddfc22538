#!/bin/sh
# Builds programs against the installed library, as C and as C++, and runs them. `make installcheck` calls it.
# shellcheck disable=SC2086 # The compilers and their flags are lists of words.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
examples=$here/../../examples
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

cflags="-Wall -Wextra -Wpedantic $WERROR $($PKG_CONFIG --cflags mirflow)"
shared=$($PKG_CONFIG --libs mirflow)
static=$($PKG_CONFIG --static --libs mirflow | sed 's/-lmirflow/-l:libmirflow.a/')

$MIRFLOW -emit-c wqm.spec | $CC $cflags -fsyntax-only -x c -
$MIRFLOW -emit-c "$here/halve.spec" | $CC $cflags -c -x c - -o halve.o

# usage: try COMPILER LANGUAGE LIBRARIES
try() {
  $1 $cflags -x $2 "$examples/library/cost-model.c" -x none $3 -o cost-model
  ./cost-model "$examples/library/slow-instructions.spec" < "$examples/shader.mir" > out.mir 2> messages
  grep -q 'warning: this takes about 300 cycles' messages
  $1 $cflags -x $2 "$here/host.c" -x none halve.o $3 -o host
  ./host
}

try "$CC -std=gnu99" c "$static"
try "$CC" c "$shared"
try "$CXX -std=c++11" c++ "$shared"
readelf -d host | grep -q 'NEEDED.*libmirflow\.so\.'
