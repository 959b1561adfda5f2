// A program, linked into a process from which workers are forked.

#ifndef JITBENCH_JIT_EXECUTOR_H
#define JITBENCH_JIT_EXECUTOR_H

#include "jitbench/ABI/Protocol.h"
#include "jitbench/Core/BenchmarkId.h"
#include "jitbench/Link/Program.h"
#include <bitset>
#include <map>

namespace jitbench {

class ExecutorProcess;

/// Where a snippet's standard streams lead.
enum class Streams {
  /// Nowhere, though the end of standard error explains a failure.
  Silent,
  /// Both outputs go to jitbench's standard error.
  Shown,
  /// All three are jitbench's own.
  Inherited
};

struct ExecutorOptions {
  /// The jitbench-executor binary.
  std::string Path;
  Streams Output = Streams::Silent;
  /// Each function's offset in its cache line, as far as alignment allows.
  unsigned CodeShift = 0;
  /// Unless zero, seeds gaps of whole cache lines between functions.
  uint32_t Scatter = 0;
  protocol::Substitution Substituted = protocol::Substitution::None;
};

class Executor {
public:
  /// \p P must outlive the result.
  static llvm::Expected<std::shared_ptr<Executor>>
  start(const Program &P, const ExecutorOptions &Options);
  ~Executor();
  /// Ends it and its workers. Destruction waits for that.
  void beginExit();

  /// The address of a function of one object, local or not, or zero.
  uint64_t find(unsigned Object, llvm::StringRef Name) const;

  /// The same for a variable, while answers are recorded. A thread's own is
  /// given by its offset.
  uint64_t findVariable(unsigned Object, llvm::StringRef Name) const {
    return Variables[Object].lookup(Name);
  }

  /// For each address, its inlined frames from the innermost out; none outside
  /// the program.
  std::vector<std::vector<SourceFrame>>
  framesAt(llvm::ArrayRef<uint64_t> Addresses) const;
  /// Lets perf name the program's functions in process \p Pid.
  void writePerfMap(int Pid) const;

  struct Function {
    protocol::Range Addresses;
    std::string Name;
    unsigned Object;
    unsigned Section;
  };
  /// Null outside the program.
  const Function *functionAt(uint64_t Address) const;
  /// The same in every link of one program.
  size_t numberOf(const Function &F) const { return &F - Functions.data(); }

  /// What nothing defines, where the program allows that.
  llvm::StringSet<> Undefined;

private:
  friend class Worker;
  friend class Loader;

  Executor(const Program &P, Streams Output);

  const Program &Source;
  Streams Output;
  std::unique_ptr<ExecutorProcess> Process;
  std::vector<Function> Functions;
  /// The objects with their sections' addresses, which tell apart what their
  /// debug information describes.
  std::vector<std::string> Placed;
  /// What has been read of those.
  struct DebugInfo;
  mutable std::map<unsigned, std::shared_ptr<DebugInfo>> Read;
  /// Indices into Functions, for each object.
  std::vector<llvm::StringMap<size_t>> ByName;
  std::vector<llvm::StringMap<uint64_t>> Variables;
  /// Of the constants and variables that the image brings.
  uint64_t DataBytes = 0;
  std::map<std::vector<std::string>, protocol::Range> ArgumentLists;
  std::bitset<protocol::MailboxCount> BusyMailboxes;
};

/// For each address, the function of a shared library of process \p Pid, with
/// that library as its file. It has no name unless some symbol gives one.
std::vector<SourceFrame> libraryFramesAt(int Pid,
                                         llvm::ArrayRef<uint64_t> Addresses);

} // namespace jitbench

#endif
