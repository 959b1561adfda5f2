// Compiles what a program needs of a benchmarking library. Catch2, doctest and
// nanobench are the user's own copies, each with an adapter that takes over its
// timing loop; see include/jitbench/Adapters.

#include "Steps.h"
#include "jitbench/Frontend/Compile.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Link/Symbols.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Target/Processor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace jitbench {

/// The start of the first import that starts so; empty if there is none.
static StringRef importOf(const BuiltProgram &B, StringRef Start) {
  for (StringRef Name : B.Imports.keys())
    if (Name.starts_with(Start))
      return Name;
  return "";
}

constexpr StringRef NanobenchCompare =
    "_ZN6ankerl9nanobench5Bench11compareImpl";

static bool importsLoopOf(const BuiltProgram &B, UsedLibrary::Kind Which) {
  return Which == UsedLibrary::Catch2
             ? !importOf(B, "_ZN5Catch9Benchmark9Benchmark3runI").empty()
             : !importOf(B, "_ZN6ankerl9nanobench6detail14IterationLogic")
                       .empty() ||
                   !importOf(B, NanobenchCompare).empty();
}

bool BuiltProgram::usesGoogleBenchmark() const {
  return !importOf(*this, "_ZN9benchmark8internal25RegisterBenchmarkInternal")
              .empty();
}

bool BuiltProgram::hasAdaptedLoops() const {
  return any_of(Jobs, std::mem_fn(&CompileJob::TakesOver)) &&
         (importsLoopOf(*this, UsedLibrary::Catch2) ||
          importsLoopOf(*this, UsedLibrary::Nanobench));
}

constexpr StringRef ImpliedHeader = "/share/jitbench/adapters/Implied.h";

void separateImplementations(MutableArrayRef<CompileJob> Jobs,
                             const Builder &Tools) {
  auto Mention = [&](StringRef Word) {
    return any_of(Jobs, [&](const CompileJob &Job) {
      return Job.TakesOver && StringRef(Job.Text).contains(Word);
    });
  };
  if (!Mention("BENCHMARK") && !Mention("nanobench"))
    return;
  static const Regex Asks(
      "#[ \t]*define[ \t]+(ANKERL_NANOBENCH_IMPLEMENT|CATCH_CONFIG_MAIN|"
      "DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN)([ \t]+1)?([ \t\r]*$|[ \t]*/[/*])",
      Regex::Newline);
  for (CompileJob &Job : Jobs) {
    erase_if(Job.Flags, [](StringRef Flag) {
      return Flag.starts_with("-DANKERL_NANOBENCH_IMPLEMENT");
    });
    for (SmallVector<StringRef> Parts;
         Job.TakesOver && Asks.match(Job.Text, &Parts);) {
      // That macro also makes the parts that most sources go without.
      if (Parts[1] == "CATCH_CONFIG_MAIN")
        Job.Flags.emplace_back("-DCATCH_CONFIG_ALL_PARTS=");
      Job.Text.replace(
          Parts[0].data() - Job.Text.data(), Parts[0].size() - Parts[3].size(),
          "#include \"" + Tools.Prefix + ImpliedHeader.str() + "\"");
    }
  }
}

/// Its flags are those of \p Given that change what a string or a vector is,
/// and no others, so that variants share it.
static CompileJob libraryJob(const BuiltProgram &B, const Flags &Given) {
  CompileJob Job{.IsLibrary = true};
  for (StringRef Flag : Given)
    if (Flag == "-stdlib=libc++" || Flag.starts_with("-D_LIBCPP_ABI") ||
        Flag == "-D_GLIBCXX_DEBUG" || Flag == "-D_GLIBCXX_DEBUG=1" ||
        Flag == "-D_GLIBCXX_USE_CXX11_ABI=0")
      Job.Flags.push_back(Flag.str());
  if (const CompileJob &First = B.Jobs.front();
      !First.Compiler.empty() &&
      standardLibraryOf(First) != B.Units.front().StandardLibrary)
    Job.Compiler = First.Compiler;
  return Job;
}

/// Google Benchmark's API passes strings and vectors, so the ready-made archive
/// serves only the built-in compiler's libstdc++, with its default ABI.
static void addGoogleBenchmark(const BuiltProgram &B, const Builder &Tools,
                               Flags &Line, std::vector<CompileJob> &Jobs) {
  CompileJob Job = libraryJob(B, Line);
  if (Job.Flags.empty() && Job.Compiler.empty() && !isCrossCompiling()) {
    // Nothing refers to the main that it has for files without one.
    Line.insert(Line.begin(),
                {"-Wl,--whole-archive",
                 Tools.Prefix + "/libexec/jitbench/libjitbenchGbench.a",
                 "-Wl,--no-whole-archive"});
    return;
  }
  std::string Share = Tools.Prefix + "/share/jitbench";
  Job.Path = "<google benchmark>";
  Job.Text = "#include \"All.h\"\n";
  append_range(Job.Flags, Flags{"-O2", "-std=c++20", "-I" + Share + "/include",
                                "-I" + Share + "/gbench"});
  Jobs.push_back(Job);
}

