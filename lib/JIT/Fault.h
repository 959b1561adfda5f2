// Explains how a worker ended.

#ifndef JITBENCH_LIB_JIT_FAULT_H
#define JITBENCH_LIB_JIT_FAULT_H

#include "jitbench/JIT/Executor.h"

namespace jitbench {

llvm::StringRef errorOutput(const protocol::Mailbox &Box);

/// One line, such as "crashed with SIGSEGV (Segmentation fault) at 0x0".
std::string describeEnd(const protocol::Mailbox &Box);

/// Adds to \p Cause when it happened, the backtrace, and the worker's last
/// words.
std::string describeFault(const std::string &Cause,
                          const protocol::Mailbox &Box, const Executor &Parent);

} // namespace jitbench

#endif
