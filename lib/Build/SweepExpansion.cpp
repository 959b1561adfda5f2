// Rewrites sources to hold the values of --set.

#include "Steps.h"
#include <cmath>

using namespace llvm;

namespace jitbench {

static std::string rewrite(std::string Text, std::vector<Settable> Places,
                           const SweepPoint &Point) {
  sort(Places, [](const Settable &A, const Settable &B) {
    return A.Offset > B.Offset;
  });
  for (const Settable &Place : Places)
    for (const Assignment &Set : Point) {
      if (Set.Name != Place.Name || Place.MadeUp)
        continue;
      // Later lines keep their numbers.
      std::string Lines;
      for (size_t Count =
               StringRef(Text).substr(Place.Offset, Place.Length).count('\n');
           Count; --Count)
        Lines += " \\\n";
      // As text, a shift would overflow an int, and bind loosely in a macro.
      std::optional<int64_t> Shifted = StringRef(Set.Value).contains("<<")
                                           ? wholeNumber(Set.Value)
                                           : std::nullopt;
      Text.replace(Place.Offset, Place.Length,
                   Place.Before +
                       (Shifted ? std::to_string(*Shifted) : Set.Value) +
                       Place.After + Lines);
    }
  return Text;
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

Expected<Programs> expandSurveys(const Programs &Surveys,
                                 ArrayRef<Sweep> Sweeps) {
  Programs All;
  for (const auto &Survey : Surveys) {
    std::vector<Settable> Settables;
    for (const Unit &U : Survey->Units)
      append_range(Settables, U.Settables);
    for (const Sweep &S : Sweeps)
      if (none_of(Settables,
                  [&](const Settable &Place) { return Place.Name == S.Name; }))
        return createStringError("--set: " + Survey->Jobs.front().Path +
                                 " has no default argument, file-scope "
                                 "constant, macro or type alias named '" +
                                 S.Name + "'");
    if (Error E = checkRanges(Settables, Sweeps))
      return E;
    for (const SweepPoint &Point : cantFail(expandSweeps(Sweeps))) {
      BuiltProgram &B = *All.emplace_back(
          new BuiltProgram{Survey->From, Point, Settables, Survey->Jobs});
      for (auto [Job, U] : zip(B.Jobs, Survey->Units)) {
        Job.Text = rewrite(Job.Text, U.Settables, Point);
        Job.SurveyOnly = false;
        for (Assignment Set : Point)
          if (any_of(U.Settables, [&](const Settable &Place) {
                return Place.MadeUp && Place.Name == Set.Name;
              })) {
            if (std::optional<int64_t> Whole = wholeNumber(Set.Value))
              Set.Value = std::to_string(*Whole);
            Job.Point.push_back(Set);
          }
      }
    }
  }
  return All;
}

} // namespace jitbench
