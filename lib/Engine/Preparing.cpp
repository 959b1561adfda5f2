// The stages from a request to a plan.

#include "Steps.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Report/Listings.h"
#include "jitbench/Support/Errors.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include <gnu/libc-version.h>

using namespace llvm;

namespace jitbench {

/// The standard libraries: those of C++ or, with no such source, that of C.
static std::string describeLibraries(const Programs &Built) {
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

static std::string describeCompilers(const Programs &Built) {
  SetVector<StringRef> Compilers;
  for (const auto &B : Built)
    if (!B->From->VersionOf)
      Compilers.insert(B->From->How.Compiler);
  std::vector<std::string> Names;
  for (StringRef Each : Compilers)
    if (std::string Name =
            Each.empty() ? builtinCompilerVersion() : versionOf(Each.str());
        !is_contained(Names, Name))
      Names.push_back(Name);
  return join(Names, ", ");
}

Error build(RunState &Run) {
  if (Error E = Run.Build().moveInto(Run.Built))
    return E;
  Run.Results.Contexts.front().StandardLibrary = describeLibraries(Run.Built);
  Run.Results.Contexts.front().Compiler = describeCompilers(Run.Built);
  Run.Compared = Run.Built;
  addPrevious(Run.Compared, Run.Previous);
  return Error::success();
}

Error checkBuilds(RunState &Run) {
  const ComparisonOptions &Asked = Run.Asked.Comparing;
  if (Error E = checkSharedFiles(Run.Built, Run.Tools.Prefix,
                                 Asked.FailIfSlower || !Asked.Gates.empty(),
                                 Run.Results))
    return E;
  const Recipe &Own = *(*find_if(Run.Built, [](const auto &B) {
                         return !B->From->VersionOf;
                       }))->From;
  if (Own.Within && !optimizes(Own.flags(0)))
    Run.Results.warn({msg::Unoptimized, Own.Sources.front().Path});
  return Error::success();
}

Error select(RunState &Run) {
  const std::string &NarrowedBy = Run.Asked.Comparing.NarrowedBy;
  std::vector<std::string> LeftOut;
  if (Error E = selectCases(Run.Compared, Run.Asked.Choosing, *Run.Where,
                            Run.List, &LeftOut)
                    .moveInto(Run.Cases))
    // A folder passes over a file only for a filter of the command line's.
    return E.isA<NothingMatches>() && !NarrowedBy.empty()
               ? createStringError(NarrowedBy + ": " + toString(std::move(E)))
               : std::move(E);
  if (!NarrowedBy.empty() && !LeftOut.empty())
    Run.Results.warn({msg::OutOfGate, NarrowedBy, listNames(LeftOut)});
  for (Case &C : Run.Cases)
    C.Result.RunId = Run.Results.Contexts.front().RunId;
  return Error::success();
}

void setIdenticalAside(RunState &Run) {
  std::vector<Case> Left;
  // The variants of one benchmark are neighbours.
  for (ArrayRef<Case> Rest = Run.Cases; !Rest.empty();) {
    const Case &First = Rest.front();
    ArrayRef<Case> Sides = Rest.take_while([&](const Case &C) {
      return C.Result.Name == First.Result.Name &&
             C.id().Occurrence == First.id().Occurrence;
    });
    Rest = Rest.drop_front(Sides.size());
    if (Sides.size() != Run.Asked.Comparing.Variants.size() ||
        !First.Of->Found.Unsuitable.empty() ||
        !all_of(Sides.drop_front(), [&](const Case &C) {
          return areIdentical(*C.Of, *First.Of);
        })) {
      append_range(Left, Sides);
      continue;
    }
    for (const Case &C : Sides.drop_front()) {
      Comparison &Found = Run.Results.Comparisons.emplace_back(
          identicalTo(C, First, Run.Asked.Comparing.By));
      Found.Answers = {Agreement::Equal};
      Found.Timed = false;
    }
  }
  Run.Cases = std::move(Left);
  Run.Done = Run.Cases.empty() || Run.Asked.Choosing.Brief;
}

/// A link error is the user's to fix, and no result.
Error linkPrograms(RunState &Run) {
  for (const auto &B : reverse(Run.Compared))
    for (const auto &Part :
         concat<const Programs::value_type>(B->OtherParts, ArrayRef(B))) {
      if (Part.get() == Run.Cases.front().Of->From)
        Run.Where->prepareFirst(*Part);
      if (Error E = Run.Where->link(*Part).takeError())
        return failAs<NotBuilt>(toString(std::move(E)));
    }
  return Error::success();
}

static Planner plannerFor(RunState &Run) {
  return {Run.Cases, Run.Asked.Comparing, Run.Planned, Run.Results};
}

Error pairWithBaselines(RunState &Run) {
  if (Error E = Run.Saved ? plannerFor(Run).pairWithSaved(*Run.Saved)
                          : Error::success())
    return E;
  return plannerFor(Run).pairWithBaseline();
}

Case *relativeOf(const Case &C, MutableArrayRef<Case> All) {
  const OwnLoop *Own = C.Of->ownLoop();
  auto *Found = find_if(All, [&](const Case &Other) {
    return Own && Own->RelativeTo && Other.Of->From == C.Of->From &&
           Other.Of->ownLoop()->Start == Own->RelativeTo;
  });
  return Found == All.end() ? nullptr : Found;
}

Error planComparisons(RunState &Run) {
  // What the request compares goes before what the program would have.
  if (!Run.Asked.Comparing.compares())
    for (Case &C : Run.Cases)
      if (Case *First = relativeOf(C, Run.Cases);
          First && First->Of->ownLoop()->Units == C.Of->ownLoop()->Units)
        Run.Planned.Pairs.push_back({.Own = &C, .Baseline = First});
  return plannerFor(Run).finish();
}

/// Where what is timed may not be what the user meant.
void noteSurprises(RunState &Run) {
  RunResults &Results = Run.Results;
  const Selection &Asked = Run.Asked.Choosing;
  auto AnyIs = [&](auto Test) {
    return any_of(Run.Cases, [&](const Case &C) { return Test(*C.Of); });
  };
  auto RunsMain = [](const Benchmark &S) {
    return S.ownLoop() || S.runsMain();
  };
  const Benchmark &Last = *Run.Cases.back().Of;
  if (Asked.Functions.empty() && Asked.Filter.empty() && !RunsMain(Last) &&
      any_of(Last.From->Units, [](const Unit &U) {
        return U.DisplacesMain || std::ranges::count(U.Benchmarks, "main",
                                                     &FoundBenchmark::Symbol);
      }))
    Results.note(msg::MainDisplaced, Run.Cases.front().id().Function);
  if (AnyIs([](const Benchmark &S) {
        return !S.ownLoop() && usesProfile(S.jobOf(S.Object).Flags) &&
               !S.jobOf(S.Object).Compiler.empty();
      }))
    Results.note(msg::NotInlined);
  for (const Pair &P : Run.Planned.Pairs)
    if (hadOtherInputs(P, describeInputs(P.Own->Of->Found, false)))
      Results.warn(msg::SavedInputsDiffer, P.Own->title());
  if (const BuiltProgram &B = *Last.From;
      !B.Jobs.front().Rewritten.empty() && !B.Linked.UserFiles.empty())
    Results.warn({msg::NotBuiltAnew, B.Jobs.front().Rewritten.front().Name,
                  listNames(B.Linked.UserFiles)});
  if (!Run.Asked.Running.Arguments.empty() && !AnyIs(RunsMain))
    Results.warn(msg::NoMain);
}

} // namespace jitbench
