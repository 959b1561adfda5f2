// With --latency each call gets the result of the one before.
// RUN: %exits 3 %quick %s --latency | grep %if aarch64 %{SIGTRAP%} %else %{SIGILL%}
// RUN: %quick %s --format=json | %json 'b["chained"]["mode"] == "throughput"' 'b["chained"]["status"] == "ok"'
long chained(long x = 1) {
  if (x == 5)
    __builtin_trap();
  return x + 1;
}
