#include "jitbench/Engine/RunContext.h"
#include "jitbench/ABI/Caches.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/JIT/Cpu.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include <gnu/libc-version.h>
#include <random>
#include <sys/utsname.h>
#include <unistd.h>

using namespace llvm;

namespace jitbench {

std::string versionText() {
  return "jitbench " JITBENCH_VERSION " (" + builtinCompilerVersion() + ")";
}

static std::string describeCompilers(ArrayRef<Recipe> Recipes) {
  std::vector<std::string> Versions;
  for (const Recipe &R : Recipes) {
    std::string Version = R.How.Compiler.empty() ? builtinCompilerVersion()
                                                 : versionOf(R.How.Compiler);
    if (!is_contained(Versions, Version))
      Versions.push_back(Version);
  }
  return join(Versions, ", ");
}

static std::vector<Assignment> describeVariants(ArrayRef<Variant> All) {
  std::vector<Assignment> Described;
  for (const Variant &V : All) {
    Flags Words{V.Compiler};
    append_range(Words, concat<const std::string>(V.Own, V.Sources));
    Words.push_back(V.Passes.empty() ? "" : "--passes=" + V.Passes);
    Described.push_back({V.Label, StringRef(join(Words, " ")).trim().str()});
  }
  return Described;
}

std::string describeLibraries(const Programs &Built) {
  std::vector<std::string> Names;
  for (const auto &B : Built)
    for (auto [Job, U] : zip(B->Jobs, B->Units))
      if (std::string Name = Job.Kind == Language::Cxx && !Job.Compiler.empty()
                                 ? standardLibraryOf(Job)
                                 : U.StandardLibrary;
          !Name.empty() && !is_contained(Names, Name))
        Names.push_back(Name);
  return Names.empty() ? std::string("glibc ") + gnu_get_libc_version()
                       : join(Names, ", ");
}

Context describeRun(const Request &Asked, ArrayRef<Recipe> Recipes) {
  ArrayRef<std::string> Inputs = Asked.Inputs;
  utsname System = {};
  uname(&System);
  timespec Resolution = {};
  clock_getres(CLOCK_MONOTONIC, &Resolution);
  std::random_device Random;
  std::string CPU = readSystemValue("/proc/cpuinfo", "model name");
  return {.RunId = utohexstr(uint64_t(Random()) << 32 | Random(),
                             /*LowerCase=*/true, 16),
          .Timestamp = timestampNow(),
          .Host = System.nodename,
          .Platform = std::string(System.sysname) + " " + System.release + " " +
                      System.machine,
          .CPU = CPU.empty() ? sys::getHostCPUName().str() : CPU,
          .Version = JITBENCH_VERSION,
          .Compiler = describeCompilers(Recipes),
          .Inputs = Inputs.empty() || Inputs.front() == "-"
                        ? std::vector{Recipes.front().Sources.front().Path}
                        : Inputs.vec(),
          .Flags = Recipes.front().complete(Recipes.front().Common.front()),
          .Experiment = Asked.Sampling.Experiment,
          .TimerName = "CLOCK_MONOTONIC",
          .TimerResolutionNs = Resolution.tv_sec * 1e9 + Resolution.tv_nsec,
          .CyclesCounted = canCountCycles(),
          .Cpus = static_cast<unsigned>(sysconf(_SC_NPROCESSORS_ONLN)),
          .Caches = listCaches<CacheLevel>(),
          .Revision = Asked.Writing.Shown.Revision,
          .Regime = Asked.Choosing.Regime,
          .Variants = describeVariants(Asked.Building.Variants)};
}

} // namespace jitbench
