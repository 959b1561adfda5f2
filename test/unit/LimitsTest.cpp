#include "jitbench/Support/Limits.h"
#include "llvm/Support/FileSystem.h"
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <map>

using namespace jitbench;

static GroupLimits limitsOf(const std::map<std::string, std::string> &Files) {
  llvm::SmallString<64> Made;
  EXPECT_FALSE(llvm::sys::fs::createUniqueDirectory("limits", Made));
  std::filesystem::path Root = Made.str().str();
  for (const auto &[Name, Text] : Files) {
    create_directories((Root / Name).parent_path());
    std::ofstream(Root / Name) << Text << '\n';
  }
  GroupLimits Found = readGroupLimits(Root);
  remove_all(Root);
  return Found;
}

TEST(Limits, TheTightestGroupOnTheWayUpCounts) {
  GroupLimits Found =
      limitsOf({{"proc/self/cgroup", "0::/jobs/one"},
                {"sys/fs/cgroup/jobs/one/cpu.max", "max 100000"},
                {"sys/fs/cgroup/jobs/one/memory.max", "1000"},
                {"sys/fs/cgroup/jobs/cpu.max", "150000 100000"},
                {"sys/fs/cgroup/jobs/memory.max", "max"},
                {"sys/fs/cgroup/memory.max", "2000"}});
  EXPECT_EQ(Found.Processors, 1.5);
  EXPECT_EQ(Found.MemoryBytes, 1000);
}

TEST(Limits, ReadsTheFirstVersionInAContainer) {
  GroupLimits Found = limitsOf(
      {{"proc/self/cgroup", "4:cpu,cpuacct:/docker/1\n3:memory:/docker/1"},
       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "200000"},
       {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"},
       {"sys/fs/cgroup/memory/memory.limit_in_bytes", "4096"}});
  EXPECT_EQ(Found.Processors, 2);
  EXPECT_EQ(Found.MemoryBytes, 4096);
}

TEST(Limits, NoGroupSetsNone) { EXPECT_EQ(limitsOf({}).Processors, HUGE_VAL); }
