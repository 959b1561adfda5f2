// Gives every section of a program its place in one block of memory.

#ifndef JITBENCH_LINK_LAYOUT_H
#define JITBENCH_LINK_LAYOUT_H

#include "jitbench/ABI/Protocol.h"
#include "jitbench/Link/Program.h"
#include "jitbench/Object/ElfObject.h"

namespace jitbench {

using protocol::Range;

constexpr unsigned CacheLine = 64;

/// Ranges are offsets until moveTo() makes them addresses. They come in this
/// order: Code, Constants, Data, and memory that starts as zeros.
struct Layout {
  Range Code;
  Range Constants;
  /// Ends with the initial values of thread-local variables.
  Range Data;
  Range Whole;
  uint64_t Alignment = 1;

  /// Left for what JITLink adds: stubs; tables; and common symbols.
  Range SpareCode, SpareData, SpareZeros;
  bool HasCommonSymbols = false;

  Range InitArray, FiniArray;
  /// One thread's variables, and the part of them that is not zero.
  Range ThreadLocals, ThreadLocalValues;
  uint64_t ThreadLocalAlignment = 1;
  /// Sections whose names could be C identifiers, gathered from all objects.
  llvm::StringMap<Range> Named;

  /// Moves the layout, and the sections that it placed, to \p Base.
  void moveTo(uint64_t Base, llvm::MutableArrayRef<ElfObject> Objects);
};

/// Writes each section's offset, never zero, into its header's address. Those
/// left at zero are for JITLink to drop or place: unwind tables and repeated
/// COMDAT groups.
llvm::Expected<Layout> layOut(llvm::MutableArrayRef<ElfObject> Objects,
                              unsigned CodeShift, uint32_t Scatter);

/// Finds where the 32-bit fields of the objects' relocations can reach.
llvm::Expected<protocol::Placement>
choosePlacement(llvm::ArrayRef<ElfObject> Objects, const Program &P);

/// Zero for a symbol that the layout did not place.
uint64_t addressOf(const ElfObject &Object, const ElfObject::Symbol &Symbol);

/// The file's bytes, or none if it is not needed. The executor fills in the
/// initial values, and redirects the libraries to all but thread-locals.
std::string makeStandInLibrary(const Layout &L,
                               llvm::ArrayRef<ElfObject> Objects,
                               llvm::ArrayRef<std::string> Exports);

} // namespace jitbench

#endif