static bool anyDefines(const BuiltProgram &B, StringRef Start) {
  return any_of(B.Units, [&](const Unit &U) {
    return any_of(expectedToOptional(symbolsOf({U.Object, ""}))
                      .value_or(std::vector<GlobalSymbol>()),
                  [&](const GlobalSymbol &S) {
                    return S.IsDefined && StringRef(S.Name).starts_with(Start);
                  });
  });
}

/// As text, so that the copies in several revisions share one compilation.
static std::string textOf(StringRef Header) {
  constexpr uint64_t MaxBytes = 16 << 20;
  std::string Text =
      expectedToOptional(readFile(Header, MaxBytes)).value_or("");
  StringRef Plain = Text;
  Plain.consume_front("\xEF\xBB\xBF");
  return Plain.str() + "\n";
}

/// Version 3 is a library of its own, or one source beside its header.
static std::string catch3Text(const BuiltProgram &B, StringRef Header,
                              CompileJob &Job, Flags &Line) {
  if (Header.ends_with("amalgamated.hpp"))
    return "#define CATCH_AMALGAMATED_CUSTOM_MAIN\n#include \"" +
           realPath(Header).substr(0, realPath(Header).size() - 3) +
           (anyDefines(B, "_ZN5Catch7SessionC") ? "hpp" : "cpp") + "\"\n";
  StringRef Root = Header.rsplit("catch2/").first;
  // A build folder may hold its catch_user_config.hpp.
  for (bool Follows = false; StringRef Flag : B.Jobs.front().Flags)
    if (Follows || Flag.consume_front("-I") || Flag.consume_front("-isystem")) {
      Follows = Flag.empty();
      if (!Follows && sys::fs::is_directory(Flag + "/catch2"))
        Job.Flags.push_back("-I" + realPath(Flag));
    }
  // Its folder may also have the C++ library that it was built with.
  if (std::string Folder = realPath((Root + "../lib").str());
      sys::fs::exists(Folder + "/libCatch2.so") ||
      sys::fs::exists(Folder + "/libCatch2.a")) {
    Line.push_back("-L" + Folder);
    if (none_of(Line, [](StringRef Word) {
          return sys::path::filename(Word).starts_with("libCatch2.");
        }))
      Line.emplace_back("-lCatch2");
  }
  return "#include <catch2/catch_all.hpp>\n"
         "#include <catch2/reporters/catch_reporters_all.hpp>\n";
}

static CompileJob adaptedJob(const BuiltProgram &B, const UsedLibrary &Used,
                             const Builder &Tools, Flags &Line) {
  CompileJob Job = libraryJob(B, Line);
  Job.Path = "<" + std::string(nameOf(Used.Which)) + ">";
  for (StringRef Flag : B.Jobs.front().Flags)
    if (Flag == "-fno-exceptions" || Flag == "-fno-rtti")
      Job.Flags.push_back(Flag.str());
  std::string Share = Tools.Prefix + "/share/jitbench";
  append_range(Job.Flags,
               Flags{"-O2", "-g0", "-w", "-std=gnu++20", "-fno-access-control",
                     "-I" + Share + "/adapters", "-I" + Share + "/gbench"});
  for (StringRef Setting : Used.Settings)
    if (!Setting.contains("IMPLEMENT") && !Setting.contains("_CONFIG_MAIN") &&
        !Setting.contains("_CONFIG_RUNNER") && !Setting.contains("ALL_PARTS"))
      Job.Text += "#define " + Setting.str() + "\n";

  bool Adapts = B.hasAdaptedLoops();
  auto Main = [](StringRef Runs) {
    return "[[gnu::weak]] int main(int Count, char **Words) { return " +
           Runs.str() + "; }\n";
  };
  switch (Used.Which) {
  case UsedLibrary::Catch2:
    // jitbench says where a crash was.
    Job.Text += StringRef(Used.Header).ends_with("catch.hpp")
                    ? (anyDefines(B, "_ZN5Catch7SessionC")
                           ? "#define CATCH_CONFIG_ALL_PARTS\n"
                           : "#define CATCH_CONFIG_RUNNER\n"
                             "#define CATCH_CONFIG_NO_POSIX_SIGNALS\n") +
                          textOf(Used.Header) + "#ifdef CATCH_IMPL\n"
                    : catch3Text(B, Used.Header, Job, Line) + "#if 1\n";
    Job.Text += Main("Catch::Session().run(Count, Words)") + "#endif\n";
    Job.Text += Adapts ? "#include <Catch2.h>\n" : "";
    break;
  case UsedLibrary::Doctest:
    if (!anyDefines(B, "_ZN7doctest7Context3run"))
      Job.Text += "#define DOCTEST_CONFIG_IMPLEMENT\n"
                  "#define DOCTEST_CONFIG_NO_POSIX_SIGNALS\n";
    Job.Text +=
        textOf(Used.Header) + Main("doctest::Context(Count, Words).run()");
    Job.Text += Adapts ? "#include <Doctest.h>\n" : "";
    break;
  case UsedLibrary::Nanobench:
    Job.Text += "#define ANKERL_NANOBENCH_IMPLEMENT\n";
    if (StringRef Symbol = importOf(B, NanobenchCompare); !Symbol.empty())
      Job.Text += "#define JITBENCH_COMPARE \"" + Symbol.str() + "\"\n";
    Job.Text += Adapts ? "#define ANKERL_NANOBENCH_DISABLE_PERF_COUNTERS\n"
                         "#define IterationLogic OwnIterationLogic\n"
                         "#define beginMeasure ownBeginMeasure\n"
                         "#define endMeasure ownEndMeasure\n"
                         "#define compareImpl ownCompareImpl\n" +
                             textOf(Used.Header) + "#include <Nanobench.h>\n"
                       : textOf(Used.Header);
    break;
  }
  return Job;
}

