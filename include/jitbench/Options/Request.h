// What the user asked for, checked, with a part for each stage.

#ifndef JITBENCH_OPTIONS_REQUEST_H
#define JITBENCH_OPTIONS_REQUEST_H

#include "jitbench/Core/Format.h"
#include "jitbench/Frontend/Flags.h"
#include "jitbench/Options/Gate.h"
#include "jitbench/Options/Sweep.h"
#include "llvm/ADT/STLExtras.h"

namespace jitbench {

struct Variant {
  std::string Label;
  /// Empty for the built-in one.
  std::string Compiler;
  Flags Own;
  std::string Passes;
  /// These take the place of inputs, or join them.
  std::vector<std::string> Sources;
  /// It is built with a profile of its own benchmarks.
  bool Pgo = false;
};

struct Output {
  std::string Path;
  Format Kind = Format::Table;
  /// If a line of a file has asked for it, that file's folder.
  std::optional<std::string> Within;
};

enum class Command {
  Measure,
  List,
  Once,
  Functions,
  Watch,
  CheckMachine,
  ClearCache,
  PrintLitDir,
  PrintFeatures,
  /// The far side of --host.
  Serve,
  Help,
  Version
};

/// Which benchmarks there are, and which of them are meant.
struct Selection {
  std::vector<std::string> Expressions;
  std::vector<std::string> Setup;
  std::vector<std::string> Functions;
  std::vector<Sweep> Sweeps;
  bool Latency = false;
  std::string Filter;
  bool FilterExcludes = false;
  /// Stays whatever the filter says.
  std::string Baseline;
  /// Their harnesses have to record what they compute.
  bool Answers = false;
  /// Compared benchmarks should share their data's place, and whether code is
  /// identical should not depend on how many cores compiled it.
  bool InOneProgram = false;
  /// See CompileJob. Such a build can be compared, but not timed.
  bool Brief = false;
  RegimeOptions Regime;
  /// The functions to time where the program calls them.
  std::vector<std::string> InProgram;
};

struct BuildOptions {
  bool Pgo = false;
  Flags CompilerFlags;
  /// Those, with the objects and libraries in their places among them.
  Flags LinkFlags;
  std::string BuildFolder;
  /// An executable of that project.
  std::string Target;
  std::string Passes;
  std::vector<Variant> Variants;
  bool KeepIR = false;
  /// For variants that name none: a program, "builtin", or empty for the
  /// project's.
  std::string Compiler;
  /// Whether CMake may be run.
  bool MayConfigure = true;
  /// Zero turns the cache off.
  uint64_t CacheBytes = uint64_t(1) << 30;
};

struct ProcessOptions {
  std::optional<double> TimeoutNs;
  std::optional<double> MemoryLimit;
  /// Each benchmark is called once, as a program with jitbench's own streams.
  bool Untimed = false;
  /// A program that has to run to name its benchmarks does so under guard.
  bool OnlyLists = false;
  bool FileNamesLibraries = false;
  bool ShowOutput = false;
  bool PerfMap = false;
  bool Debugger = false;
  /// For a main: its words after the first, and a file for its standard input.
  std::vector<std::string> Arguments;
  std::string Input;
};

struct TimingOptions {
  Settings Experiment;
  /// Zero leaves it to each benchmark.
  unsigned Repetitions = 0;
};

enum class ResultCheck { Warn, Require, Off };
constexpr auto namesOf(ResultCheck) { return words("warn", "require", "off"); }

struct ComparisonOptions {
  std::string Baseline;
  /// The labels of the variants.
  std::vector<std::string> Variants;
  std::string Against;
  bool Bisect = false;
  Metric By = Metric::Time;
  std::optional<double> FailIfSlower;
  std::vector<Gate> Gates;
  /// Under --watch, having nothing to compare is no error.
  bool MayBeEmpty = false;
  /// By default a different answer warns, and fails the speed gates of
  /// variants.
  std::optional<ResultCheck> CheckResults;
  /// Whether benchmarks are timed where all variants have the same code.
  bool TimesIdentical = true;
  /// The option of a file's that leaves benchmarks out of a gate of the command
  /// line's, with its place.
  std::string NarrowedBy;

