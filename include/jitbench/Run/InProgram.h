// Times a function where its program calls it. Each run of the program is a
// process of its own.

#ifndef JITBENCH_RUN_INPROGRAM_H
#define JITBENCH_RUN_INPROGRAM_H

#include "jitbench/Run/Host.h"

namespace jitbench {

/// Addresses from the innermost out, and the time since the sample before.
struct StackSample {
  std::vector<uint64_t> Stack;
  double Ns = 0;
};
std::vector<StackSample> readSamples(const Process &Sampled);

struct FinishedProgram {
  /// It still names addresses, and holds the reports.
  std::unique_ptr<Process> Of;
  probes::ProgramRun Whole;
  int Status = 0;
  std::string Error;
};

/// Counting and timing calls take the program that has probes.
FinishedProgram runToEnd(const Benchmark &S, Host &Where, Job Work);
/// By a clock that does not disturb the program.
FinishedProgram runSampled(const Benchmark &S, Host &Where,
                           const ProcessLayout &Layout = {});

/// Whether a frame is that of the function which \p S stands for.
bool isFrameOf(const Benchmark &S, const SourceFrame &Frame);

/// Each call of the result is a run of the program, and takes the function's
/// mean time in that run. \p Clock serves all other batches.
Startable timedInProgram(const Benchmark &S, Host &Where, Startable Clock);

} // namespace jitbench

#endif
