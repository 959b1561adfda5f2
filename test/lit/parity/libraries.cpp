// RUN: %as-native %s -I%eigen -lfmt
#include <Eigen/Core>
#include <fmt/core.h>

int main() {
  Eigen::MatrixXd m = Eigen::MatrixXd::Constant(9, 9, 0.5);
  fmt::print("{:.2f}\n", (m * m).trace());
}
