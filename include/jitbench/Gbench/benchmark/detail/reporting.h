// Reporters and managers compile, but are never called: results are jitbench's.

#ifndef JITBENCH_GBENCH_BENCHMARK_DETAIL_REPORTING_H
#define JITBENCH_GBENCH_BENCHMARK_DETAIL_REPORTING_H

#include "family.h"
#include <iosfwd>

#pragma GCC system_header

namespace benchmark {

struct CPUInfo {
  struct CacheInfo {
    std::string type;
    int level, size, num_sharing;
  };
  enum Scaling { UNKNOWN, ENABLED, DISABLED };
  static const CPUInfo &Get();

  int num_cpus;
  Scaling scaling;
  double cycles_per_second;
  std::vector<CacheInfo> caches;
  std::vector<double> load_avg;
};

struct SystemInfo {
  enum class ASLR { UNKNOWN, ENABLED, DISABLED };
  static const SystemInfo &Get();

  std::string name;
  ASLR ASLRStatus;
};

struct MemoryManager {
  static constexpr int64_t TombstoneValue = INT64_MAX;
  struct Result {
    int64_t num_allocs = 0, max_bytes_used = 0;
    int64_t total_allocated_bytes = TombstoneValue,
            net_heap_growth = TombstoneValue;
    IterationCount memory_iterations = 0;
  };
  virtual ~MemoryManager() = default;
  virtual void Start() = 0;
  /// Releases differ in which of these a manager overrides.
  virtual void Stop(Result &) {}
  virtual void Stop(Result *) {}
};
void RegisterMemoryManager(MemoryManager *Manager);

class ProfilerManager {
public:
  virtual ~ProfilerManager() = default;
  virtual void AfterSetupStart() = 0;
  virtual void BeforeTeardownStop() = 0;
};
void RegisterProfilerManager(ProfilerManager *Manager);

namespace internal {
class BenchmarkInstance {};
enum Skipped : unsigned { NotSkipped, SkippedWithMessage, SkippedWithError };
} // namespace internal

struct BenchmarkName {
  std::string str() const { return function_name; }
  std::string function_name, args, min_time, min_warmup_time, iterations,
      repetitions, time_type, threads;
};

class BenchmarkReporter {
public:
  struct Context {
    static const char *executable_name;
    const CPUInfo &cpu_info = CPUInfo::Get();
    const SystemInfo &sys_info = SystemInfo::Get();
    size_t name_field_width = 0;
  };
  struct Run {
    static const int64_t no_repetition_index = -1;
    enum RunType { RT_Iteration, RT_Aggregate };
    std::string benchmark_name() const { return run_name.str(); }
    double GetAdjustedRealTime() const { return real_accumulated_time; }
    double GetAdjustedCPUTime() const { return cpu_accumulated_time; }

    BenchmarkName run_name;
    RunType run_type{};
    std::string aggregate_name, report_label, skip_message, error_message;
    int64_t family_index{}, per_family_instance_index{}, iterations{},
        threads{}, repetition_index{}, repetitions{}, complexity_n{};
    double real_accumulated_time{}, cpu_accumulated_time{},
        max_heapbytes_used{}, allocs_per_iter{};
    bool error_occurred{}, report_big_o{}, report_rms{},
        use_real_time_for_initial_big_o{};
    StatisticUnit aggregate_unit{};
    TimeUnit time_unit{};
    internal::Skipped skipped{};
    BigO complexity{};
    BigOFunc *complexity_lambda{};
    const std::vector<internal::Statistics> *statistics{};
    UserCounters counters;
    MemoryManager::Result memory_result;
  };

  BenchmarkReporter();
  virtual ~BenchmarkReporter() = default;
  virtual bool ReportContext(const Context &) { return true; }
  virtual void ReportRunsConfig(double, bool, IterationCount) {}
  virtual void ReportRuns(const std::vector<Run> &) {}
  virtual void Finalize() {}
  virtual void List(const std::vector<internal::BenchmarkInstance> &) {}
  static void PrintBasicContext(std::ostream *, const Context &) {}

  void SetOutputStream(std::ostream *Stream) { Output = Stream; }
  void SetErrorStream(std::ostream *Stream) { Errors = Stream; }
  std::ostream &GetOutputStream() const { return *Output; }
  std::ostream &GetErrorStream() const { return *Errors; }

private:
  std::ostream *Output, *Errors;
};

class ConsoleReporter : public BenchmarkReporter {
public:
  enum OutputOptions {
    OO_None,
    OO_Color,
    OO_Tabular,
    OO_ColorTabular,
    OO_Defaults = OO_ColorTabular
  };
  explicit ConsoleReporter(OutputOptions Options = OO_Defaults)
      : output_options_(Options) {}

protected:
  virtual void PrintRunData(const Run &) {}
  virtual void PrintHeader(const Run &) {}

  OutputOptions output_options_;
  size_t name_field_width_ = 0;
  UserCounters prev_counters_;
  bool printed_header_ = false;
};
class JSONReporter : public BenchmarkReporter {};
class CSVReporter : public BenchmarkReporter {};

/// Releases differ in whether this gives a plain pointer or an owning one.
struct DefaultReporter : std::unique_ptr<BenchmarkReporter> {
  DefaultReporter() : std::unique_ptr<BenchmarkReporter>(new ConsoleReporter) {}
  operator BenchmarkReporter *() { return release(); }
};
inline DefaultReporter CreateDefaultDisplayReporter() { return {}; }

} // namespace benchmark

#endif
