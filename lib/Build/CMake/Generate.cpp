// Runs the steps of a build that write sources and headers, and few others.

#include "CMake.h"
#include "jitbench/Build/Project.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/Limits.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace jitbench {

static bool isWanted(StringRef Output) {
  return isCode(Output) && !describesBuild(Output) && !isNamedForTests(Output);
}

/// CMake gives each target a rule that stands for all that it needs before it
/// can be compiled.
static Flags ninjaTargets(const std::string &Folder) {
  constexpr StringRef BeforeCompiling = "cmake_object_order_depends_target_";
  std::string Listed = expectedToOptional(runProgram({"ninja", "-C", Folder,
                                                      "-t", "targets", "all"}))
                           .value_or("");
  Flags Targets;
  for (StringRef Line : split(Listed, '\n'))
    if (auto [Output, Rule] = Line.rsplit(": ");
        Output.starts_with(BeforeCompiling)
            ? !isNamedForTests(Output.substr(BeforeCompiling.size()))
            : Rule == "CUSTOM_COMMAND" && !Output.starts_with("/") &&
                  isWanted(Output))
      Targets.push_back(Output.str());
  return Targets;
}

Error generateSources(const std::string &CMake, const std::string &Folder) {
  std::string Ninja = contentsOf(Folder + "/build.ninja"),
              Rules = contentsOf(Folder + "/CMakeFiles/CMakeRuleHashes.txt");
  // An external project would be downloaded.
  if (StringRef(Ninja).contains("-stamp/") ||
      StringRef(Rules).contains("-stamp/"))
    return Error::success();
  Flags Command{
      CMake, "--build", Folder, "-j", std::to_string(usableProcessors()), "--"};
  if (!Ninja.empty()) {
    Flags Targets = ninjaTargets(Folder);
    if (Targets.empty())
      return Error::success();
    Command.emplace_back("-k0");
    append_range(Command, Targets);
  } else if (any_of(split(Rules, '\n'), [](StringRef Line) {
               return isWanted(Line.split(' ').second);
             })) {
    // Make has no such rules at the top, so it builds all that it can.
    Command.emplace_back("-k");
  } else {
    return Error::success();
  }
  return runProgram(Command, /*WithErrors=*/true).takeError();
}

} // namespace jitbench
