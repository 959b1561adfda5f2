#include "ParsedFlags.h"
#include "jitbench/Target/Processor.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace clang::options;

namespace jitbench {

std::vector<ParsedFlag> parseFlags(ArrayRef<std::string> Arguments) {
  const opt::OptTable &Table = clang::getDriverOptTable();
  std::vector<const char *> Pointers;
  for (const std::string &Argument : Arguments)
    Pointers.push_back(Argument.c_str());
  opt::InputArgList List(Pointers.data(), Pointers.data() + Pointers.size());

  std::vector<ParsedFlag> Parsed;
  for (unsigned Next = 0; Next < Arguments.size();) {
    unsigned First = Next;
    std::unique_ptr<opt::Arg> A =
        Table.ParseOneArg(List, Next, opt::Visibility(ClangOption));
    Next = std::min<size_t>(Next, Arguments.size());
    Parsed.push_back({A ? A->getOption() : Table.getOption(OPT_UNKNOWN),
                      Arguments.slice(First, Next - First),
                      A && A->getNumValues() ? A->getValues().back() : ""});
  }
  return Parsed;
}

size_t flagLength(ArrayRef<std::string> Arguments) {
  // No flag for this platform takes more than two further arguments.
  ParsedFlag First = parseFlags(Arguments.take_front(3)).front();
  return First.isKnown() ? First.Words.size() : 0;
}

Flags mapPaths(ArrayRef<std::string> Given,
               function_ref<std::string(StringRef)> Map) {
  Flags Result;
  for (const ParsedFlag &F : parseFlags(Given)) {
    F.appendTo(Result);
    if (!F.is(OPT_I, OPT_L, OPT_isystem, OPT_iquote, OPT_idirafter, OPT_include,
              OPT_imacros, OPT_fpass_plugin_EQ, OPT_fprofile_use_EQ,
              OPT_fprofile_instr_use_EQ, OPT_INPUT))
      continue;
    // -include also searches the include path.
    std::string Mapped = Map(F.Value), &Last = Result.back();
    if (!F.is(OPT_include, OPT_imacros) || sys::fs::exists(Mapped))
      Last.replace(Last.size() - F.Value.size(), F.Value.size(), Mapped);
  }
  return Result;
}

Flags searchFlags(ArrayRef<std::string> Given) {
  Flags Result;
  for (const ParsedFlag &F : parseFlags(Given))
    if (F.is(OPT_I, OPT_L, OPT_isystem, OPT_iquote, OPT_idirafter))
      F.appendTo(Result);
  return Result;
}

std::string rebasePath(StringRef Path, StringRef Folder) {
  return Folder.empty() || sys::path::is_absolute(Path)
             ? Path.str()
             : (Folder + "/" + Path).str();
}

Flags rebaseFlags(ArrayRef<std::string> Given, StringRef Folder) {
  return mapPaths(Given,
                  [&](StringRef Path) { return rebasePath(Path, Folder); });
}

bool optimizes(ArrayRef<std::string> Given) {
  std::vector<ParsedFlag> All = parseFlags(Given);
  for (const ParsedFlag &F : reverse(All))
    if (F.is(OPT_O_Group))
      return !F.is(OPT_O0) && F.Value != "g";
  return false;
}

Flags withDefaults(ArrayRef<std::string> Given) {
  bool HasLevel = false, HasStandard = false;
  for (const ParsedFlag &F : parseFlags(Given)) {
    HasLevel |= F.is(OPT_O_Group);
    HasStandard |= F.is(OPT_std_EQ) && StringRef(F.Value).contains("++");
  }
  Flags Result;
  if (!HasLevel)
    Result.emplace_back("-O2");
  if (!HasStandard)
    Result.emplace_back("-std=gnu++20");
  append_range(Result, Given);
  return Result;
}

Flags onlyHarmless(ArrayRef<std::string> Given) {
  static const Regex OfLanguage(
      "^-f(no-)?(exceptions|rtti|openmp(-simd)?|fast-math|(un)?signed-char|"
      "permissive|"
      "ms-extensions|declspec|char8_t|coroutines|blocks|builtin|gnu89-inline|"
      "common|"
      "sized-deallocation|enable-matrix|experimental-library|short-enums|wrapv|"
      "[Pp][Ii][CcEe]|lax-vector-conversions|(constexpr|template|bracket)-[a-z-"
      "]+=[0-9]+)$");
  Flags Kept;
  for (const ParsedFlag &F : parseFlags(Given))
    if (F.is(OPT_D, OPT_U, OPT_I, OPT_isystem, OPT_iquote, OPT_idirafter,
             OPT_include, OPT_imacros, OPT_std_EQ, OPT_stdlib_EQ, OPT_O_Group,
             OPT_m_Group, OPT_W_Group, OPT_w, OPT_pthread, OPT_l, OPT_L,
             OPT_Wl_COMMA, OPT_Xlinker, OPT_INPUT) ||
        OfLanguage.match(F.Words.front()))
      F.appendTo(Kept);
  return Kept;
}

std::string firstOnlyForClang(ArrayRef<std::string> Given) {
  for (const ParsedFlag &F : parseFlags(Given))
    if (F.is(OPT_mllvm, OPT_Xclang, OPT_fpass_plugin_EQ, OPT_R_Group,
             OPT_stdlib_EQ, OPT_fprofile_instr_use_EQ, OPT_fvectorize,
             OPT_fno_vectorize, OPT_fslp_vectorize, OPT_fno_slp_vectorize,
             OPT_fveclib) &&
        !StringRef(F.Words.front()).contains("tree"))
      return F.Words.front();
  return "";
}

bool usesProfile(ArrayRef<std::string> Given) {
  return any_of(parseFlags(Given), [](const ParsedFlag &F) {
    return F.is(OPT_fprofile_use_EQ, OPT_fprofile_instr_use,
                OPT_fprofile_instr_use_EQ) ||
           F.Value == RecordsProfile;
  });
}

bool asksForLTO(ArrayRef<std::string> Given) {
  bool Asked = false;
  for (const ParsedFlag &F : parseFlags(Given))
    Asked = F.is(OPT_flto_EQ) || (Asked && !F.is(OPT_fno_lto));
  return Asked;
}

Error checkFlags(ArrayRef<std::string> Given) {
  Triple Host(targetProcessor().Triple);

  for (const ParsedFlag &F : parseFlags(Given)) {
    auto Refuse = [&](const Twine &Why) {
      return createStringError(F.Words.front() + " " + Why);
    };
    if (F.is(OPT_fsanitize_EQ, OPT_coverage, OPT_pg, OPT_fprofile_arcs,
             OPT_fprofile_generate, OPT_fprofile_generate_EQ,
             OPT_fprofile_instr_generate, OPT_fprofile_instr_generate_EQ,
             OPT_fsplit_stack))
      return Refuse("needs a run-time library that only a native link can set "
                    "up; leave it out");
    if (F.is(OPT_std_EQ) && (StringRef(F.Value).ends_with("++98") ||
                             StringRef(F.Value).ends_with("++03")))
      return Refuse("is too old: the harness needs C++11");
    if (F.is(OPT_m32, OPT_mx32, OPT_m16) ||
        (F.is(OPT_target) && Triple(F.Value).getArch() != Host.getArch()))
      return Refuse("asks for code that cannot run in a process for " +
                    Host.getArchName() +
                    (F.is(OPT_target)
                         ? "; name a machine that runs it with --host"
                         : ""));
    if (F.is(OPT_static, OPT_static_pie, OPT_shared))
      return Refuse("asks for a kind of file, and jitbench links into memory; "
                    "leave it out");
    if (F.is(OPT_Action_Group) && !F.is(OPT_c))
      return Refuse("would stop before there is anything to run; --asm and "
                    "--ir show the code");
  }
  return Error::success();
}

} // namespace jitbench
