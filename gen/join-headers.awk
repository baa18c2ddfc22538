# Prints a header with the project's own includes replaced by their text, each once.
# usage: awk -v folders='FOLDER...' -f join-headers.awk HEADER

function path_of(name,    count, candidates, n, path, line) {
  count = split(folders, candidates, " ")
  for (n = 1; n <= count; n++) {
    path = candidates[n] "/" name
    if ((getline line < path) > 0) {
      close(path)
      return path
    }
  }
  print "join-headers: cannot find " name > "/dev/stderr"
  exit 1
}

function put(path,    line, parts) {
  while ((getline line < path) > 0) {
    if (line !~ /^#include "/)
      print line
    else if (split(line, parts, "\"") && !seen[parts[2]]++)
      put(path_of(parts[2]))
  }
  close(path)
}

BEGIN { put(ARGV[1]) }
