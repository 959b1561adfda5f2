// Benchmarks that a program registers through Google Benchmark's API.

#ifndef JITBENCH_LIB_DRIVER_GOOGLE_H
#define JITBENCH_LIB_DRIVER_GOOGLE_H

#include "Subject.h"
#include "jitbench/JIT/Worker.h"

namespace jitbench {

/// Runs the program as far as RunSpecifiedBenchmarks, and asks it.
llvm::Expected<std::vector<Subject>>
googleSubjects(const Build &B, const Options &Asked, Launcher &Launch);

class GoogleWorker : public Worker {
public:
  GoogleWorker(std::shared_ptr<Executor> Parent, WorkerOptions Options,
               Subject &Served)
      : Worker(std::move(Parent), std::move(Options)), Served(Served) {}

  std::string error() const override;
  /// Lets the function run past its loop, and takes its label and counters.
  void conclude(BenchmarkResult &Result) override;

private:
  Subject &Served;
};

} // namespace jitbench

#endif
