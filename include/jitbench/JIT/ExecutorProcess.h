// The connection to one jitbench-executor process.

#ifndef JITBENCH_JIT_EXECUTORPROCESS_H
#define JITBENCH_JIT_EXECUTORPROCESS_H

#include "jitbench/JIT/Executor.h"

namespace jitbench {

/// Once a request has failed, all give zero, and check() says so.
class ExecutorProcess {
public:
  /// \p ExtraLibrary, if not empty, is a shared library's bytes.
  static llvm::Expected<std::unique_ptr<ExecutorProcess>>
  start(const Program &P, const ExecutorOptions &Options,
        llvm::StringRef ExtraLibrary);
  /// Returns when the executor and all its descendants are gone.
  ~ExecutorProcess();

  /// Tells it to go, and does not wait.
  void beginExit();

  uint64_t request(protocol::Operation Op,
                   std::array<uint64_t, 3> Arguments = {},
                   llvm::StringRef Payload = {});
  std::vector<uint64_t> lookup(llvm::ArrayRef<llvm::StringRef> Names);
  llvm::Error check() const;
  bool alive() const;

  /// Copies an array to new memory in the executor.
  template <typename Array> protocol::Range store(const Array &Items) {
    llvm::StringRef Bytes(reinterpret_cast<const char *>(Items.data()),
                          Items.size() * sizeof(*Items.data()));
    if (Bytes.empty())
      return {};
    return {request(protocol::Operation::Write, {}, Bytes), Bytes.size()};
  }

  int Pid = 0;
  protocol::Hello Greeting = {};
  protocol::Mailbox *Mailboxes = nullptr;

private:
  void exchange(const protocol::Request &R, llvm::StringRef Payload,
                llvm::MutableArrayRef<uint64_t> Answer);

  int Socket = -1;
  int LibraryFD = -1;
  bool Failed = false;
};

} // namespace jitbench

#endif
