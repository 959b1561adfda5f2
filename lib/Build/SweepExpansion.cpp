// Rewrites sources to hold the values of --set.

#include "Steps.h"
#include "jitbench/Frontend/Toolchain.h"
#include "jitbench/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

static std::string spell(const std::string &Value, const Settable &Place) {
  // For a made-up string, a number is its length.
  if (is_contained(Place.BareWords, Value) &&
      !(Place.MadeUp && wholeNumber(Value)))
    return "\"" + join(split(Value, '\\'), "\\\\") + "\"";
  // As text, a shift would overflow an int, and bind loosely in a macro.
  std::optional<int64_t> Whole = Place.MadeUp || StringRef(Value).contains("<<")
                                     ? wholeNumber(Value)
                                     : std::nullopt;
  return Whole ? std::to_string(*Whole) : Value;
}

/// Of \p Places, those in the header \p File, or with none those in the source.
static std::string rewrite(std::string Text, std::vector<Settable> Places,
                           const SweepPoint &Point,
                           const std::string &File = "") {
  erase_if(Places, [&](const Settable &Place) {
    return Place.File != File || Place.MadeUp;
  });
  sort(Places, [](const Settable &A, const Settable &B) {
    return A.Offset > B.Offset;
  });
  // Several sources may have found it in one header.
  Places.erase(
      unique(Places, [](const Settable &A,
                        const Settable &B) { return A.Offset == B.Offset; }),
      Places.end());
  for (const Settable &Place : Places)
    for (const Assignment &Set : Point) {
      if (Set.Name != Place.Name)
        continue;
      // Later lines keep their numbers.
      std::string Lines;
      for (size_t Count =
               StringRef(Text).substr(Place.Offset, Place.Length).count('\n');
           Count; --Count)
        Lines += " \\\n";
      Text.replace(Place.Offset, Place.Length,
                   Place.Before + spell(Set.Value, Place) + Place.After +
                       Lines);
    }
  return Text;
}

static Expected<std::vector<Assignment>> rewriteHeaders(const BuiltProgram &B) {
  constexpr uint64_t MaxHeaderBytes = 256 << 20;
  std::vector<Assignment> Headers;
  for (const Settable &Place : B.Settables) {
    if (Place.File.empty() ||
        is_contained(map_range(Headers, std::mem_fn(&Assignment::Name)),
                     Place.File))
      continue;
    if (const std::string &Compiler = B.From->How.Compiler;
        !Compiler.empty() && !clangMajorOf(Compiler))
      return createStringError("--set: " + Place.Name + " is in " + Place.File +
                               ", and only a Clang can be given another text "
                               "for a header; move it into the source");
    Expected<std::string> Text = readFile(Place.File, MaxHeaderBytes);
    if (!Text)
      return Text.takeError();
    Headers.push_back(
        {Place.File, rewrite(*Text, B.Settables, B.Point, Place.File)});
  }
  return Headers;
}

static Error checkRanges(ArrayRef<Settable> Places, ArrayRef<Sweep> Sweeps) {
  for (const Settable &Place : Places)
    for (const std::string &Value : find_if(Sweeps, [&](const Sweep &S) {
                                      return S.Name == Place.Name;
                                    })->Values)
      if (double Size = sizeOf(Value).value_or(0);
          Place.Bits &&
          (Size != std::floor(Size) ||
           (Place.Bits < 63 && Size >= std::ldexp(1, Place.Bits))))
        return createStringError("--set: " + Value +
                                 " does not fit the type of " + Place.Name);
  return Error::success();
}

std::vector<Settable> settablesOf(const BuiltProgram &Survey) {
  std::vector<Settable> Settables;
  for (const Unit &U : Survey.Units)
    append_range(Settables, U.Settables);
  // A name of the snippet's own hides the same one in a header.
  for (const Settable &Own : std::vector(Settables))
    erase_if(Settables, [&](const Settable &Place) {
      return Own.File.empty() && !Place.File.empty() && Place.Name == Own.Name;
    });
  return Settables;
}

Expected<Programs> expandSurveys(const Programs &Surveys,
                                 ArrayRef<Sweep> Sweeps) {
  Programs All;
  for (const auto &Survey : Surveys) {
    std::vector<Settable> Settables = settablesOf(*Survey);
    for (const Sweep &S : Sweeps)
      if (none_of(Settables,
                  [&](const Settable &Place) { return Place.Name == S.Name; }))
        return createStringError(
            "--set: " + Survey->Jobs.front().Path +
            " and its own headers have no default argument, file-scope "
            "constant, macro or type alias named '" +
            S.Name + "'");
    if (Error E = checkRanges(Settables, Sweeps))
      return E;
    for (const SweepPoint &Point : cantFail(expandSweeps(Sweeps))) {
      BuiltProgram &B = *All.emplace_back(
          new BuiltProgram{Survey->From, Point, Settables, Survey->Jobs});
      Expected<std::vector<Assignment>> Headers = rewriteHeaders(B);
      if (!Headers)
        return Headers.takeError();
      for (auto [Job, U] : zip(B.Jobs, Survey->Units)) {
        if (Job.Kind <= Language::C)
          Job.Rewritten = *Headers;
        Job.Text = rewrite(Job.Text, U.Settables, Point);
        Job.SurveyOnly = false;
        for (const Assignment &Set : Point)
          if (auto Place = find_if(U.Settables,
                                   [&](const Settable &Each) {
                                     return Each.MadeUp &&
                                            Each.Name == Set.Name;
                                   });
              Place != U.Settables.end())
            Job.Point.push_back({Set.Name, spell(Set.Value, *Place)});
      }
    }
  }
  return All;
}

} // namespace jitbench
