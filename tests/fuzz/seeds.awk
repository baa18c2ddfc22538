# Copies the project's files into a fuzzer's corpus. Small seeds run faster, so each function of a MIR file
# becomes a seed of its own, with the head of its file: the comment that names the processor, and the IR.
function start_seed() {
  close(seed)
  seed = corpus "/seed-" ++count
}

FNR == 1 { head = ""; in_head = FILENAME ~ /\.mir$/; start_seed() }
/^---\r?$/ {
  if (!in_head) {
    start_seed()
    printf "%s", head > seed
  }
  in_head = 0
}
in_head { head = head $0 "\n" }
{ print > seed }