static Error cannotTakeOver(const UsedLibrary &Used, const Twine &Reason) {
  return createStringError(
      "cannot take over the timing loop of the " + Twine(nameOf(Used.Which)) +
      " in " + Used.Header + ": " + Reason +
      "\nnote: jitbench runs the benchmarks of Catch2 2.9 to 3, and of "
      "nanobench 4; to time a function of this file, name it with --function");
}

/// The first use of each.
static Expected<std::vector<UsedLibrary>> librariesOf(const BuiltProgram &B) {
  bool Separated = any_of(B.Jobs, [](const CompileJob &Job) {
    return StringRef(Job.Text).contains(ImpliedHeader);
  });
  std::vector<UsedLibrary> All;
  for (const Unit &U : B.Units)
    for (const UsedLibrary &Used : U.Libraries) {
      if (Used.HasLoops && any_of(Used.Settings, [](StringRef Setting) {
            return Setting.starts_with("ANKERL_NANOBENCH_IMPLEMENT");
          }))
        return cannotTakeOver(Used, "a header defines "
                                    "ANKERL_NANOBENCH_IMPLEMENT; move that "
                                    "into a source, or leave it out");
      if (Used.HasLoops && !B.hasAdaptedLoops() && U.Benchmarks.empty())
        return cannotTakeOver(Used, "no source starts that loop in a way that "
                                    "jitbench knows");
      auto Known = std::ranges::find(All, Used.Which, &UsedLibrary::Which);
      if (Known != All.end())
        *Known = Used.HasLoops ? Used : *Known;
      else if (Separated || B.hasAdaptedLoops())
        All.push_back(Used);
    }
  return All;
}

Error Linker::addLibraries(BuiltProgram &B, Flags &Line) {
  std::vector<CompileJob> Jobs;
  Expected<std::vector<UsedLibrary>> Used = librariesOf(B);
  if (!Used)
    return Used.takeError();
  for (const UsedLibrary &Each : *Used)
    Jobs.push_back(adaptedJob(B, Each, Tools, Line));
  if (!importOf(B, "_ZN9benchmark").empty())
    addGoogleBenchmark(B, Tools, Line, Jobs);
  erase_if(Line, [](StringRef Word) {
    return Word == "-lbenchmark" || Word == "-lbenchmark_main";
  });

  if (Jobs != LibraryJobs)
    LibraryUnits =
        compileAll(LibraryJobs = Jobs, Tools.Store, Tools.Interrupted);
  B.Runtimes.clear();
  for (auto [Index, U] : enumerate(LibraryUnits)) {
    if (U.Failed && Index < Used->size())
      return cannotTakeOver(
          (*Used)[Index],
          StringRef(U.Diagnostics).split("error: ").second.split('\n').first);
    if (U.Failed)
      return createStringError(U.Diagnostics);
    B.Runtimes.push_back({Jobs[Index].Path, U.Object});
  }
  return Error::success();
}

} // namespace jitbench
