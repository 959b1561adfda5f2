// The one description of every option: --help, the man page, completion and
// docs/reference/options.md are all made from it.

include "llvm/Option/OptParser.td"

class Section<string title> : OptionGroup<title>, HelpText<title>;
def Choosing : Section<"1. What to time">;
def Sampling : Section<"2. How to time it">;
def Regimes : Section<"3. Regimes">;
def Comparing : Section<"4. Comparisons and gates">;
def Insight : Section<"5. Evidence and insight">;
def Writing : Section<"6. Output">;
def Google : Section<"7. Google Benchmark's options">;
def Other : Section<"8. Other">;

class Switch<string name, Section group, string help>
    : Flag<["--"], name>, Group<group>, HelpText<help>;
// A value such as "a|b" lists the choices.
multiclass Valued<string name, string value, Section group, string help> {
  def NAME : Joined<["--"], name # "=">, MetaVarName<value>, Group<group>,
             HelpText<help>;
  def NAME # _separate : Separate<["--"], name>, Alias<!cast<Joined>(NAME)>;
}
class Letter<string name, string value, Section group, string help>
    : Separate<["-"], name>, MetaVarName<value>, Group<group>, HelpText<help>;

def e : Letter<"e", "CODE", Choosing, "Time an expression or statements, with no file. It repeats.">;
defm setup : Valued<"setup", "CODE", Choosing, "Declare and prepare what -e uses. It repeats.">;
def p : Letter<"p", "BUILD_DIR", Choosing, "Take the compiler, flags and sources from a project's compile_commands.json.">;
def p_joined : Joined<["-"], "p=">, Alias<p>;
defm compiler : Valued<"compiler", "PATH|builtin", Choosing, "Compile with this. Default: the project's compiler with -p, and otherwise the built-in Clang.">;
defm host : Valued<"host", "NAME", Choosing, "Compile here, and time on that machine through ssh. It needs jitbench, and no sources.">;
def serve : Flag<["--"], "serve">;
def pgo : Switch<"pgo", Choosing, "Train on the benchmarks, and build with that profile. It can stand in a variant.">;
def list_only : Switch<"list", Choosing, "Print the benchmarks' names. With --explain, say why each other function is none.">;
defm filter : Valued<"filter", "REGEX", Choosing, "Keep the names that match, and their baseline.">;
defm function : Valued<"function", "NAME", Choosing, "Time this function or template instance, used or not, with made-up inputs if it needs any. It repeats.">;
defm set_values : Valued<"set", "NAME=VALUES", Choosing, "Replace or sweep a value or a type: 1,2,5 or 1..8 or 8..4096*2.">;
def latency : Switch<"latency", Choosing, "Feed each result into the next call.">;
defm passes : Valued<"passes", "PIPELINE", Choosing, "For IR input, run this opt pipeline in place of the -O level's.">;
defm program_args : Valued<"program-args", "WORDS", Choosing, "The arguments of a main, split as a shell would.">;
defm program_input : Valued<"program-input", "FILE", Choosing, "The standard input of a main, from its start in every call.">;
def in_program : Joined<["--"], "in-program=">, MetaVarName<"NAME">, Group<Choosing>,
        HelpText<"Run main, and time this function where the program calls it. It repeats. With no =NAME, list the functions worth timing.">;
def in_program_any : Flag<["--"], "in-program">;
defm cmake_target : Valued<"cmake-target", "NAME", Choosing, "With -p, the program is this executable of the project, with all that it links.">;
def once : Switch<"once", Choosing, "Call each benchmark once, untimed, with its output. main runs as a program and gives its exit status.">;
def watch : Switch<"watch", Choosing, "Rerun on each save of a source or header, even one that was missing, and compare with the previous version.">;

