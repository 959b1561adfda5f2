#include "CommandLine.h"
#include "Cache/Manifest.h"
#include "ParsedFlags.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Target/Target.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::options;

namespace jitbench {

const std::string &clangPath() {
  static const std::string Path = ownClangFolder().empty()
                                      ? JITBENCH_CLANG_PATH
                                      : ownClangFolder() + "/bin/clang++";
  return Path;
}

static const char *languageName(Language Kind) {
  const char *Names[] = {"c++", "c", "ir", "assembler-with-cpp"};
  return Names[static_cast<int>(Kind)];
}

static bool appliesTo(const ParsedFlag &F, const CompileJob &Job) {
  if (F.is(OPT_std_EQ))
    return Job.Kind ==
           (StringRef(F.Value).contains("++") ? Language::Cxx : Language::C);
  if (F.is(OPT_flto_EQ))
    return Job.LinkTime;
  return !F.is(OPT_x, OPT_o, OPT_ffat_lto_objects, OPT_M_Group, OPT_INPUT,
               OPT_l, OPT_L, OPT_Wl_COMMA, OPT_Xlinker);
}

static bool affectsParsing(const ParsedFlag &F) {
  return F.isKnown() &&
         !F.is(OPT_mllvm, OPT_Xclang, OPT_fpass_plugin_EQ, OPT_fplugin_EQ,
               OPT_W_Group, OPT_R_Group, OPT_mtune_EQ, OPT_fprofile_use_EQ,
               OPT_fprofile_instr_use, OPT_fprofile_instr_use_EQ);
}

Flags targetFlags(const std::string &Compiler) {
  if (isCrossCompiling() && (Compiler.empty() || clangMajorOf(Compiler)))
    return {"--target=" + targetProcessor().Triple};
  return {};
}

std::string compilerForTarget(const std::string &Compiler) {
  StringRef Name = sys::path::filename(Compiler),
            Triple = targetProcessor().Triple;
  // Debian's cross compilers lack the generic names, which CMake prefers.
  if (Name == "c++" || Name == "cc")
    Name = Name == "cc" ? "gcc" : "g++";
  // A GCC has one target, which its name starts with.
  return !isCrossCompiling() || Name.empty() ||
                 Name.starts_with(Triple.split('-').first) ||
                 clangMajorOf(Compiler)
             ? Compiler
             : (Triple + "-" + Name).str();
}

/// "native" means the processor that will run the code.
static void appendOtherProcessor(const ParsedFlag &F, bool ForClang,
                                 Flags &Command) {
  const Processor &Other = targetProcessor();
  Command.push_back(
      (F.is(OPT_mtune_EQ) ? "-mtune=" : targetFamily().processorFlag().str()) +
      Other.Name);
  for (const std::string &Feature : Other.Features)
    if (ForClang && !F.is(OPT_mtune_EQ))
      append_range(Command,
                   Flags{"-Xclang", "-target-feature", "-Xclang", Feature});
}

/// For -include, a driver would take a precompiled header that lies beside the
/// file, whichever compiler made it.
static void append(const ParsedFlag &F, const std::string &Compiler,
                   Flags &Command) {
  auto IsClang = [&] { return Compiler.empty() || clangMajorOf(Compiler); };
  if (F.is(OPT_march_EQ, OPT_mcpu_EQ, OPT_mtune_EQ) && F.Value == "native" &&
      targetProcessor() != ownProcessor())
    appendOtherProcessor(F, IsClang(), Command);
  else if (F.is(OPT_include))
    append_range(Command, Flags{"-Xpreprocessor", "-include", "-Xpreprocessor",
                                F.Value});
  else if (!F.is(OPT_target) || IsClang())
    F.appendTo(Command);
}

/// A section for each function lets it be moved, and compared, on its own.
static Flags commonStart(const std::string &Compiler) {
  return {Compiler, "-c", "-ffunction-sections", "-fdata-sections"};
}

Flags builtinCommand(const CompileJob &Job) {
  Flags Command = commonStart(clangPath());
  append_range(Command, targetFlags(""));
  // Line tables serve backtraces and listings. Version 5 would hash every
  // header.
  append_range(Command, Flags{"-gdwarf-4", "-gline-tables-only",
                              "-Qunused-arguments", "-Wno-override-module"});
  for (const ParsedFlag &F : parseFlags(Job.Flags)) {
    if (appliesTo(F, Job) && (Job.Compiler.empty() || affectsParsing(F)))
      append(F, "", Command);
    // There are no copy relocations to bring a library's variables near.
    if (F.is(OPT_fno_pic, OPT_fno_PIC, OPT_fno_pie, OPT_fno_PIE))
      Command.emplace_back("-fno-direct-access-external-data");
  }
  // Inlined functions then have their whole names.
  if (!Job.Sampled.empty())
    Command.emplace_back("-fdebug-info-for-profiling");
  if (!Job.Compiler.empty() || Job.IsLibrary)
    Command.emplace_back("-w");
  if (Job.Color)
    Command.emplace_back("-fcolor-diagnostics");
  append_range(Command, Flags{"-x", languageName(Job.Kind), "/dev/null", "-o",
                              "/dev/null"});
  return Command;
}

Flags externalCommand(const CompileJob &Job, StringRef Input,
                      StringRef Output) {
  Flags Command = commonStart(Job.Compiler);
  append_range(Command, targetFlags(Job.Compiler));
  StringRef Folder = sys::path::parent_path(Job.Path);
  append_range(Command, Flags{"-gdwarf-4", "-g1", "-iquote",
                              Folder.empty() ? "." : Folder.str()});
  for (const ParsedFlag &F : parseFlags(Job.Flags))
    if (appliesTo(F, Job))
      append(F, Job.Compiler, Command);
  // Another compiler cannot be told this for one function.
  if (!Job.Sampled.empty())
    Command.emplace_back("-fno-optimize-sibling-calls");
  if (!Job.Sampled.empty() && clangMajorOf(Job.Compiler))
    Command.emplace_back("-fdebug-info-for-profiling");
  if (Job.Color)
    Command.emplace_back("-fdiagnostics-color=always");
  if (Job.Kind == Language::IR || Job.Kind == Language::Assembly ||
      Job.IsLibrary)
    Command.emplace_back("-w");
  if (Job.EmitIR)
    append_range(Command, Flags{"-S", "-emit-llvm"});
  if (needsOpaquePointers(Job))
    append_range(Command, Flags{"-mllvm", "-opaque-pointers"});
  if (!Job.Passes.empty())
    append_range(Command, Flags{"-Xclang", "-disable-llvm-passes"});
  append_range(Command,
               Flags{"-Wno-unused-function", "-x", languageName(Job.Kind),
                     Input.str(), "-o", Output.str()});
  return Command;
}

CompileJob withChecks(CompileJob Job) {
  if (Job.Kind == Language::Assembly)
    return Job;
  Flags Given = std::exchange(Job.Flags, {});
  for (const ParsedFlag &F : parseFlags(Given))
    if (F.is(OPT_Ofast))
      Job.Flags.emplace_back("-ffast-math");
    else if (affectsParsing(F) && !F.is(OPT_O_Group, OPT_fno_integrated_as))
      F.appendTo(Job.Flags);
  Job.Compiler = Job.Passes = "";
  Job.LinkTime = Job.KeepIR = Job.KeepRemarks = false;
  Job.Checked = true;
  return Job;
}

CompileJob withProbes(CompileJob Job, const std::string &Name) {
  Job.Probed = Name;
  if (Job.Compiler.empty())
    return Job;
  Flags Given = std::exchange(Job.Flags, {});
  for (const ParsedFlag &F : parseFlags(Given))
    if (affectsParsing(F) && !F.is(OPT_fno_integrated_as))
      F.appendTo(Job.Flags);
  Job.Compiler = Job.Passes = "";
  return Job;
}

bool needsOpaquePointers(const CompileJob &Job) {
  constexpr unsigned LastWithTypedPointers = 14;
  return Job.Kind == Language::IR &&
         clangMajorOf(Job.Compiler) == LastWithTypedPointers;
}

bool needClangProgram(const Flags &Given) {
  return any_of(parseFlags(Given), [](const ParsedFlag &F) {
    return F.is(OPT_fpass_plugin_EQ, OPT_fplugin_EQ, OPT_fno_integrated_as);
  });
}

bool needsClangProgram(const CompileJob &Job) {
  return Job.Kind == Language::Assembly || needClangProgram(Job.Flags);
}

bool flagsDefeatCaching(const Flags &Given) {
  return any_of(Given, [](StringRef Flag) {
    return Flag.starts_with("-fprofile") || Flag.starts_with("-fmodule") ||
           Flag.starts_with("-fsave-") || Flag.starts_with("-ftime-") ||
           Flag.starts_with("-include-pch") || Flag.contains("-file=") ||
           defeatsCaching(Flag);
  });
}

} // namespace jitbench
