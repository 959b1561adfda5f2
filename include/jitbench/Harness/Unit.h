// What goes into compiling one source file, and what comes out.

#ifndef JITBENCH_HARNESS_UNIT_H
#define JITBENCH_HARNESS_UNIT_H

#include "jitbench/ABI/Harness.h"
#include "jitbench/Core/Result.h"
#include "jitbench/Inputs/Shape.h"
#include <algorithm>

namespace jitbench {

enum class Language { Cxx, C, IR, Assembly };

struct CompileJob {
  /// Names the source in diagnostics, and anchors its quoted includes.
  std::string Path;
  std::string Text;
  Language Kind = Language::Cxx;
  /// As for clang++. A -std meant for another language is ignored.
  std::vector<std::string> Flags;
  /// Another compiler to make the object; empty for the built-in Clang.
  std::string Compiler;
  /// For IR, a pipeline in opt's syntax, in place of the -O level's.
  std::string Passes;

  /// If not empty, these are the benchmarks, whether or not they are used.
  std::vector<std::string> Functions;
  /// Benchmarks that do not match this regular expression may get no harness.
  std::string Filter;
  bool Latency = false;
  /// The names that --set will replace.
  std::vector<std::string> SetNames;
  /// Stop after parsing, with no object.
  bool SurveyOnly = false;
  bool KeepIR = false;
  bool KeepRemarks = false;
  bool Color = false;
  /// Where the source has no benchmark, functions get made-up inputs.
  bool MayMakeUp = false;
  /// The values of --set, for parameters that have no default to rewrite.
  SweepPoint Point;
  /// Let the harness record what benchmarks compute.
  bool Answers = false;
  /// It is compiled as it stands, with no benchmarks and no harness.
  bool IsLibrary = false;
  /// -flto has other objects to work on, so the object is bitcode.
  bool LinkTime = false;
  /// Starts the names of its harness. Under LinkTime, no other source's may.
  std::string Prefix = harness::Prefix;
  /// Only the loop of one call, which is enough to tell whether code differs.
  bool Brief = false;
  /// The object is IR, as text.
  bool EmitIR = false;
  /// What stands for Compiler in the cache. compileAll() fills it in.
  std::string Identity;
  /// Expressions for the work in a call, where they are asked for.
  std::string Bytes, Items;
  /// The values of --set, some of which may be names.
  std::vector<std::string> SetValues;
  /// Headers that --set has rewritten: the path and the text of each.
  std::vector<Assignment> Rewritten;
  /// Where cores are idle, the harness may be spread over Unit::OtherParts.
  bool AllowsParts = false;
  /// The code reports undefined behaviour; see values::Undefined.
  bool Checked = false;
  /// No other source could set its variables, or define its functions.
  bool IsAlone = false;
  /// Functions that stay on the stack until they return, so that samples find
  /// them.
  std::vector<std::string> Sampled;
  /// The name of the functions that get probes, if any.
  std::string Probed;
  /// The loops of Catch2 and nanobench are the benchmarks, if it has any.
  bool TakesOver = false;

  bool operator==(const CompileJob &) const = default;
};

/// Takes the place of what a source declares, and nothing defines.
struct StandIn {
  std::string Name, Symbol;
  enum Action : int {
    Holds,
    Nothing,
    Ends,
    ReturnsZero,
    ReturnsFloat,
    ReturnsDouble
  } Does = Holds;
  uint64_t Bytes = 0;
};

struct FoundBenchmark {
  std::string Name;
  Location Where;
  unsigned LastLine = 0;
  /// The function's name for the linker.
  std::string Symbol;
  /// The start of the names of its harness's symbols; empty if filtered out.
  std::string Harness;
  CallMode Mode = CallMode::Throughput;
  bool ReturnsReference = false;
  /// What it returns, if that puts its work off.
  std::string LazyResult;
  /// With CompileJob::KeepIR.
  std::string IR;

  /// With CompileJob::Answers, or if any of them is made up. Variables that are
  /// made up follow, each with its Locator.
  std::vector<Shape> Parameters;
  Shape Result;
  /// Whether it is a benchmark only because inputs can be made up.
  bool Posted = false;
  /// The loads by which each call gets made-up values.
  unsigned InputLoads = 0;
  /// How deeply loops over made-up lengths nest.
  unsigned LoopDepth = 0;
  /// Why no made-up input suits it. This continues a sentence that starts with
  /// its name.
  std::string Unsuitable;
  /// The reason is a type, and not a value from --set.
  bool LacksInputs = false;
  /// Where its harness is: in Unit::Object, or from 1 on in Unit::OtherParts.
  unsigned Part = 0;
  unsigned ParameterCount = 0;
  /// Whether it has default arguments that are made once for all calls.
  bool HasSharedDefaults = false;
  bool HasResult = true;
  /// Unless zero, its result is a number of this size, which the harness can
  /// report.
  unsigned ResultBytes = 0;
  /// For a main, the constants other than zero that it returns.
  std::vector<int> FailureStatuses;
  std::vector<StandIn> StandIns;

  bool hasMadeUpInputs() const {
    return std::ranges::any_of(Parameters,
                               [](const Shape &P) { return P.Form.MadeUp; });
  }
};

/// A function that is not a benchmark.
struct PassedOver {
  std::string Name;
  Location Where;
  /// Continues a sentence that starts with the name.
  std::string Reason;
  /// Whether --function would time it.
  bool CanBeNamed = false;
  bool UsedByMain = false;
};

/// Text that --set can replace with Before + value + After.
struct Settable {
  std::string Name;
  /// The function whose default argument this is, if it is one.
  std::string Owner;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Before;
  std::string After;
  /// For an integer, the bits that its magnitude may take; otherwise zero.
  unsigned Bits = 0;
  /// A parameter without a default, for which there is no text.
  bool MadeUp = false;
  /// The header that has the text; empty for the source itself.
  std::string File;
  /// For a string, the values that are bare words, and need quotes.
  std::vector<std::string> BareWords;
};

/// A library for tests or benchmarks that a source includes.
struct UsedLibrary {
  enum Kind : int { Catch2, Doctest, Nanobench } Which = Catch2;
  std::string Header;
  /// The user's macros that configure it, as they follow "#define".
  std::vector<std::string> Settings;
  /// Whether the source seems to time something with it.
  bool HasLoops = false;
};
constexpr auto namesOf(UsedLibrary::Kind) {
  return words("Catch2", "doctest", "nanobench");
}

struct Unit {
  bool Failed = false;
  /// What the compiler printed.
  std::string Diagnostics;
  std::string Object;
  std::vector<FoundBenchmark> Benchmarks;
  std::vector<PassedOver> Others;
  std::vector<Settable> Settables;
  /// The headers that it read, but for the system's.
  std::vector<std::string> Headers;
  /// Those that it looked for in vain, or only asked about.
  std::vector<std::string> Sought;
  /// With CompileJob::KeepRemarks, those of the inliner and vectorizers, as
  /// YAML or as GCC prints them.
  std::string Remarks;
  /// With CompileJob::Answers, those that a benchmark could write.
  std::vector<Shape> Variables;
  /// Whether it has a main that other benchmarks displace.
  bool DisplacesMain = false;
  /// The processor time of the compiler that made Object.
  double CompileNs = 0;
  /// The built-in compiler's, for C++.
  std::string StandardLibrary;
  /// Each takes Object's place in a program of its own.
  std::vector<std::string> OtherParts;
  /// The benchmarks that it has where no function is named.
  std::vector<std::string> Usual;
  /// With CompileJob::TakesOver.
  std::vector<UsedLibrary> Libraries;
};

} // namespace jitbench

#endif
