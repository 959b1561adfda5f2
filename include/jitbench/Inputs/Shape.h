// What is known of a value's type, for making it up and for reading it.

#ifndef JITBENCH_INPUTS_SHAPE_H
#define JITBENCH_INPUTS_SHAPE_H

#include "jitbench/ABI/Values.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>
#include <vector>

namespace llvm {
class StringRef;
} // namespace llvm

namespace jitbench {

struct Shape {
  /// The executor's part. Its functions and span are yet to be filled in.
  values::Node Form;
  /// Of a parameter, a member or a variable.
  std::string Name;
  /// As users write them. Only a parameter has a declaration.
  std::string Type, Declaration;
  /// The start of the names of the harness's functions for it.
  std::string Functions;
  /// For a variable, the function that gives its address, if there is one.
  std::string Locator;
  std::vector<Shape> Parts;
  /// For a variable, its name for the linker.
  std::string Symbol;
  /// What the code compares it with, or for a buffer its length. A float's are
  /// the bits of doubles.
  std::vector<int64_t> Constants;

  /// What the code does with an integer.
  enum Use : int { Plain, Index, Length } Role = Plain;
  /// How a container is constructed, and whether its order means anything.
  enum Family : int { Sequence, View, Set, Optional } Holds = Sequence;
  bool Signed = false;
  /// Its range, or its count, is settled by the user or by its type.
  bool Fixed = false;
  /// Its elements go as far as a length says.
  bool Walked = false;
  bool IsReference = false;
  /// A parameter whose changes no caller would see.
  bool ByValue = false;
  /// A number far outside its range would be no valid input.
  bool Bounded = false;
  /// A buffer whose elements the code compares, or hands to code that is
  /// unknown.
  bool Steers = false;
  /// A length or a buffer that takes a loop over elements which it reads.
  bool Scanned = false;
  /// A number that is sought by halves, and so has to stay sorted.
  bool Bisected = false;
  /// A number that goes into a division, whose time depends on it.
  bool Divided = false;

  bool is(values::Kind What) const { return Form.What == What; }
  /// Whether it leads to elements that are made up.
  bool hasBuffer() const {
    return is(values::Kind::Pointer) || is(values::Kind::Container);
  }
  /// Leaves an integer as it is where nothing would be left of its range.
  void narrow(int64_t Low, int64_t High);
  /// Visits itself and then each part, in the order of the executor's nodes.
  void visit(llvm::function_ref<void(Shape &)> Do);
  bool any(llvm::function_ref<bool(const Shape &)> Test) const;
};

/// Of any value that the type has.
Shape integerShape(uint64_t Size, unsigned Bits, bool Signed);
Shape floatShape(uint64_t Size, unsigned Precision);
Shape arrayShape(Shape Element, uint64_t Count, uint64_t Size);
/// An Opaque \p Element of no size is for learnUses() to fill in.
Shape pointerShape(Shape Element);
/// Makes a Pointer's elements a string.
void makeText(Shape &Pointer);

/// Gives a parameter the value of --set, or so many elements. False unless
/// \p Value is a number that can be either.
bool fixTo(Shape &Parameter, llvm::StringRef Value);

/// The buffer that \p End points past, if it is a values::Kind::End.
const Shape *startOf(const Shape &End, llvm::ArrayRef<Shape> Siblings);

/// Enough for the value itself. Where it has elements, Form has theirs.
uint64_t alignmentOf(const Shape &S);

} // namespace jitbench

#endif
