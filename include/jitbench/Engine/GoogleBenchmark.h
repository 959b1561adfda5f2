// Benchmarks that a program registers through Google Benchmark's API.

#ifndef JITBENCH_ENGINE_GOOGLEBENCHMARK_H
#define JITBENCH_ENGINE_GOOGLEBENCHMARK_H

#include "jitbench/Engine/Launcher.h"

namespace jitbench {

/// Runs the program as far as RunSpecifiedBenchmarks, and asks it.
llvm::Expected<std::vector<Benchmark>> listRegistered(const BuiltProgram &B,
                                                      Launcher &Launch);

/// Gives \p Result what \p Asked says, and the statistics that \p S computes
/// for itself over its repetitions.
void completeRegistered(const Benchmark &S, const GoogleOptions &Asked,
                        Launcher &Launch, BenchmarkResult &Result);

class GoogleWorker : public Worker {
public:
  using Worker::Worker;

  std::string error() const override;
  /// Lets the function run past its loop, and takes its label and counters.
  void conclude(BenchmarkResult &Result) override;
};

} // namespace jitbench

#endif
