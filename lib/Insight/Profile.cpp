#include "jitbench/Insight/Insight.h"
#include "jitbench/Run/InProgram.h"
#include "jitbench/Run/Observer.h"
#include "jitbench/Support/Files.h"
#include "jitbench/Support/SortBy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace jitbench {

using protocol::Observation;
using Stack = std::vector<uint64_t>;

constexpr char Blocked[] = "(blocked)";

/// The text of a source of \p S, or of any other file; empty if there is none.
static std::vector<std::string> linesOf(const Benchmark &S,
                                        const std::string &File) {
  constexpr uint64_t MaxBytes = 16 << 20;
  auto Job = find_if(S.From->Jobs, [&](const CompileJob &Each) {
    return realPath(Each.Path) == realPath(File);
  });
  std::string Text =
      Job != S.From->Jobs.end() ? Job->Text
      : sys::fs::is_regular_file(File)
          ? expectedToOptional(readFile(File, MaxBytes)).value_or("")
          : "";
  std::vector<std::string> Lines;
  for (StringRef Line : split(Text, '\n'))
    Lines.push_back(Line.rtrim().str());
  return Lines;
}

/// Gives the share of the time in which no thread ran.
static double collect(Observer &Watch, double CallNs,
                      std::map<Stack, size_t> &Stacks, size_t &Samples) {
  constexpr double BatchNs = 50e6, BudgetNs = 1.2e9;
  constexpr size_t Enough = 3000;
  double WallNs = 0, CpuNs = 0;
  while (Samples < Enough && WallNs < BudgetNs && !Watch.Failed) {
    Watch.count(Loop::Single, std::max(BatchNs / CallNs, 1.0));
    WallNs += Watch.Last.WallNs;
    CpuNs += Watch.Last.CpuNs;
    for (const StackSample &Each : Watch.Failed ? std::vector<StackSample>()
                                                : readSamples(*Watch.Running)) {
      ++Stacks[Each.Stack];
      ++Samples;
    }
  }
  return WallNs ? std::max(1 - CpuNs / WallNs, 0.0) : 0;
}

static std::map<uint64_t, std::vector<SourceFrame>>
symbolize(const std::map<Stack, size_t> &Stacks, const Process &Sampled) {
  std::set<uint64_t> Unique;
  for (const Stack &Each : make_first_range(Stacks))
    Unique.insert(Each.begin(), Each.end());
  Stack Addresses(Unique.begin(), Unique.end());
  std::map<uint64_t, std::vector<SourceFrame>> Frames;
  for (auto [Address, Own] : zip(Addresses, Sampled.framesAt(Addresses)))
    Frames[Address] = Own;
  return Frames;
}

/// Without template arguments, so that a template's instances count as one.
static std::string nameOf(const SourceFrame &F) {
  if (F.Function.empty())
    return "(" + (F.File.empty() ? "stub" : F.File) + ")";
  std::string Name;
  unsigned Depth = 0;
  for (char C :
       F.Function.starts_with("_Z") ? shortName(F.Function) : F.Function)
    if (C == '<' &&
        (Depth || !StringRef(Name).rtrim('<').ends_with("operator")))
      ++Depth;
    else if (!Depth)
      Name += C;
    else if (C == '>')
      --Depth;
  return Name;
}

bool isUsers(const SourceFrame &F) {
  return !F.File.empty() && !StringRef(F.File).contains(".so") &&
         !StringRef(F.File).starts_with("[") &&
         !StringRef(F.File).contains("/share/jitbench/") &&
         !isSystemFile(F.File);
}

/// As far as the outermost call of the function; none if it is not running.
static std::vector<SourceFrame>
framesInProgram(const Benchmark &S, const Stack &Sample,
                std::map<uint64_t, std::vector<SourceFrame>> &Known) {
  std::vector<SourceFrame> Frames;
  size_t Kept = 0;
  for (uint64_t Address : Sample)
    for (const SourceFrame &F : Known[Address]) {
      Frames.push_back(F);
      // All threads and constructors are part of the whole program.
      if (S.InProgram == "main" ? F.Line : isFrameOf(S, F))
        Kept = Frames.size();
    }
  Frames.resize(Kept);
  return Frames;
}

