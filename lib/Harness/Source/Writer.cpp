#include "Writer.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace jitbench {

// Clang would search all attributes for a better spelling of each no_icf.
constexpr char CommonPrelude[] = R"(
#ifdef __clang__
#define __jitbench_kept __attribute__((used))
#else
#define __jitbench_kept __attribute__((used, no_icf))
#endif
typedef void (*__jitbench_Serve)(void **, unsigned long, unsigned long);
#ifdef __cplusplus
struct __jitbench_Words { void *At; template <class T> operator T *() const { return (T *)At; } };
#define __jitbench_words(N) __jitbench_Words{__shared[N]}
#else
#define __jitbench_words(N) __shared[N]
#endif
)";

constexpr char CxxPrelude[] = R"(
template <class> struct __jitbench_First;
template <class T> struct __jitbench_First<void(T)> { typedef T Type; };
template <class T> struct __jitbench_Bare { typedef T Type; };
template <class T> struct __jitbench_Bare<T &> : __jitbench_Bare<T> {};
template <class T> struct __jitbench_Bare<T &&> : __jitbench_Bare<T> {};
template <class T> struct __jitbench_Bare<const T> : __jitbench_Bare<T> {};
template <class T, int N> struct __jitbench_Vector { typedef T Type __attribute__((vector_size(N * sizeof(T)))); };
struct __jitbench_Place { void *At; };
inline void *operator new(decltype(sizeof 0), __jitbench_Place P) { return P.At; }
inline void operator delete(void *, __jitbench_Place) {}
)";

std::string openFunction(const std::string &Name, StringRef Parameters,
                         StringRef Attributes, StringRef Result) {
  std::string Head =
      (Attributes + "static " + Result + " " + Name + "(" + Parameters + ")")
          .str();
  return Head + " __asm__(\"" + Name + "\") __jitbench_kept;\n" + Head + " {\n";
}

static std::string writeCallback(const ClassFunctions &C, Language Kind) {
  std::string Type = C.Prefix + "_T", Callee = C.Prefix + "_callback";
  bool IsC = Kind == Language::C;
  return "typedef __typeof__(" + C.Type + ") " + Type + ";\nstatic " +
         C.Result + " " + Callee + C.Definition + "\n" +
         openFunction(C.Prefix + harness::Make, Type + " *__at") +
         (IsC ? "*__at = (" : "::new (__jitbench_Place{__at}) " + Type + "(") +
         Callee + ");\n}\n" +
         openFunction(C.Prefix + harness::Drop, Type + " *__at") +
         (IsC ? "" : "__at->~" + Type + "();") + "\n}\n";
}

static std::string writeClass(const ClassFunctions &C) {
  std::string Text =
      "namespace " + C.Prefix + "_scope {\ntypedef " + C.Type + " T;\n";
  if (C.How != ClassFunctions::Constructed) {
    const char
        *Run =
            "if (__c.size()) __each(__builtin_addressof(__c[0]), __c.size());",
        *One = "if (__c) __each(__builtin_addressof(*__c), 1);";
    const char *Each = "for (const T::value_type &__e : __c) "
                       "__each(__builtin_addressof(__e), 1);";
    const char *Walks[] = {Run, Each, Run, One, One};
    Text += openFunction(
                C.Prefix + harness::Walk,
                "const T &__c, void (*__each)(const void *, unsigned long)") +
            Walks[C.How] + "\n}\n";
  }
  if (!C.Made)
    return Text + "}\n";

  std::vector<std::string> Arguments;
  for (const ClassFunctions::Argument &A : C.Arguments) {
    std::string Name = "A" + std::to_string(Arguments.size());
    Text += "typedef __typeof__(" + A.Type + ") " + Name + ";\n";
    Arguments.push_back("(" + Name + (A.IsLValue ? " &" : " &&") + ")*(" +
                        Name + " *)(__from + " + std::to_string(A.Offset) +
                        ")");
  }
  const char *Range =
      "(T::value_type *)__from, (T::value_type *)__from + __count";
  const std::string Initializers[] = {
      Range,
      Range,
      "(T::value_type *)__from, __count",
      "*(T::value_type *)__from",
      "new T::element_type((T::element_type &&)*(T::element_type *)__from)",
      join(Arguments, ", ")};
  return Text +
         openFunction(C.Prefix + harness::Make,
                      "void *__at, char *__from, unsigned long __count") +
         "::new (__jitbench_Place{__at}) T(" + Initializers[C.How] + ");\n}\n" +
         openFunction(C.Prefix + harness::Drop, "T *__at") +
         "__at->~T();\n}\n}\n";
}

std::set<StringRef> macroWords(StringRef Text) {
  const std::set<StringRef> NeverMacros = {
      "defined", "and",    "and_eq", "bitand", "bitor", "compl",
      "not",     "not_eq", "or",     "or_eq",  "xor",   "xor_eq"};
  auto InWord = [](char C) { return isAlnum(C) || C == '_' || !isASCII(C); };
  std::set<StringRef> Words;
  while (!(Text = Text.drop_until(InWord)).empty()) {
    StringRef Word = Text.take_while(InWord);
    Text = Text.drop_front(Word.size());
    if (!isDigit(Word[0]) && Word[0] != '_' && isASCII(Word) &&
        !NeverMacros.count(Word))
      Words.insert(Word);
  }
  return Words;
}

std::string writeHarness(ArrayRef<Signature> Benchmarks,
                         ArrayRef<Variable> Variables,
                         ArrayRef<ClassFunctions> Classes, Language Kind) {
  std::string Text = std::string("#pragma pack()\n") + CommonPrelude;
  for (const char *Type : {"char", "short", "int", "long", "float", "double"})
    Text += std::string("typedef ") + Type + " __jitbench_" + Type +
            " __attribute__((may_alias, aligned(1)));\n";
  if (Kind == Language::Cxx)
    Text += CxxPrelude;

  auto Within = [&](const Scopes &Enclosing, const std::string &Inner) {
    Text += join(Enclosing, "\n") + "\n" + Inner +
            std::string(Enclosing.size(), '}') + "\n";
  };
  for (const Variable &V : Variables)
    Within(V.Enclosing,
           openFunction(V.Locator, "void", "", "const volatile void *") +
               "return " +
               (Kind == Language::C ? "&(" : "__builtin_addressof(") + V.Name +
               ");\n}\n");
  for (const ClassFunctions &C : Classes)
    Text += C.How == ClassFunctions::Callback ? writeCallback(C, Kind)
                                              : writeClass(C);
  StringMap<std::string> Models;
  for (const Signature &S : Benchmarks)
    Within(S.Enclosing,
           writeBenchmark(S, Kind, Models) + writeAmounts(S, Kind));

  std::string Start = "#pragma clang diagnostic ignored \"-Weverything\"\n";
  for (const Signature &S : Benchmarks)
    for (const std::string &Name : S.Macros)
      Start += "#pragma push_macro(\"" + Name + "\")\n";
  for (StringRef Word : macroWords(Text))
    Start += "#undef " + Word.str() + "\n";
  return Start + Text;
}

} // namespace jitbench
