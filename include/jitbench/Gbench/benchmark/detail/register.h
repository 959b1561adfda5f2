// Google Benchmark's registration macros.

#ifndef JITBENCH_GBENCH_BENCHMARK_DETAIL_REGISTER_H
#define JITBENCH_GBENCH_BENCHMARK_DETAIL_REGISTER_H

#include "family.h"

#pragma GCC system_header

#define JITBENCH_JOIN_NOW(A, B) A##B
#define JITBENCH_JOIN(A, B) JITBENCH_JOIN_NOW(A, B)
#define JITBENCH_CASE(Base, Method) Base##_##Method##_Benchmark

/// Ends without a semicolon, so that builders can follow.
#define JITBENCH_REGISTER(...)                                                 \
  static ::benchmark::internal::Benchmark *JITBENCH_JOIN(                      \
      jitbench_registered_, __COUNTER__) BENCHMARK_UNUSED =                    \
      ::benchmark::internal::RegisterBenchmarkInternal(new __VA_ARGS__)
#define JITBENCH_FUNCTION(Name, ...)                                           \
  JITBENCH_REGISTER(::benchmark::internal::FunctionBenchmark(Name, __VA_ARGS__))

#define BENCHMARK(...) JITBENCH_FUNCTION(#__VA_ARGS__, __VA_ARGS__)
#define BENCHMARK_NAMED(Body, Case) JITBENCH_FUNCTION(#Body "/" #Case, Body)
#define BENCHMARK_WITH_ARG(Body, A) BENCHMARK(Body)->Arg((A))
#define BENCHMARK_WITH_ARG2(Body, A, B) BENCHMARK(Body)->Args({(A), (B)})
#define BENCHMARK_WITH_UNIT(Body, Which) BENCHMARK(Body)->Unit((Which))
#define BENCHMARK_RANGE(Body, Low, High) BENCHMARK(Body)->Range((Low), (High))
#define BENCHMARK_RANGE2(Body, Low1, High1, Low2, High2)                       \
  BENCHMARK(Body)->RangePair((Low1), (High1), (Low2), (High2))

#define BENCHMARK_TEMPLATE(Body, ...)                                          \
  JITBENCH_FUNCTION(#Body "<" #__VA_ARGS__ ">", Body<__VA_ARGS__>)
#define BENCHMARK_TEMPLATE1(Body, A)                                           \
  JITBENCH_FUNCTION(#Body "<" #A ">", Body<A>)
#define BENCHMARK_TEMPLATE2(Body, A, B)                                        \
  JITBENCH_FUNCTION(#Body "<" #A "," #B ">", Body<A, B>)

#define BENCHMARK_CAPTURE(Body, Case, ...)                                     \
  JITBENCH_FUNCTION(#Body "/" #Case,                                           \
                    [](::benchmark::State &st) { Body(st, __VA_ARGS__); })
#define BENCHMARK_TEMPLATE1_CAPTURE(Body, A, Case, ...)                        \
  BENCHMARK_CAPTURE(Body<A>, Case, __VA_ARGS__)
#define BENCHMARK_TEMPLATE2_CAPTURE(Body, A, B, Case, ...)                     \
  JITBENCH_FUNCTION(                                                           \
      #Body "<" #A "," #B ">/" #Case,                                          \
      [](::benchmark::State &st) { Body<A, B>(st, __VA_ARGS__); })

#define JITBENCH_FIXTURE(Class, Text, ...)                                     \
  class Class : public __VA_ARGS__ {                                           \
  public:                                                                      \
    Class() { this->SetName(Text); }                                           \
                                                                               \
  protected:                                                                   \
    void BenchmarkCase(::benchmark::State &) override;                         \
  };
#define JITBENCH_DEFINE(Class, Text, ...)                                      \
  JITBENCH_FIXTURE(Class, Text, __VA_ARGS__) void Class::BenchmarkCase
#define JITBENCH_DEFINE_AND_REGISTER(Class, Text, ...)                         \
  JITBENCH_FIXTURE(Class, Text, __VA_ARGS__) JITBENCH_REGISTER(Class());       \
  void Class::BenchmarkCase

#define BENCHMARK_REGISTER_F(Base, Method)                                     \
  JITBENCH_REGISTER(JITBENCH_CASE(Base, Method)())
#define BENCHMARK_DEFINE_F(Base, Method)                                       \
  JITBENCH_DEFINE(JITBENCH_CASE(Base, Method),                                 \
                  JITBENCH_TEXT(Base, "/", Method), Base)
#define BENCHMARK_F(Base, Method)                                              \
  JITBENCH_DEFINE_AND_REGISTER(JITBENCH_CASE(Base, Method),                    \
                               JITBENCH_TEXT(Base, "/", Method), Base)

/// Macros in a fixture's names and types are expanded before they are quoted.
#define JITBENCH_QUOTE(...) #__VA_ARGS__
#define JITBENCH_TEXT(Base, Between, Method) #Base Between #Method
#define JITBENCH_TEMPLATE(Action, Types, Base, Method, ...)                    \
  Action(JITBENCH_CASE(Base, Method),                                          \
         JITBENCH_TEXT(Base, "<" Types ">/", Method), Base<__VA_ARGS__>)

#define BENCHMARK_TEMPLATE_DEFINE_F(Base, Method, ...)                         \
  JITBENCH_TEMPLATE(JITBENCH_DEFINE, JITBENCH_QUOTE(__VA_ARGS__), Base,        \
                    Method, __VA_ARGS__)
#define BENCHMARK_TEMPLATE_F(Base, Method, ...)                                \
  JITBENCH_TEMPLATE(JITBENCH_DEFINE_AND_REGISTER, JITBENCH_QUOTE(__VA_ARGS__), \
                    Base, Method, __VA_ARGS__)
#define BENCHMARK_TEMPLATE1_DEFINE_F(Base, Method, A)                          \
  BENCHMARK_TEMPLATE_DEFINE_F(Base, Method, A)
#define BENCHMARK_TEMPLATE1_F(Base, Method, A)                                 \
  BENCHMARK_TEMPLATE_F(Base, Method, A)
#define BENCHMARK_TEMPLATE2_DEFINE_F(Base, Method, A, B)                       \
  JITBENCH_TEMPLATE(JITBENCH_DEFINE, JITBENCH_TEXT(A, ",", B), Base, Method,   \
                    A, B)
#define BENCHMARK_TEMPLATE2_F(Base, Method, A, B)                              \
  JITBENCH_TEMPLATE(JITBENCH_DEFINE_AND_REGISTER, JITBENCH_TEXT(A, ",", B),    \
                    Base, Method, A, B)

#define BENCHMARK_TEMPLATE_METHOD_F(Owner, Method)                             \
  template <class... Types>                                                    \
  class JITBENCH_CASE(Owner, Method) : public Owner<Types...> {                \
  protected:                                                                   \
    using Base = Owner<Types...>;                                              \
    void BenchmarkCase(::benchmark::State &) override;                         \
  };                                                                           \
  template <class... Types>                                                    \
  void JITBENCH_CASE(Owner, Method)<Types...>::BenchmarkCase
#define BENCHMARK_TEMPLATE_INSTANTIATE_F(Owner, Method, ...)                   \
  JITBENCH_REGISTER(JITBENCH_CASE(Owner, Method) < __VA_ARGS__>())             \
      ->Name(#Owner "<" #__VA_ARGS__ ">/" #Method)

#define BENCHMARK_MAIN()                                                       \
  int main(int, char **) {                                                     \
    return static_cast<int>(::benchmark::RunSpecifiedBenchmarks());            \
  }                                                                            \
  int main(int, char **)

#endif
