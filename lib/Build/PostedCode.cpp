// Supplies what code from a report tends to leave out.

#include "Steps.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/OneLiner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

static size_t errorsOf(const Unit &U) {
  return U.Failed ? StringRef(U.Diagnostics).count("error: ") : 0;
}

/// The first later standard in which \p Job would parse, if any.
static std::string findStandard(CompileJob Job, const Builder &Tools) {
  Job.SurveyOnly = true;
  for (const char *Flag : {"-std=gnu++20", "-std=gnu++23", "-std=gnu++26"}) {
    bool IsKnown = is_contained(Job.Flags, Flag);
    Job.Flags.emplace_back(Flag);
    if (!IsKnown &&
        !compileAll(Job, Tools.Store, Tools.Interrupted).front().Failed)
      return Flag;
  }
  return "";
}

void supplyHeaders(CompileJob &Job, Unit &Failed, const Builder &Tools) {
  static const Regex Unknown("undeclared|unknown type name|no "
                             "(member|template|type) named|undefined template"),
      OfStandard("named .* in namespace .*std|C\\+\\+2[0-9a-z]");
  if (Job.Kind > Language::C)
    return;
  CompileJob Whole = Job;
  std::vector<std::string> Added;
  for (const std::string &Header :
       standardHeadersFor(Job.Text, Job.Kind == Language::C))
    if (Unknown.match(Failed.Diagnostics) &&
        !StringRef(Job.Text).contains(Header))
      append_range(
          Whole.Flags,
          Flags{"-include",
                StringRef(Added.emplace_back(Header)).trim("<>").str()});
  if (!Added.empty())
    if (Unit Again = compileAll(Whole, Tools.Store, Tools.Interrupted).front();
        errorsOf(Again) < errorsOf(Failed) ||
        OfStandard.match(Again.Diagnostics)) {
      Job = Whole;
      Failed = std::move(Again);
      Failed.Diagnostics += Job.Path + ": note: compiled with " +
                            join(Added, ", ") + ", which it does not include\n";
    }
  if (std::string Flag = Failed.Failed && Job.Kind == Language::Cxx &&
                                 OfStandard.match(Failed.Diagnostics)
                             ? findStandard(Job, Tools)
                             : "";
      !Flag.empty())
    Failed.Diagnostics +=
        Job.Path + ": note: it needs a later standard; pass " + Flag + "\n";
}

static std::string definitionOf(const StandIn &Missing, size_t Number) {
  std::string Name = "stand_in" + std::to_string(Number),
              Label = " __asm__(\"" + Missing.Symbol + "\")";
  if (Missing.Does == StandIn::Holds)
    return "char " + Name + "[" + std::to_string(Missing.Bytes) + "]" + Label +
           " __attribute__((aligned(64)));\n";
  const char *Results[] = {"", "void", "void", "long", "float", "double"},
             *Bodies[] = {"",          "",          "__builtin_trap();",
                          "return 0;", "return 1;", "return 1;"};
  std::string Head = Results[Missing.Does] + (" " + Name + "(void)");
  return Head + Label + ";\n" + Head + " { " + Bodies[Missing.Does] + " }\n";
}

Error addStandIns(BuiltProgram &B, Linker &Link, const Builder &Tools) {
  std::vector<FoundBenchmark> &All = B.Units.front().Benchmarks;
  if (all_of(All, [](const FoundBenchmark &F) { return F.StandIns.empty(); }))
    return Error::success();
  Expected<Program> Linked = Link.resolve(B);
  if (!Linked)
    return Linked.takeError();
  // In an object of their own, they are as unknown to the optimizer as before.
  CompileJob Job{.Path = "<stand-ins>",
                 .Kind = Language::C,
                 .Flags = {"-O2"},
                 .IsLibrary = true};
  StringSet<> Defined;
  for (FoundBenchmark &F : All) {
    for (const StandIn &Each : std::exchange(F.StandIns, {})) {
      if (!is_contained(Linked->Unresolved, Each.Symbol)) {
        erase_if(F.Parameters,
                 [&](const Shape &P) { return P.Symbol == Each.Symbol; });
        continue;
      }
      F.StandIns.push_back(Each);
      if (Defined.insert(Each.Symbol).second)
        Job.Text += definitionOf(Each, Defined.size());
    }
  }
  if (Defined.empty())
    return Error::success();
  B.Units.push_back(
      compileAll(B.Jobs.emplace_back(Job), Tools.Store, Tools.Interrupted)
          .front());
  return B.Units.back().Failed ? createStringError(B.Units.back().Diagnostics)
                               : Error::success();
}

} // namespace jitbench