/// A library's function that has no name counts as the one that has called it
/// there.
static void dropNameless(std::vector<SourceFrame> &Frames) {
  for (size_t I = Frames.size(); I > 1; --I)
    if (const SourceFrame &Inner = Frames[I - 2];
        Inner.Function.empty() && Inner.File == Frames[I - 1].File)
      Frames.erase(Frames.begin() + I - 2);
}

/// From the innermost out, as far as the benchmark. The harness has none.
static std::vector<SourceFrame>
framesOf(const Benchmark &S, const Stack &Sample,
         std::map<uint64_t, std::vector<SourceFrame>> &Known) {
  std::vector<SourceFrame> Frames;
  for (uint64_t Address : Sample)
    for (const SourceFrame &F : Known[Address]) {
      bool IsHarness = StringRef(F.Function).contains(harness::Prefix);
      // Not every compiler says what it has inlined.
      if (IsHarness && F.Line && !StringRef(F.File).contains("<jitbench>") &&
          Frames.empty())
        Frames.push_back({S.Id.Function, F.File, F.Line});
      if (IsHarness || F.File == "jitbench-executor")
        return IsHarness ||
                       any_of(Frames,
                              [](const SourceFrame &Each) { return Each.Line; })
                   ? Frames
                   : decltype(Frames)();
      Frames.push_back(F);
      if (F.Function == S.timedCode().Symbol)
        return Frames;
    }
  // Another thread's starts in a library.
  while (Frames.size() > 1 && !Frames.back().Line)
    Frames.pop_back();
  return Frames;
}

namespace {
/// A function of the program, and the samples at each of its offsets.
struct HotCode {
  CodeRef Function;
  std::map<uint64_t, double> Samples;
  double Total = 0;
};
} // namespace

/// \p Each is the share of one sample.
static void addInstructions(const Benchmark &S, std::vector<HotCode> Code,
                            double Each, Profiled &Found) {
  constexpr size_t MaxFunctions = 6;
  sortBy(Code, [](const HotCode &Hot) { return -Hot.Total; });
  for (const HotCode &Hot : ArrayRef(Code).take_front(MaxFunctions)) {
    std::map<uint64_t, size_t> Rows;
    std::string Text = S.From->Code->list(
        {Hot.Function}, S.sourceOf(Hot.Function.Object), &Rows);
    std::vector<Profiled::Instruction> Lines;
    for (StringRef Line : split(StringRef(Text).rtrim('\n'), '\n'))
      Lines.push_back({Line.str()});
    for (auto [Offset, Count] : Hot.Samples)
      if (auto Row = Rows.find(Offset); Row != Rows.end())
        Lines[Row->second] = {Lines[Row->second].Text, Offset, Count * Each};
    Found.Functions.emplace_back(ownName(Hot.Function.Symbol), Lines);
  }
}

