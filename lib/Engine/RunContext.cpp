#include "Machine.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Subprocess.h"
#include "jitbench/JIT/Cpu.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include <fstream>
#include <random>
#include <sys/utsname.h>

using namespace llvm;

namespace jitbench {

std::string versionText() {
  return "jitbench " JITBENCH_VERSION " (" + builtinCompilerVersion() + ")";
}

std::string readSystemValue(const Twine &Path, StringRef Key) {
  std::ifstream File(Path.str());
  for (std::string Line; std::getline(File, Line);)
    if (StringRef(Line).starts_with(Key))
      return (Key.empty() ? StringRef(Line) : StringRef(Line).split(':').second)
          .trim()
          .str();
  return "";
}

static std::string describeCompilers(ArrayRef<Recipe> Recipes) {
  std::vector<std::string> Versions;
  for (const Recipe &R : Recipes) {
    std::string Version =
        R.How.Compiler.empty()
            ? builtinCompilerVersion()
            : expectedToOptional(runProgram({R.How.Compiler, "--version"}))
                  .value_or(R.How.Compiler);
    Version = StringRef(Version).split('\n').first.str();
    if (!is_contained(Versions, Version))
      Versions.push_back(Version);
  }
  return join(Versions, ", ");
}

Context describeRun(const Snippet &S, ArrayRef<Recipe> Recipes) {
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
          .Inputs = S.Asked.Inputs.empty() || S.Asked.Inputs.front() == "-"
                        ? std::vector{S.Sources.front().Path}
                        : S.Asked.Inputs,
          .Flags = withDefaults(Recipes.front().Common.front()),
          .Experiment = S.Asked.Experiment,
          .TimerName = "CLOCK_MONOTONIC",
          .TimerResolutionNs = Resolution.tv_sec * 1e9 + Resolution.tv_nsec,
          .CyclesCounted = canCountCycles()};
}

} // namespace jitbench
