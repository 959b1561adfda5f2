// The names of a harness's symbols; see docs/reference/architecture.md.

#ifndef JITBENCH_ABI_HARNESS_H
#define JITBENCH_ABI_HARNESS_H

namespace jitbench::harness {

constexpr char Prefix[] = "__jitbench_";
constexpr char Enter[] = "_enter";
/// Indexed by Loop.
constexpr const char *Loops[] = {"_single", "_few", "_many", "_empty"};
/// Follows the name of a loop that loads made-up inputs only once.
constexpr char Steady[] = "_steady";
constexpr char Make[] = "_make";
constexpr char Drop[] = "_drop";
constexpr char Call[] = "_call";
constexpr char Work[] = "_work";
constexpr char Walk[] = "_walk";

} // namespace jitbench::harness

#endif
