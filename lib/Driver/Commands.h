// The commands, each of which gives an exit status, and what they share.

#ifndef JITBENCH_LIB_DRIVER_COMMANDS_H
#define JITBENCH_LIB_DRIVER_COMMANDS_H

#include "jitbench/Core/Run.h"
#include "jitbench/Driver/Driver.h"
#include "jitbench/Engine/Stages.h"
#include "jitbench/Measure/Paired.h"
#include "jitbench/Options/Request.h"
#include "jitbench/Report/Wording/Messages.h"
#include "jitbench/Run/Remote.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/raw_ostream.h"

namespace jitbench {

bool wantsColor(int Descriptor);

/// Charges time to phases, and shows a progress bar on a terminal.
class Console {
public:
  Console();
  ~Console() { clear(); }

  /// Ends the phase before. \p Name must be a literal.
  void enter(llvm::StringRef Name);
  void progress(double Fraction);
  /// Before anything else is printed.
  void clear();
  void printTimes();

private:
  llvm::MapVector<llvm::StringRef, double> PhaseNs;
  llvm::StringRef Phase;
  double PhaseStartNs;
  double NextDrawNs;
  bool OnTerminal;
  bool Drawn = false;
};

/// One run of jitbench.
struct Invocation {
  const Surroundings &Around;
  ArgumentList CommandLine;
  /// Null unless --host is given.
  Connection *Remote = nullptr;
  Console Display;
  /// Every file that the run has read, or looked for in vain.
  std::vector<std::string> FilesRead;
  /// For the next snippets of a folder.
  CompiledJobs Ready;
  /// A program, or a benchmark itself, may read one of these.
  ReadWatcher Outputs;
  llvm::StringSet<> HeadersSeen, DiagnosticsSeen;
  /// What is left for gates that stay open, and the part of it that the next
  /// snippet may use.
  double ExtraNs = ExtraGateNs, ExtraShare = 1;

  /// Prints its warnings.
  llvm::Expected<Snippet> read(llvm::ArrayRef<std::string> Inputs);
  Builder builder(const BuildOptions &Asked);
  std::unique_ptr<Host> host(const Request &Asked);
  /// Prints the compiler's diagnostics. See BuildLog for \p Failed.
  llvm::Expected<Programs> build(llvm::ArrayRef<Recipe> Recipes,
                                 const Request &Asked,
                                 std::optional<std::string> *Failed = nullptr);
};

/// If \p Latest holds programs, they are compared with as the previous version.
/// It receives this version's.
llvm::Expected<RunResults> measureSnippet(const Snippet &S, Invocation &Call,
                                          Programs *Latest = nullptr);
/// Writes the results wherever they are to go.
llvm::Expected<int> conclude(RunResults Results, const Request &Asked,
                             Invocation &Call);

llvm::Expected<int> measureCommand(const Snippet &S, Invocation &Call);
llvm::Expected<int> suiteCommand(const Request &Typed, Invocation &Call);
llvm::Expected<int> showCommand(const Request &Typed, Invocation &Call);
llvm::Expected<int> listCommand(const Snippet &S, Invocation &Call,
                                llvm::StringRef NamePrefix = "");
llvm::Expected<int> onceCommand(const Snippet &S, Invocation &Call);
llvm::Expected<int> functionsCommand(const Snippet &S, Invocation &Call);
/// Builds \p S, and gives the worst status that \p Do has for a benchmark.
llvm::Expected<int>
forEachBenchmark(const Snippet &S, Invocation &Call,
                 llvm::function_ref<llvm::Expected<int>(Case &, Host &)> Do);
/// Ends when it is interrupted.
llvm::Expected<int> watchCommand(const Request &Asked, Invocation &Call);
llvm::Expected<int> checkMachineCommand(Invocation &Call);

/// Before measuring, so that no run is wasted and no input is overwritten.
llvm::Error checkOutputs(const Request &Asked, Invocation &Call);

/// Each file appears whole or not at all.
llvm::Error writeOutputs(const RunResults &Results, const Request &Asked,
                         const Invocation &Call);

int exitStatusOf(const RunResults &Results, const OutputOptions &Asked);
/// For a run that \p Problem has left without results.
int exitStatusOf(const llvm::Error &Problem, const OutputOptions &Asked);

} // namespace jitbench

#endif
