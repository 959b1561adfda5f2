// Explains how a worker ended.

#include "Worker.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>
#include <sys/wait.h>

using namespace llvm;
using namespace jitbench::protocol;

namespace jitbench {

StringRef errorOutput(const Mailbox &Box) {
  return StringRef(Box.Errors,
                   std::min<size_t>(Box.ErrorSize, sizeof(Box.Errors)))
      .trim();
}

/// Both C++ libraries print an uncaught exception's type and what() as they
/// abort.
static std::optional<std::string> uncaughtException(StringRef Output) {
  StringRef GNU =
      Output.rsplit("terminate called after throwing an instance of '").second;
  if (!GNU.empty()) {
    auto [Type, Rest] = GNU.split("'\n");
    StringRef What = Rest.split("what():").second.trim();
    return (Type.rtrim('\'') + (What.empty() ? "" : ": ") + What).str();
  }
  StringRef LLVM = Output.rsplit("due to uncaught exception of type ").second;
  if (!LLVM.empty())
    return LLVM.str();
  return std::nullopt;
}

std::string describeEnd(const Mailbox &Box) {
  if (WIFEXITED(Box.WaitStatus))
    return "called exit with status " +
           std::to_string(WEXITSTATUS(Box.WaitStatus));
  int Signal = WTERMSIG(Box.WaitStatus);
  if (auto Exception = uncaughtException(errorOutput(Box));
      Exception && Signal == SIGABRT)
    return "threw an uncaught exception, " + *Exception;

  if (Signal == SIGSYS && Box.Guarded != Guard::None) {
    // The outermost of libc's functions is the one that the program has named.
    std::string Callee;
    for (const Frame &F : ArrayRef(Box.Frames).take_front(Box.FrameCount))
      if (!textIn(F.Library).starts_with("libc."))
        break;
      else if (*F.Symbol)
        Callee = textIn(F.Symbol);
    StringRef Plain = StringRef(Callee).ltrim('_');
    for (StringRef Internal : {"libc_", "IO_file_"})
      Plain.consume_front(Internal);
    return (Callee.empty()
                ? "made system call " + std::to_string(Box.SystemCall)
                : "called '" + Plain.str() + "'") +
           ", where a made-up input could do harm";
  }

  const char *Name = sigabbrev_np(Signal);
  std::string Text =
      "crashed with SIG" + (Name ? Name : std::to_string(Signal));
  if (Box.StackOverflow)
    return Text + " (stack overflow)";
  Text += std::string(" (") + strsignal(Signal) + ")";
  if ((Signal == SIGSEGV || Signal == SIGBUS) && Box.FrameCount)
    Text += " at address 0x" + utohexstr(Box.FaultAddress, true);
  return Text;
}

/// The frames from the fault out to the harness.
static std::vector<std::string> backtrace(const Mailbox &Box,
                                          const Executor &Parent) {
  std::vector<std::string> Lines;
  std::vector<SourceFrame> Named;
  uint64_t Previous = 0;
  for (const Frame &F : ArrayRef(Box.Frames).take_front(Box.FrameCount)) {
    std::string Library = textIn(F.Library), Symbol = textIn(F.Symbol);
    if (Library == "jitbench-executor")
      break;
    if (std::exchange(Previous, F.Address) != F.Address)
      Named = Parent.framesAt(F.Address).front();
    if (Named.empty() && !Symbol.empty())
      Lines.push_back(demangle(Symbol) + " in " + Library);
    else if (Named.empty() && Library.empty())
      Lines.push_back("0x" + utohexstr(F.Address, true));
    for (const auto &[Function, File, Line, Column] : Named)
      if (std::string Name = demangle(Function);
          !Name.starts_with("__jitbench"))
        Lines.push_back(
            Line ? formatv("{0} at {1}:{2}:{3}", Name, File, Line, Column)
                 : Name);
  }
  return Lines;
}

std::string describeFault(const std::string &Cause, const Mailbox &Box,
                          const Executor &Parent) {
  std::string Text = Cause + (Box.Started ? "" : ", in start-up code");
  std::vector<std::string> Frames = backtrace(Box, Parent);
  for (size_t I = 0, Shown = 0; I < Frames.size(); ++I) {
    if (!I || Frames[I] != Frames[I - 1])
      Text += "\n  #" + std::to_string(Shown++) + " " + Frames[I];
    else if (I + 1 == Frames.size() || Frames[I] != Frames[I + 1])
      Text += " (repeated)";
  }

  StringRef Output = errorOutput(Box);
  if (Output.empty() || uncaughtException(Output))
    return Text;
  constexpr size_t MaxLines = 4;
  SmallVector<StringRef> Lines;
  Output.split(Lines, '\n');
  return Text + "\n  its standard error ended:\n    " +
         join(ArrayRef(Lines).take_back(MaxLines), "\n    ");
}

} // namespace jitbench