defm experiment : Valued<"experiment", "auto|timeit|perftest", Sampling, "The preset, which the other options here override. Default: auto.">;
defm warmups : Valued<"warmups", "N", Sampling, "Measurements before sampling.">;
defm samples : Valued<"samples", "N", Sampling, "Take exactly N samples.">;
defm min_samples : Valued<"min-samples", "N", Sampling, "Take at least N samples.">;
defm max_samples : Valued<"max-samples", "N", Sampling, "Take at most N samples.">;
defm margin : Valued<"margin", "FRACTION", Sampling, "The relative margin of error to reach. Default: 1%, widening to 5%.">;
defm confidence : Valued<"confidence", "FRACTION", Sampling, "Of every interval. Default: 95%.">;
defm statistic : Valued<"statistic", "median|min|mean", Sampling, "The figure to report. Default: median.">;
defm batch_time : Valued<"batch-time", "TIME", Sampling, "The length of one sample. Default: 125us.">;
defm time_limit : Valued<"time-limit", "TIME", Sampling, "For each benchmark, and again for each comparison. Waiting for a quiet core may take as long again. Default: 1s, and a run's open gates get two more minutes.">;
defm repetitions : Valued<"repetitions", "N", Sampling, "Measure in N processes, and take the interval across them.">;
defm seed : Valued<"seed", "N", Sampling, "Draw the same layouts as the run that recorded this seed.">;
defm compensation : Valued<"compensation", "marginal|subtract|none", Sampling, "What comes off the raw time. Default: marginal.">;
defm predictor : Valued<"predictor", "fresh|trained", Sampling, "Whether the branch predictor may learn an input that repeats. Default: fresh, which keeps it from that.">;
defm timeout : Valued<"timeout", "TIME", Sampling, "End a call that hangs. Default: 20s, and none with --once.">;
defm memory_limit : Valued<"memory-limit", "SIZE", Sampling, "End a benchmark that holds more. Default: 4G, or half of the machine's or the container's memory if that is less.">;

def cold : Switch<"cold", Regimes, "Flush the program's data from the caches before each call, and show the hot time beside it.">;
def percentiles : Switch<"percentiles", Regimes, "Time single calls too, from the median to the maximum.">;
defm threads : Valued<"threads", "COUNTS", Regimes, "Call from so many threads at once: 1,2,4 or 1..16*2.">;
defm bytes : Valued<"bytes", "EXPR", Regimes, "The bytes that a call gets through, over its parameters and the file's constants. It gives GB/s.">;
defm items : Valued<"items", "EXPR", Regimes, "The items that a call gets through. It gives items/s.">;

defm baseline : Valued<"baseline", "NAME[=VALUE]", Comparing, "Compare the others with this benchmark, or with this value of a swept parameter.">;
defm variant : Valued<"variant", "[LABEL=]FLAGS", Comparing, "Build this way too, and compare with the first. A compiler may come first, and a source may be among the flags.">;
defm against : Valued<"against", "OTHER", Comparing, "Compare with another FILE, DIR, git:REV or RESULTS.json.">;
defm metric : Valued<"metric", "time|instructions", Comparing, "What comparisons and --fail-if-slower are about. Default: time.">;
defm noise : Valued<"noise", "FRACTION", Comparing, "A smaller difference is none. Default: 0.5%.">;
defm check_results : Valued<"check-results", "warn|require|off", Comparing, "What a different answer does.">;
def bisect : Switch<"bisect", Comparing, "Find the pass, or the commit, that made it slower.">;
defm fail_if_slower : Valued<"fail-if-slower", "FRACTION", Comparing, "Exit with 1 on a larger slowdown.">;
defm expect : Valued<"expect", "GATE", Comparing, "Exit with 1 unless this holds, as in 'fast < 0.5 * slow'. It repeats.">;
def time_identical : Switch<"time-identical", Comparing, "In a folder, also time what all variants compile alike.">;
defm exit_status : Valued<"exit-status", "plain|detailed|git-bisect|reduce", Comparing, "Statuses that tell a slowdown from a failed build, no work and a different answer. Default: plain.">;

