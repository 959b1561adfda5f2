#include "jitbench/Harness/FunctionNames.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

/// The name, and the parameters if the symbol has any.
static std::pair<std::string, std::string> partsOf(StringRef Symbol) {
  static const Regex Unwritten(
      R"(\(anonymous namespace\)::|\[abi:[^]]*]|__(cxx11|1)::)");
  std::string Whole = Symbol.ltrim('\1').split('.').first.str();
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Whole.c_str()) || !Parts.isFunction())
    return {Whole, ""};
  auto Take = [](char *Owned) {
    std::string Text =
        std::unique_ptr<char, decltype(&std::free)>(Owned, std::free).get();
    while (Unwritten.match(Text))
      Text = Unwritten.sub("", Text);
    return Text;
  };
  return {Take(Parts.getFunctionName(nullptr, nullptr)),
          Take(Parts.getFunctionParameters(nullptr, nullptr))};
}

std::string qualifiedName(StringRef Symbol) { return partsOf(Symbol).first; }

static std::string withoutArguments(StringRef Name) {
  std::string Plain;
  unsigned Depth = 0;
  for (char C : Name)
    if (C == '<' &&
        (Depth || !StringRef(Plain).rtrim('<').ends_with("operator")))
      ++Depth;
    else if (!Depth)
      Plain += C;
    else if (C == '>')
      --Depth;
  return Plain;
}

bool isNamed(StringRef Symbol, StringRef Name) {
  auto [Own, Parameters] = partsOf(Symbol);
  std::string Wanted = Name.str();
  for (std::string *Text : {&Own, &Parameters, &Wanted})
    erase(*Text, ' ');
  return Wanted == Own || Wanted == Own + Parameters ||
         Wanted == withoutArguments(Own);
}

} // namespace jitbench
