// Where and how a run takes place.

#include "jitbench/Engine/Stages.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Toolchain.h"
#include "llvm/ADT/StringExtras.h"
#include <random>

using namespace llvm;

namespace jitbench {

std::string versionText() {
  return "jitbench " JITBENCH_VERSION " (" + builtinCompilerVersion() + ")";
}

static std::vector<Assignment> describeVariants(ArrayRef<Variant> All) {
  std::vector<Assignment> Described;
  for (const Variant &V : All) {
    Flags Words{V.Compiler};
    append_range(Words, concat<const std::string>(V.Own, V.Sources));
    Words.push_back(V.Passes.empty() ? "" : "--passes=" + V.Passes);
    if (V.Pgo)
      Words.back() += " --pgo";
    Described.push_back({V.Label, StringRef(join(Words, " ")).trim().str()});
  }
  return Described;
}

Context describeRun(ArrayRef<Recipe> Recipes, const Host &Where) {
  const Request &Asked = Where.Asked;
  ArrayRef<std::string> Inputs = Asked.Inputs;
  std::random_device Random;
  Context Run{.RunId = utohexstr(uint64_t(Random()) << 32 | Random(),
                                 /*LowerCase=*/true, 16),
              .Timestamp = timestampNow(),
              .Version = JITBENCH_VERSION,

              .Inputs =
                  Inputs.empty() || Inputs.front() == "-"
                      ? std::vector{Asked.Building.Target.empty()
                                        ? Recipes.front().Sources.front().Path
                                        : Asked.Building.Target}
                      : Inputs.vec(),
              .Flags = Recipes.front().complete(Recipes.front().Common.front()),
              .Experiment = Asked.Sampling.Experiment,
              .Revision = Asked.Writing.Shown.Revision,
              .Regime = Asked.Choosing.Regime,
              .Variants = describeVariants(Asked.Building.Variants)};
  // These only make both sides' __FILE__ alike.
  erase_if(Run.Flags, [](StringRef Flag) {
    return Flag.starts_with("-fmacro-prefix-map=");
  });
  if (Asked.Building.Pgo)
    Run.Flags.emplace_back("--pgo");
  Where.describe(Run);
  return Run;
}

} // namespace jitbench
