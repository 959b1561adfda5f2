#include "jitbench/Engine/Hints.h"
#include "jitbench/Engine/MadeUpInputs.h"
#include "jitbench/Support/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

std::vector<std::string> noteOnSelection(ArrayRef<Benchmark> All,
                                         ArrayRef<Pairing> Pairings,
                                         const Selection &Asked) {
  std::vector<std::string> Notes;
  if (Asked.Functions.empty() && Asked.Filter.empty() &&
      !All.back().Registered && All.back().Found.Symbol != "main" &&
      any_of(All.back().From->Units, [](const Unit &U) {
        return U.DisplacesMain ||
               any_of(U.Benchmarks, [](const FoundBenchmark &F) {
                 return F.Symbol == "main";
               });
      }))
    Notes.push_back(
        "main is not timed, since nothing uses '" + All.front().Id.Function +
        "', which is timed instead; --function=main times the program");
  if (any_of(All, [](const Benchmark &S) {
        return !S.Registered && usesProfile(S.jobOf(S.Object).Flags) &&
               !S.jobOf(S.Object).Compiler.empty();
      }))
    Notes.emplace_back(
        "so that its profile applies, a variant with its own Clang calls each "
        "benchmark and does not inline it, which adds a cycle or two");
  for (const Pairing &P : Pairings)
    if (!P.Baseline &&
        !haveSameValues(describeInputs(All[P.Own].Found.Parameters),
                        P.Saved.Inputs))
      Notes.push_back("warning: the saved run gave '" + All[P.Own].Id.title() +
                      "' other made-up inputs; --set fixes them");
  if (const BuiltProgram &B = *All.back().From;
      !B.Jobs.front().Rewritten.empty() && !B.Linked.UserFiles.empty())
    Notes.push_back("warning: --set has changed " +
                    B.Jobs.front().Rewritten.front().Name + ", but " +
                    listNames(B.Linked.UserFiles) +
                    " is not built anew; give the sources, or -p");
  return Notes;
}

std::string frameworkOf(StringRef Source) {
  return Source.contains("nanobench") ? "nanobench"
         : Source.contains("catch2/") || Source.contains("catch.hpp") ||
                 Source.contains("catch_amalgamated")
             ? "Catch2"
             : "";
}

std::optional<Warning> checkWholeProgram(const Benchmark &S) {
  static const Regex Clock("_clock3now|^(clock|clock_gettime|gettimeofday|"
                           "timespec_get|getrusage|omp_get_wtime)$");
  if (S.Found.Symbol != "main" || S.Registered ||
      !S.jobOf(S.Object).Functions.empty())
    return std::nullopt;
  std::string Framework = frameworkOf(S.source().Text);
  if (Framework.empty() && !S.source().Text.contains("rdtsc") &&
      none_of(S.imports(), [](StringRef Name) { return Clock.match(Name); }))
    return std::nullopt;

  constexpr size_t MaxNamed = 4;
  std::vector<std::string> Options;
  for (const PassedOver &F : S.From->Units[S.Source].Others)
    if ((F.UsedByMain || !Framework.empty()) && F.CanBeNamed &&
        !StringRef(F.Name).contains("_C_A_T_C_H") &&
        !StringRef(F.Name).starts_with("CATCH2") && Options.size() < MaxNamed)
      Options.push_back("--function=" + F.Name);
  return Warning{
      WarningKind::WholeProgram,
      (Framework.empty() ? "reads a clock" : "runs " + Framework) +
          ", and this is the time of the whole program: set-up, " +
          (Framework.empty() ? "repeats" : "that library's own loops") +
          " and printing too",
      (Options.empty()
           ? "move the work into a function, and time that with --function=NAME"
           : "to time the work itself, pass " + join(Options, " or ")) +
          "; --once runs the program for its own figures"};
}

} // namespace jitbench
