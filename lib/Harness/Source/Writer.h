// Writes the harness: C++ (or C) text that follows the snippet's last line.

#ifndef JITBENCH_LIB_HARNESS_SOURCE_WRITER_H
#define JITBENCH_LIB_HARNESS_SOURCE_WRITER_H

#include "jitbench/Harness/Harness.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace jitbench {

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
    InPlace,
    /// Made up for every call, and loaded into a local variable.
    Loaded,
    /// The same, where that is the address for a reference.
    Referred
  };
  Passing How = Local;
  /// Both are free of macros. One that is made up has no default, and for its
  /// declaration the type without its reference.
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
  /// Set if it is made up: its place in a call's slot.
  std::optional<uint64_t> Offset;
  /// For one that is made up: "", "&" or "&&".
  std::string Reference;
  /// By which --bytes and --items know it. In C, that is a whole declaration.
  std::string Name;
};

inline bool isMadeOnce(const Parameter &P) {
  return P.How == Parameter::Local || P.How == Parameter::Shared;
}

struct Signature {
  enum ResultKind { Nothing, Value, Reference };

  std::string Prefix;
  Scopes Enclosing;
  /// Names the function from within its scopes.
  std::string Callee;
  /// What a caller needs in order to inline it.
  std::string Attributes;
  std::vector<Parameter> Parameters;
  /// For a main that takes them, how many of argc, argv and envp. They come in
  /// the place of shared inputs.
  unsigned MainArguments = 0;
  ResultKind Result = Nothing;
  Pieces ResultRegisters;
  /// Each result becomes the next call's first argument.
  bool Chained = false;
  /// The first parameter is the object, and Callee follows it.
  bool OnObject = false;
  /// Of the start of a slot, where made-up inputs lie.
  uint64_t MadeUpSize = 0, MadeUpAlign = 1;
  /// Whether it needs the function that makes one call and reports on it.
  bool Reports = false;
  /// It gets only its inputs and the loop of one call: under CompileJob::Brief,
  /// or where another part has its whole harness.
  bool Brief = false;
  /// Those of CompileJob's that apply to it.
  std::string Bytes, Items;
  /// The macros that those use, directly or through others.
  std::set<std::string> Macros;
};

struct Variable {
  Scopes Enclosing;
  std::string Name;
  /// Of a function that gives its address, and so keeps the optimizer from
  /// seeing its every use.
  std::string Locator;
};

/// What constructs, destroys and reads the values of one class.
struct ClassFunctions {
  enum Style {
    Contiguous,
    Linked,
    Counted,
    Optional,
    Owner,
    Constructed,
    Callback
  };
  struct Argument {
    std::string Type;
    uint64_t Offset;
    bool IsLValue;
  };

  std::string Prefix, Type;
  Style How = Contiguous;
  /// Whether it is made up, and not only read.
  bool Made = false;
  /// For its constructor.
  std::vector<Argument> Arguments;
  /// For a callback, what stands before and after its stand-in's name.
  std::string Result, Definition;
};

/// Opens a function whose symbol has a known name in any namespace, and which
/// GCC does not fold into another.
std::string openFunction(const std::string &Name, llvm::StringRef Parameters,
                         llvm::StringRef Attributes = "",
                         llvm::StringRef Result = "void");

/// The words of \p Text that the snippet could have made macros.
std::set<llvm::StringRef> macroWords(llvm::StringRef Text);

/// The function that evaluates Bytes and Items; empty if there are none.
std::string writeAmounts(const Signature &S, Language Kind);

/// Benchmarks with the same parameters share the functions that do not call
/// them. \p Models has the prefix of the first with each such text.
std::string writeBenchmark(const Signature &S, Language Kind,
                           llvm::StringMap<std::string> &Models);

std::string writeHarness(llvm::ArrayRef<Signature> Benchmarks,
                         llvm::ArrayRef<Variable> Variables,
                         llvm::ArrayRef<ClassFunctions> Classes, Language Kind);

} // namespace jitbench

#endif
