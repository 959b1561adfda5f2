// Follows doctest's test cases. It comes after the user's own doctest.

#ifndef JITBENCH_ADAPTERS_DOCTEST_H
#define JITBENCH_ADAPTERS_DOCTEST_H

#include "Server.h"

namespace jitbench::adapter {

class DoctestListener : public doctest::IReporter {
public:
  explicit DoctestListener(const doctest::ContextOptions &Given) {
    auto &Options = const_cast<doctest::ContextOptions &>(Given);
    Options.first = Options.last = Own.wantedTestCase() + 1;
    Options.no_skip = true;
  }

  void test_case_start(const doctest::TestCaseData &Info) override {
    MayFail = Info.m_may_fail || Info.m_should_fail || Info.m_expected_failures;
    Current = &Info;
    Own.beginTestCase(Info.m_name, Info.m_file.c_str(), Info.m_line,
                      Info.m_skip);
  }
  void test_case_reenter(const doctest::TestCaseData &) override {
    Own.endPass();
  }
  void test_case_end(const doctest::CurrentTestCaseStats &) override {
    Own.endTestCase();
  }
  void subcase_start(const doctest::SubcaseSignature &Info) override {
    Own.enterSection(Info.m_name.c_str(), Info.m_line);
  }
  void subcase_end() override { Own.leaveSection(); }

  void test_case_exception(const doctest::TestCaseException &Thrown) override {
    fail(Current->m_file.c_str(), Current->m_line, Thrown.error_string.c_str(),
         doctest::assertType::is_require);
  }
  void log_assert(const doctest::AssertData &Info) override {
    if (Info.m_failed)
      fail(Info.m_file, Info.m_line,
           std::string(doctest::assertString(Info.m_at)) + "( " + Info.m_expr +
               " ) with " +
               (Info.m_threw ? Info.m_exception : Info.m_decomp).c_str(),
           Info.m_at);
  }
  void log_message(const doctest::MessageData &Info) override {
    fail(Info.m_file, Info.m_line, Info.m_string.c_str(), Info.m_severity);
  }

  void report_query(const doctest::QueryData &) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats &) override {}
  void test_case_skipped(const doctest::TestCaseData &) override {}

private:
  void fail(const char *File, size_t Line, const std::string &What, int Kind) {
    if (!MayFail && !(Kind & doctest::assertType::is_warn))
      Own.fail(File, Line, What, Kind & doctest::assertType::is_require);
  }

  Server &Own = Server::get();
  const doctest::TestCaseData *Current = nullptr;
  bool MayFail = false;
};

DOCTEST_REGISTER_LISTENER("jitbench", 1, DoctestListener);

} // namespace jitbench::adapter

#endif
