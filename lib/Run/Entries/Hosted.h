// What is the same for every program that brings its own timing loops.

#ifndef JITBENCH_LIB_RUN_ENTRIES_HOSTED_H
#define JITBENCH_LIB_RUN_ENTRIES_HOSTED_H

#include "jitbench/Run/Host.h"

namespace jitbench {

struct HostedEntry : Entry {
  HostedEntry(hosted::Order Order, OwnLoop Own)
      : Order(Order), Own(std::move(Own)) {}

  const OwnLoop *ownLoop() const override { return &Own; }
  CodeRef timedCode(const Benchmark &S) const override {
    return {S.Object, S.Found.Symbol};
  }
  uint64_t fingerprint(const Benchmark &S) const override;
  protocol::Entries
  locate(const Benchmark &,
         llvm::function_ref<uint64_t(const CodeRef &)>) const override {
    return {.Hosted = Order};
  }

  hosted::Order Order;
  OwnLoop Own;
};

/// Such a program has to be linked, and to run, to name its benchmarks.
llvm::Error prepareListing(const BuiltProgram &B, const Selection &Asked,
                           Host &Where);
/// Notes that the function at \p Address holds the loop of \p S.
void placeLoop(Benchmark &S, const Process &Lister, uint64_t Address);

} // namespace jitbench

#endif
