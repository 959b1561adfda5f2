// Writes the harness: C++ (or C) text that follows the snippet's last line.

#ifndef JITBENCH_LIB_FRONTEND_HARNESS_HARNESS_H
#define JITBENCH_LIB_FRONTEND_HARNESS_HARNESS_H

#include "jitbench/Frontend/Unit.h"
#include "llvm/ADT/ArrayRef.h"

namespace jitbench {

/// The file name under which the harness appears.
constexpr char HarnessFileName[] = "<jitbench>";

/// The openings of the namespaces around a declaration, outermost first.
using Scopes = std::vector<std::string>;

/// Part of a value that fits a register.
struct Piece {
  /// The asm constraint for that register.
  char Constraint;
  /// The type to read it as, and where; no type means the whole value.
  std::string Type;
  unsigned Offset = 0;
};

/// The registers that hold a value; none at all means that it is in memory.
using Pieces = std::vector<Piece>;

struct Parameter {
  enum Passing {
    /// Made once, and kept in a local variable.
    Local,
    /// Made once, and passed by reference.
    Shared,
    /// Made for every call, and moved.
    Moved,
    /// Made for every call, and used in place though it is taken by value.
    InPlace
  };
  Passing How = Local;
  /// Both are free of macros.
  std::string Declaration;
  std::string Default;
  /// The default is of a derived class, which the reference must not slice.
  bool KeepsDefaultType = false;
  /// The default names an object, as std::move(x) does, which has to last for
  /// later calls.
  bool CopiesDefault = false;
  /// Its type can be copied, but not moved.
  bool MustCopy = false;
  Pieces Registers;
};

struct Signature {
  enum ResultKind { Nothing, Value, Reference };

  std::string Prefix;
  Scopes Enclosing;
  /// Names the function from within its scopes.
  std::string Callee;
  /// What a caller needs in order to inline it.
  std::string Attributes;
  std::vector<Parameter> Parameters;
  /// For a main that takes them, how many of argc, argv and envp.
  unsigned MainArguments = 0;
  ResultKind Result = Nothing;
  Pieces ResultRegisters;
  /// Each result becomes the next call's first argument.
  bool Chained = false;
};

/// A variable whose every use the optimizer could otherwise see.
struct InternalVariable {
  Scopes Enclosing;
  std::string Name;
};

std::string writeHarness(llvm::ArrayRef<Signature> Benchmarks,
                         llvm::ArrayRef<InternalVariable> Variables,
                         Language Kind);

} // namespace jitbench

#endif
