#include "io/natural_order.h"

#include <algorithm>
#include <map>
#include <regex>

namespace epipole {

void sort_naturally(std::span<std::string> names) {
  const std::regex number(R"(\d+)");
  const std::regex last_digits(R"(0*(\d{12}))");
  std::multimap<std::pair<std::string, std::string>, std::string> sorted;
  for (const std::string& name : names) {
    const std::string padded = std::regex_replace(name, number, "000000000000$&");
    sorted.emplace(std::pair(std::regex_replace(padded, last_digits, "$1"), name), name);
  }
  std::ranges::transform(sorted, names.begin(), [](const auto& entry) { return entry.second; });
}

}  // namespace epipole
