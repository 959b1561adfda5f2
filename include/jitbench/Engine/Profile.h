// Where the time of a call goes.

#ifndef JITBENCH_ENGINE_PROFILE_H
#define JITBENCH_ENGINE_PROFILE_H

#include "jitbench/Engine/Launcher.h"

namespace jitbench {

/// A function of the program, and the share at each of its offsets.
struct HotCode {
  CodeRef Function;
  std::map<uint64_t, double> Shares;
  double Total = 0;
};

struct Profiled {
  std::vector<ProfileLine> Lines;
  std::vector<ProfileStack> Stacks;
  /// The hottest first.
  std::vector<HotCode> Code;
  size_t Samples = 0;
};

/// Samples the timed code in a process of its own. \p CallNs is about what a
/// call takes, with the making of its inputs.
Profiled profile(const Benchmark &S, double CallNs, Launcher &Launch);

/// The text of a source of \p S, or of any other file; empty if there is none.
std::vector<std::string> linesOf(const Benchmark &S, const std::string &File);

/// A screenful, and for the HTML page the whole of the hot code.
std::vector<Listing> listProfile(const Benchmark &S, const Profiled &Found);
/// What has gained and lost, in time per call. Each side has at least so many
/// \p Samples.
Listing listProfileChange(const BenchmarkResult &Own,
                          const BenchmarkResult &Baseline, size_t Samples);

} // namespace jitbench

#endif
