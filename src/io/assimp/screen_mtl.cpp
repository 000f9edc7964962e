#include <fmt/format.h>

#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "io/assimp/screening.h"

namespace epipole {
namespace {

// Removes up to `most` numbers from the start of `rest`.
std::vector<double> take_numbers(std::string_view& rest, std::size_t most) {
  std::vector<double> numbers;
  for (std::string_view after = rest; numbers.size() < most; rest = after) {
    const auto value = parse_coordinate(take_word(after));
    if (!value) break;
    numbers.push_back(*value);
  }
  return numbers;
}

std::string screen_map(std::string_view rest) {
  glm::dvec2 scale(1);
  glm::dvec2 offset(0);
  bool clamp = false;
  while (trim(rest).starts_with('-')) {
    const std::string option = lower_case(take_word(rest));
    const std::vector<double> numbers = take_numbers(rest, 3);
    for (int k = 0; k < std::min<int>(2, std::ssize(numbers)); ++k) {
      if (option == "-s") scale[k] = numbers[k];
      if (option == "-o") offset[k] = numbers[k];
    }
    if (numbers.empty()) clamp |= lower_case(take_word(rest)) == "on" && option == "-clamp";
  }
  return fmt::format("{}|{}|{}|{}|{}|{}", clamp ? "-clamp on " : "", scale.x, scale.y, offset.x,
                     offset.y, trim(rest));
}

std::string screen_numbers(const std::string& keyword, std::string_view rest, std::size_t count) {
  std::vector<double> numbers = take_numbers(rest, count);
  // One number for a colour is a grey.
  if (numbers.size() == 1) numbers.resize(count, numbers[0]);
  if (numbers.size() != count)
    fail("'{}' needs {}", keyword, count == 1 ? "a number" : "one or three numbers");
  return fmt::format("{}", fmt::join(numbers, " "));
}

}  // namespace

std::string screen_mtl(std::string bytes, std::set<std::string>& names) {
  const std::map<std::string, std::string> colours{
      {"ka", "Ka"}, {"kd", "Kd"}, {"ks", "Ks"}, {"ke", "Ke"}};
  const std::map<std::string, std::string> scalars{{"ns", "Ns"}, {"d", "d"}, {"tr", "Tr"}};
  const std::map<std::string, std::string> maps{
      {"map_kd", "map_Kd"}, {"map_ks", "map_Ks"}, {"map_ke", "map_Ke"}, {"map_d", "map_d"},
      {"map_bump", "bump"}, {"bump", "bump"},     {"norm", "norm"},     {"map_kn", "norm"}};
  std::string out;
  bool has_opacity = false;
  for_each_statement(plain_lines(std::move(bytes)),
                     [&](const std::string& keyword, std::string_view rest) {
                       if (keyword == "newmtl") {
                         out += fmt::format("newmtl {}\n", *names.emplace(rest).first);
                         has_opacity = false;
                         return;
                       }
                       // Exporters disagree on the sense of Tr, so d has the last word.
                       if (keyword == "tr" && has_opacity) return;
                       has_opacity |= keyword == "d";
                       rest = rest.substr(0, rest.find(" #"));
                       std::string line;
                       if (colours.contains(keyword))
                         line = colours.at(keyword) + " " + screen_numbers(keyword, rest, 3);
                       if (scalars.contains(keyword))
                         line = scalars.at(keyword) + " " + screen_numbers(keyword, rest, 1);
                       if (maps.contains(keyword)) line = maps.at(keyword) + " " + screen_map(rest);
                       if (line.empty()) return;
                       if (out.empty()) fail("'{}' comes before any 'newmtl'", keyword);
                       out += line + "\n";
                     });
  return out;
}

}  // namespace epipole
