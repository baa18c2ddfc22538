pass costs
report warning inst i if true: "{i.bytes} bytes, latency {i.latency}, issue {i.issue_cycles}"
report warning block b if b.next: "on with {b.probability(b.next)}"
