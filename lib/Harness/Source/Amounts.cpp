// The part of the harness that evaluates --bytes and --items, with the
// parameters of a call in scope.

#include "Writer.h"
#include "jitbench/ABI/Harness.h"

using namespace llvm;

namespace jitbench {

/// The harness has set the snippet's macros aside, and these have to see them.
static std::string evaluate(const Signature &S, const std::string &Expression,
                            const std::string &Option,
                            const std::string &Into) {
  if (Expression.empty())
    return "";
  std::string Before, After;
  for (const std::string &Name : S.Macros) {
    Before += "#pragma pop_macro(\"" + Name + "\")\n";
    After += "#pragma push_macro(\"" + Name + "\")\n";
    After += "#undef " + Name + "\n";
  }
  return Into + " = (double)(\n" + Before + "#line 1 \"<" + Option + ">\"\n" +
         Expression + "\n);\n" + After + "#line 1 \"" + HarnessFileName +
         "\"\n";
}

std::string writeAmounts(const Signature &S, Language Kind) {
  if (S.Bytes.empty() && S.Items.empty())
    return "";
  std::string Text = openFunction(S.Prefix + harness::Work,
                                  "void **__shared, " + S.Prefix +
                                      "_Slot *__slot, double *__amounts");
  for (auto [Index, P] : enumerate(S.Parameters)) {
    std::string Number = std::to_string(Index), Type = S.Prefix + "_V" + Number;
    std::string Place =
        P.Offset ? "(__slot->M + " + std::to_string(*P.Offset) + ")"
        : P.How == Parameter::Local || P.How == Parameter::Shared
            ? "__shared[" + Number + "]"
            : "__slot->A" + Number;
    if (!P.Name.empty())
      Text += (Kind == Language::C ? "" : "auto &") + P.Name +
              (P.How == Parameter::Referred ? " = **(" + Type + " **)"
                                            : " = *(" + Type + " *)") +
              Place + ";\n";
  }
  return Text + evaluate(S, S.Bytes, "--bytes", "__amounts[0]") +
         evaluate(S, S.Items, "--items", "__amounts[1]") + "}\n";
}

} // namespace jitbench
