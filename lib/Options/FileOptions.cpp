// What the lines of a file may not do. The command line is the user's own, and
// a file may be anybody's.

#include "Parsing.h"
#include "jitbench/Options/Snippet.h"

using namespace llvm;
using namespace jitbench::option;

namespace jitbench {

static bool isGate(const GivenOption &Option) {
  return is_contained({OPT_expect, OPT_fail_if_slower}, Option.Id) ||
         (Option.Id == OPT_check_results && Option.Value == "require");
}

static bool couldWeakenGate(const GivenOption &Option) {
  return (Option.Id == OPT_check_results && !isGate(Option)) ||
         is_contained({OPT_confidence, OPT_noise, OPT_metric, OPT_statistic,
                       OPT_compensation, OPT_list_only, OPT_benchmark_list,
                       OPT_benchmark_list_if, OPT_once, OPT_debugger,
                       OPT_in_program_any, OPT_watch},
                      Option.Id);
}

void limitFileOptions(std::vector<GivenOption> &Given,
                      ArrayRef<ArgumentList> Lists, Request &O) {
  auto IsTyped = [&](const GivenOption &Option) {
    return !Lists[Option.List].IsFromFile;
  };
  bool Gated = any_of(make_filter_range(Given, IsTyped), isGate);
  erase_if(Given, [&](const GivenOption &Option) {
    const char *Reason = IsTyped(Option) ? nullptr
                         : Option.Id == OPT_exit_status
                             ? "only the command line chooses the statuses"
                         : Option.Id == OPT_host || Option.Id == OPT_serve
                             ? "only the command line chooses the machine"
                         : Gated && couldWeakenGate(Option)
                             ? "it could weaken the command line's gate"
                             : nullptr;
    if (auto [Place, Words] = StringRef(Option.Spelling).split(": -"); Reason)
      O.Warnings.push_back(
          (Place + ": warning: -" + Words + " has no effect, since " + Reason)
              .str());
    return Reason;
  });
  // The last filter is the one that counts.
  for (std::vector<ID> Family : {std::vector{OPT_filter, OPT_benchmark_filter},
                                 {OPT_function},
                                 {OPT_in_program, OPT_cmake_target}})
    if (auto Last = find_if(reverse(Given),
                            [&](const GivenOption &Option) {
                              return is_contained(Family, Option.Id);
                            });
        Gated && Last != Given.rend() && !IsTyped(*Last))
      O.Comparing.NarrowedBy = Last->Spelling;
}

void limitForListing(Request &O, const Request &Typed) {
  BuildOptions &Own = O.Building;
  auto Limit = [](Flags &All, const Flags &Trusted) {
    All = onlyHarmless(ArrayRef(All).drop_back(Trusted.size()));
    append_range(All, Trusted);
  };
  auto NamesLibrary = [](ArrayRef<std::string> Words) {
    return any_of(Words, [](StringRef Word) {
      return isBinary(Word) || Word.starts_with("-L") ||
             Word.starts_with("-Wl,") || Word.starts_with("-l:") ||
             Word == "-Xlinker";
    });
  };
  O.Running.FileNamesLibraries =
      Own.BuildFolder != Typed.Building.BuildFolder ||
      NamesLibrary(
          ArrayRef(Own.LinkFlags).drop_back(Typed.Building.LinkFlags.size()));
  Limit(Own.CompilerFlags, Typed.Building.CompilerFlags);
  Limit(Own.LinkFlags, Typed.Building.LinkFlags);
  Own.MayConfigure = Own.BuildFolder == Typed.Building.BuildFolder;
  Own.Compiler = Typed.Building.Compiler;
  if (Typed.Building.Variants.empty())
    for (Variant &V : Own.Variants) {
      O.Running.FileNamesLibraries |= NamesLibrary(V.Own);
      V.Compiler.clear();
      V.Own = onlyHarmless(V.Own);
    }
}

} // namespace jitbench