static Profiled summarize(const Benchmark &S,
                          const std::map<Stack, size_t> &Samples,
                          const Process &Sampled, double Idle) {
  Profiled Found;
  auto Known = symbolize(Samples, Sampled);
  std::map<std::tuple<std::string, unsigned, std::string, std::string>, double>
      Lines;
  std::map<std::vector<std::string>, double> Stacks;
  std::map<size_t, HotCode> Code;

  for (const auto &[Sample, Count] : Samples) {
    std::vector<SourceFrame> Frames = S.InProgram.empty()
                                          ? framesOf(S, Sample, Known)
                                          : framesInProgram(S, Sample, Known);
    dropNameless(Frames);
    if (Frames.empty())
      continue;
    Found.Samples += Count;
    std::vector<std::string> Names;
    append_range(Names, map_range(reverse(Frames), [](const SourceFrame &F) {
                   return nameOf(F);
                 }));
    if (Names.front() == StringRef(S.Found.Name).rsplit("::").second ||
        Names.front() == S.Found.Name)
      Names.front() = S.Id.Function;
    Stacks[Names] += Count;
    auto Own = find_if(Frames, isUsers);
    Own -= Own == Frames.end();
    Lines[{Own->File, Own->Line, Names[Frames.end() - Own - 1],
           Own == Frames.begin() ? "" : nameOf(Own[-1])}] += Count;
    if (auto In = Sampled.functionAt(Sample.front())) {
      Code[In->Number].Function = In->Code;
      Code[In->Number].Total += Count;
      Code[In->Number].Samples[Sample.front() - In->Addresses.Start] += Count;
    }
  }

  double Each = (1 - Idle) / std::max<size_t>(Found.Samples, 1);

  for (const auto &[Key, Count] : Lines) {
    const auto &[File, Line, Function, Callee] = Key;
    if (!Found.Files.contains(File))
      Found.Files[File] = {S.From->From->Tree && !File.empty()
                               ? S.From->From->Tree->describe(File)
                               : File,
                           linesOf(S, File)};
    const std::vector<std::string> &Text = Found.Files[File].Lines;
    Found.Lines.push_back({File, Line, Function, Callee,
                           Line && Line <= Text.size()
                               ? StringRef(Text[Line - 1]).trim().str()
                               : "",
                           Count * Each});
  }
  for (const auto &[Names, Count] : Stacks)
    Found.Stacks.push_back({Names, Count * Each});
  if (Idle) {
    Found.Lines.push_back({.Function = Blocked, .Share = Idle});
    Found.Stacks.push_back({{Blocked}, Idle});
  }
  auto Functions = make_second_range(Code);
  addInstructions(S, {Functions.begin(), Functions.end()}, Each, Found);
  sortBy(Found.Lines, [](const ProfileLine &L) { return -L.Share; });

  return Found;
}

static Profiled profileInProgram(const Benchmark &S, Host &Where) {
  constexpr double BudgetNs = 4e9, Enough = 3000;
  const std::vector<double> &Shares = *S.Calls.Within.Shares;
  std::map<Stack, size_t> Samples;
  FinishedProgram Run;
  for (double StartNs = steadyNowNs(), Own = 0;
       Own < Enough && steadyNowNs() - StartNs < BudgetNs;) {
    if (Run = runSampled(S, Where); !Run.Error.empty())
      return {};
    for (const StackSample &Each : readSamples(*Run.Of)) {
      ++Samples[Each.Stack];
      Own += Shares.empty() ? 1 : Shares.back();
    }
  }
  return summarize(S, Samples, *Run.Of, 0);
}

Profiled profile(const Benchmark &S, double CallNs, Host &Where) {
  if (!S.InProgram.empty())
    return profileInProgram(S, Where);
  // A timer's signal would cut a sleep short, and reach only one thread.
  std::optional<Observer> Watch(std::in_place, S, Where,
                                Observation::RunningStacks);
  constexpr double WarmUpNs = 10e6;
  Watch->count(Loop::Single, 1);
  Watch->count(Loop::Single, std::max(WarmUpNs / CallNs, 1.0));
  bool Waits = !Watch->Failed &&
               (Watch->Last.Slept || Watch->Running->reported().HasThreads);
  if (!Waits) {
    Watch.emplace(S, Where, Observation::Stacks);
    Watch->count(Loop::Single, std::max(WarmUpNs / CallNs, 1.0));
  }
  size_t Taken = 0;
  std::map<Stack, size_t> Samples;
  double Idle = collect(*Watch, CallNs, Samples, Taken);
  if (Watch->Failed)
    return {};
  // While other threads work, the caller's waiting is their time.
  if (!Waits || (Watch->Running->reported().HasThreads && Taken > 50))
    Idle = 0;

  return summarize(S, Samples, *Watch->Running, Idle);
}

} // namespace jitbench
