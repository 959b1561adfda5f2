// Makes a source file out of code typed on the command line.

#ifndef JITBENCH_FRONTEND_ONELINER_H
#define JITBENCH_FRONTEND_ONELINER_H

#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace jitbench {

/// In diagnostics; line N is the Nth expression.
constexpr char ExpressionFile[] = "<expression>";

/// The function that holds the expression at \p Index.
std::string expressionFunction(size_t Index);

/// Those that declare the names in \p Code, each in angle brackets.
std::vector<std::string> standardHeadersFor(const std::string &Code, bool InC);

/// Standard headers for the names in the code, then the set-up at file scope,
/// then a function for each expression or run of statements.
std::string writeOneLiners(llvm::ArrayRef<std::string> Setup,
                           llvm::ArrayRef<std::string> Expressions,
                           bool InC = false);

/// Whether the code can be C, and names something that \p Source declares.
bool needsCSource(llvm::ArrayRef<std::string> Setup,
                  llvm::ArrayRef<std::string> Expressions,
                  const std::string &Source);

} // namespace jitbench

#endif