  bool compares() const {
    return !Baseline.empty() || Variants.size() > 1 || !Against.empty() ||
           llvm::any_of(Gates, [](const Gate &G) { return !G.Other.empty(); });
  }
};

struct InsightOptions {
  bool Explain = false, Suggest = false;
  bool Profile = false;
  bool Assembly = false;
  bool IR = false;
  /// Code size is shown, and compile time is measured by itself.
  bool BuildCosts = false;
  /// An HTML page may be made, now or from saved results.
  bool ForPage = false;
  std::vector<std::string> Events;
};

/// What only Google Benchmark's options say.
struct GoogleOptions {
  std::vector<Assignment> Context;
  /// For benchmarks that choose none.
  std::string TimeUnit;
  bool AggregatesOnly = false;
  /// Those that were given, and have no effect.
  std::vector<std::string> Ignored;
};

enum class StatusScheme { Plain, Detailed, GitBisect, Reduce };
constexpr auto namesOf(StatusScheme) {
  return words("plain", "detailed", "git-bisect", "reduce");
}

enum class HelpFormat { Text, Markdown, Man, Bash };
constexpr auto namesOf(HelpFormat) {
  return words("text", "markdown", "man", "bash");
}

struct OutputOptions {
  /// For standard output.
  Format Printed = Format::Table;
  std::vector<Output> Files;
  View Shown;
  bool TimeReport = false;
  StatusScheme Statuses = StatusScheme::Plain;
  /// For a bisection or a reduction, what is sought is a different answer.
  bool SeeksAnswers = false;
  HelpFormat Help = HelpFormat::Text;

  bool writes(Format Kind) const {
    return Printed == Kind || std::ranges::count(Files, Kind, &Output::Kind);
  }
};

struct Request {
  Command Action = Command::Measure;
  std::vector<std::string> Inputs;
  /// As ssh knows it; empty for this machine.
  std::string Host;
  Selection Choosing;
  BuildOptions Building;
  ProcessOptions Running;
  TimingOptions Sampling;
  ComparisonOptions Comparing;
  InsightOptions Insight;
  OutputOptions Writing;
  GoogleOptions Google;
  /// For each option of a file's that has no effect.
  std::vector<std::string> Warnings;
};

/// Arguments from one place: the command line, or a line of a file.
struct ArgumentList {
  std::vector<std::string> Words;
  /// Relative paths start here.
  std::string Folder;
  /// "file:line", for messages; empty for the command line.
  std::string Origin;
  bool IsFromFile = false;
};

/// Later lists win over earlier ones.
llvm::Expected<Request> parseArguments(llvm::ArrayRef<ArgumentList> Lists);

/// Puts the words of FILE in the place of each @FILE.
llvm::Error expandResponseFiles(ArgumentList &List);

/// The "// JITBENCH:" and "// EXPECT:" lines of a source file.
llvm::Expected<std::vector<ArgumentList>> readDirectives(llvm::StringRef Text,
                                                         llvm::StringRef Path);

/// A warning for each line that looks like one of those, and is none.
std::vector<std::string> findStrayDirectives(llvm::StringRef Text,
                                             llvm::StringRef Path);

/// The same for a header, in which none counts.
std::vector<std::string> findUnreadDirectives(llvm::StringRef Text,
                                              llvm::StringRef Path);

/// The options that BENCHMARK_ variables of the environment stand for.
std::vector<ArgumentList> googleVariables();

/// Splits as a shell would, but expands nothing.
llvm::Expected<std::vector<std::string>> splitWords(llvm::StringRef Line);

void printHelp(HelpFormat Kind, llvm::raw_ostream &Out);

} // namespace jitbench

#endif
