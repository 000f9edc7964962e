#include "options/option_group.h"

#include <cmath>

#include "base/colour.h"

namespace epipole {

double read_number(std::string_view text, bool is_whole, const OptionRange* range) {
  const auto parsed = parse_number(trim(text));
  if (!parsed || (range == nullptr && std::abs(*parsed) > 1e9))
    fail<OptionError>("'{}' is not a usable number", text);
  if (is_whole && *parsed != std::floor(*parsed))
    fail<OptionError>("'{}' is not a whole number", text);
  if (range != nullptr) check_option(*parsed, *range);
  return *parsed;
}

std::vector<double> read_numbers(const std::string& text, std::size_t count, const char* example) {
  std::vector<double> numbers;
  const std::vector<std::string_view> pieces = split(text, ",");
  for (const std::string_view piece : pieces) {
    if (const auto number = parse_number(piece)) numbers.push_back(*number);
  }
  if (pieces.size() != count || numbers.size() != count)
    fail<OptionError>("'{}' should be {} numbers, such as {}", text, count == 2 ? "two" : "three",
                      example);
  return numbers;
}

std::string colour_text(const glm::vec4& linear) {
  if (linear.a == 0) return "transparent";
  const Rgba8 bytes = SrgbTables::get().encode(glm::vec3(linear));
  std::string hex = fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
  if (glm::vec3(parse_colour(hex)) == glm::vec3(linear)) return hex;
  return fmt::format("{:.6g},{:.6g},{:.6g}", srgb_from_linear(linear.r), srgb_from_linear(linear.g),
                     srgb_from_linear(linear.b));
}

Option& OptionGroup::add(std::string_view names, OptionType type, const char* value_name,
                         std::string help, const char* member,
                         std::function<void(const std::string&)> set, std::function<Texts()> get) {
  Option option{.has_name = false,
                .type = type,
                .value_name = value_name,
                .group = title_,
                .help = std::move(help),
                .member = member,
                .set = std::move(set),
                .get = std::move(get)};
  if (option.member.starts_with("job.")) option.member.erase(0, 4);
  for (std::string_view name : split(names, ",")) {
    if (!name.starts_with('-')) {
      option.positional = name;
    } else if (!name.starts_with("--")) {
      option.letter = name[1];
    } else if (name.starts_with("--no-")) {
      option.has_negation = true;
      option.name = name.substr(5);
    } else if (std::exchange(option.has_name, true)) {
      option.aliases.emplace_back(name.substr(2));
    } else {
      option.name = name.substr(2);
    }
  }
  if (option.name.empty()) option.name = lower_case(option.positional);
  return table_.emplace_back(std::move(option));
}

Option& OptionGroup::flag(std::string_view names, std::string help, Member<bool> member) {
  bool& value = member.value;
  return add(
      names, OptionType::flag, "", std::move(help), member.name,
      [&value](const std::string& given) { value = given == "true"; },
      [&value] { return Texts{fmt::format("{}", value)}; });
}

Option& OptionGroup::flag(std::string_view names, std::string help,
                          Member<std::optional<bool>> member) {
  std::optional<bool>& value = member.value;
  return add(
      names, OptionType::flag, "", std::move(help), member.name,
      [&value](const std::string& text) { value = text == "true"; },
      [&value] { return value ? Texts{fmt::format("{}", *value)} : Texts{}; });
}

Option& OptionGroup::words(std::string_view names, const char* value_name, std::string help,
                           Member<Texts> member) {
  Texts& list = member.value;
  const auto set = [&list](const std::string& text) {
    const auto parts = split(text, ",");
    list.assign(parts.begin(), parts.end());
  };
  return add(names, OptionType::list, value_name, std::move(help), member.name, set, [&list] {
    return list.empty() ? Texts{} : Texts{fmt::format("{}", fmt::join(list, ","))};
  });
}

Option& OptionGroup::fields(std::string_view names, std::string help,
                            Member<std::map<std::string, std::string>> member) {
  auto& values = member.value;
  const auto set = [&values](const std::string& setting) {
    const std::size_t mark = setting.find('=');
    if (mark == std::string::npos) fail<OptionError>("'{}' should read FIELD=VALUE", setting);
    values[setting.substr(0, mark)] = setting.substr(mark + 1);
  };
  Option& option = add(names, OptionType::fields, "FIELD=VALUE", std::move(help), member.name, set);
  option.repeats = true;
  return option;
}

}  // namespace epipole
