#include "jitbench/Report/Wording/Messages.h"
#include <gtest/gtest.h>

using namespace jitbench;

TEST(Messages, NestAndNameTheirBenchmark) {
  EXPECT_EQ(word({msg::NoVerdict, Message(msg::HasFailed, "g")}, "f"),
            "there is no verdict on 'f': 'g' failed");
  Warning Stopped = warning({msg::StoppedEarly, "9%", "time-limit"});
  EXPECT_EQ(Stopped.Kind, WarningKind::Unconverged);
  EXPECT_EQ(Stopped.Remedy, "raise --time-limit, or accept a wider --margin");
}

TEST(Messages, LeaveUsersTextAlone) {
  EXPECT_EQ(word({msg::About, "{1}", "v{name}"}, "f"), "{1} v{name}");
}
