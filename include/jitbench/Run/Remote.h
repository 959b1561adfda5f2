// Timing on another machine, which is reached through the user's own ssh.

#ifndef JITBENCH_RUN_REMOTE_H
#define JITBENCH_RUN_REMOTE_H

#include "jitbench/Run/Host.h"
#include "jitbench/Target/Processor.h"

namespace jitbench {

/// One serves a whole run. When it goes, nothing is left on the other machine.
class Connection {
public:
  static llvm::Expected<std::unique_ptr<Connection>>
  open(const std::string &Name, std::function<bool()> Interrupted);
  virtual ~Connection() = default;

  virtual const Processor &processor() const = 0;
  /// It must not outlive the connection.
  virtual std::unique_ptr<Host> host(const Request &Asked,
                                     const Progress &Watcher) = 0;
  /// Empty unless the connection has been lost. Every process then fails.
  virtual std::string failure() const = 0;
};

/// The other end, on the standard streams. It returns when they are closed.
/// \p Prefix is the folder that holds libexec.
void serve(const std::string &Prefix);

} // namespace jitbench

#endif