def build_costs : Switch<"build-costs", Insight, "Show code size, and measure compile time.">;
def activity : Switch<"activity", Insight, "List every warm-up and sample.">;
def histogram : Switch<"histogram", Insight, "Draw each benchmark's samples.">;
def explain : Switch<"explain", Insight, "Name the cause of the time, and show counts, modelled misses, the hot loop and remarks.">;
def suggest : Switch<"suggest", Insight, "Try changes, and list those that are faster and keep the answer.">;
def profile : Switch<"profile", Insight, "Show where the time goes, by line and function.">;
def assembly : Switch<"asm", Insight, "Show the timed code; for variants, a diff.">;
def ir : Switch<"ir", Insight, "Show the timed code's LLVM IR.">;
defm counters : Valued<"counters", "LIST", Insight, "Count these perf events, or all.">;
def show_output : Switch<"show-output", Insight, "Pass the snippet's output to standard error.">;
def perf_map : Switch<"perf-map", Insight, "Let perf name the snippet's functions.">;
def debugger : Switch<"debugger", Insight, "Call each benchmark once, after gdb has attached.">;
def time_report : Switch<"time-report", Insight, "Show on standard error where jitbench's own time went.">;

defm format : Valued<"format", "table|json|csv|markdown|html|svg|gbench|lnt|folded", Writing, "For a file of -o's whose extension allows it, and otherwise for standard output.">;
def o : Letter<"o", "FILE", Writing, "Also save, in the format of the extension. It repeats.">;
def long_rows : Switch<"long", Writing, "Give each point of a sweep its own row, verdict and warnings, in place of a grid.">;
defm revision : Valued<"revision", "TEXT", Writing, "Names the run in a history, and orders it in LNT, where the default is its time.">;
defm lnt_unit : Valued<"lnt-unit", "s|ms|us|ns", Writing, "The unit in LNT. Default: ns.">;
defm lnt_machine : Valued<"lnt-machine", "NAME", Writing, "The machine's name in LNT. Default: the host's.">;

defm benchmark_filter : Valued<"benchmark_filter", "REGEX", Google, "As --filter; a leading - excludes.">;
defm benchmark_format : Valued<"benchmark_format", "console|json|csv", Google, "For standard output.">;
defm benchmark_out : Valued<"benchmark_out", "FILE", Google, "Also save to FILE.">;
defm benchmark_out_format : Valued<"benchmark_out_format", "json|console|csv", Google, "For that file. Default: json.">;
def benchmark_list : Switch<"benchmark_list_tests", Google, "As --list.">;
def benchmark_list_if : Joined<["--"], "benchmark_list_tests=">;
defm benchmark_min_time : Valued<"benchmark_min_time", "TIME", Google, "Sample for 0.5s, or in batches of 100x.">;
defm benchmark_repetitions : Valued<"benchmark_repetitions", "N", Google, "As --repetitions.">;
def benchmark_other : Joined<["--"], "benchmark_">, MetaVarName<"NAME">, Group<Google>,
        HelpText<"Its other options are honoured, or get a note.">;
def benchmark_verbosity : Joined<["--"], "v=">;

def no_cache : Switch<"no-cache", Other, "Neither read nor write the cache of compiled code.">;
def clear_cache : Switch<"clear-cache", Other, "Empty that cache.">;
defm cache_size : Valued<"cache-size", "SIZE", Other, "Evict its least recently used entries beyond this. Default: 1G.">;
def check_machine : Switch<"check-machine", Other, "Say what limits measurement here, and what to change.">;
def print_lit_dir : Switch<"print-lit-dir", Other, "Print the folder of the lit test format.">;
def print_features : Switch<"print-features", Other, "Print the processor's features, as lit tests can require them.">;
def help : Switch<"help", Other, "Print the options.">;
def h : Flag<["-"], "h">, Alias<help>;
defm help_format : Valued<"help-format", "text|markdown|man|bash", Other, "Print them as a table, a man page or a completion script.">;
def version : Switch<"version", Other, "Print the version.">;
