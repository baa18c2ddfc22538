# Makes an installed header from its template in engine/public.
# usage: awk -v version=1.2.3 -v engine=FOLDER -v names=NAMES_H -f join-headers.awk TEMPLATE
#
#   @include PATH    that header of the engine, without its guard, and without the headers that it includes
#   @names PREFIX    the target's names that start so, as enumerators

function put_header(path,    lines, count, n) {
  while ((getline lines[count + 1] < path) > 0)
    count++
  if (!count) {
    print "join-headers: cannot read " path > "/dev/stderr"
    exit 1
  }
  # The last line ends the guard.
  for (n = 1; n < count; n++)
    if (lines[n] !~ /^#(include |(ifndef|define) MF_[A-Z_]*_H$)/)
      put(lines[n])
}

function put_names(prefix,    line, words) {
  while ((getline line < names) > 0)
    if (split(line, words) == 3 && index(words[2], prefix) == 1)
      put("  " words[2] " = " words[3] ",")
  close(names)
}

function put(line) {
  if (line != "" || previous != "")
    print line
  previous = line
}

BEGIN {
  split(version, parts, ".")
  print "// Generated from engine/public. Do not edit."
}
$1 == "@include" { put_header(engine "/" $2); next }
$1 == "@names" { put_names($2); next }
{
  gsub(/@VERSION@/, version)
  gsub(/@MAJOR@/, parts[1] + 0)
  gsub(/@MINOR@/, parts[2] + 0)
  gsub(/@PATCH@/, parts[3] + 0)
  put($0)
}
