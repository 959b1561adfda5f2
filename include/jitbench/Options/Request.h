// What the user asked for, checked.

#ifndef JITBENCH_DRIVER_OPTIONS_H
#define JITBENCH_DRIVER_OPTIONS_H

#include "jitbench/Driver/Gate.h"
#include "jitbench/Driver/Sweep.h"
#include "jitbench/Frontend/Flags.h"
#include "jitbench/Report/Report.h"

namespace jitbench {

struct Variant {
  std::string Label;
  /// Empty for the built-in one.
  std::string Compiler;
  Flags Own;
  std::string Passes;
};

struct Output {
  std::string Path;
  Format Kind = Format::Table;
};

enum class Command {
  Measure,
  List,
  Once,
  Watch,
  CheckMachine,
  ClearCache,
  PrintLitDir,
  Help,
  Version
};

struct Options {
  Command Action = Command::Measure;
  std::vector<std::string> Inputs;
  std::vector<std::string> Expressions;
  std::vector<std::string> Setup;
  Flags CompilerFlags;
  std::string BuildFolder;
  std::string Passes;

  std::string Filter;
  bool FilterExcludes = false;
  std::vector<std::string> Functions;
  std::vector<Sweep> Sweeps;
  bool Latency = false;

  Settings Experiment;
  bool TimeLimitGiven = false;
  /// Zero leaves it to each benchmark.
  unsigned Repetitions = 0;
  std::optional<double> TimeoutNs;
  std::optional<double> MemoryLimit;

  std::string Baseline;
  std::vector<Variant> Variants;
  std::string Against;
  bool Bisect = false;
  std::optional<double> FailIfSlower;
  std::vector<Gate> Gates;

  bool Explain = false;
  bool Assembly = false;
  bool IR = false;
  std::vector<std::string> Counters;
  bool ShowOutput = false;
  bool PerfMap = false;
  bool Debugger = false;
  bool TimeReport = false;
  bool UseCache = true;
  uint64_t CacheBytes = uint64_t(1) << 30;

  /// For standard output.
  Format Printed = Format::Table;
  std::vector<Output> Files;
  View Shown;
};

/// Arguments from one place: the command line, or a line of a file.
struct ArgumentList {
  std::vector<std::string> Words;
  /// Relative paths start here.
  std::string Folder;
  /// "file:line", for messages; empty for the command line.
  std::string Origin;
};

/// Later lists win over earlier ones.
llvm::Expected<Options> parseArguments(llvm::ArrayRef<ArgumentList> Lists);

/// The "// JITBENCH:" and "// EXPECT:" lines of a source file.
llvm::Expected<std::vector<ArgumentList>> readDirectives(llvm::StringRef Text,
                                                         llvm::StringRef Path);

/// Splits as a shell would, but expands nothing.
llvm::Expected<std::vector<std::string>> splitWords(llvm::StringRef Line);

void printHelp(llvm::raw_ostream &Out);

} // namespace jitbench

#endif
