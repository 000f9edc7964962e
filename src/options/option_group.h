#pragma once

#include <fmt/ranges.h>

#include "base/option_ranges.h"
#include "base/text.h"
#include "epipole/options.h"

namespace epipole {

/// Refers to a member of a job, and holds its name for the reference page.
template <class Value>
struct Member {
  const char* name;
  Value& value;
};
template <class Value>
Member(const char*, Value&) -> Member<Value>;

#define MEMBER(path) \
  Member { #path, (path) }

/// Throws OptionError. Without a range, numbers up to 1e9 in size are allowed, as they fit an int.
double read_number(std::string_view text, bool is_whole = false,
                   const OptionRange* range = nullptr);

/// Reads `count` numbers, separated by commas. Throws OptionError, which shows `example`.
std::vector<double> read_numbers(const std::string& text, std::size_t count, const char* example);

/// Writes a linear colour as parse_colour() reads it back.
std::string colour_text(const glm::vec4& linear);

using Texts = std::vector<std::string>;

/// Adds options to one section of a table. `names` lists an option's spellings, separated by
/// commas, as in "-o,--output" or "SPEC,--marker". Each function returns a reference to the option,
/// which lasts until the next is added.
class OptionGroup {
 public:
  OptionGroup(OptionTable& table, std::string title) : table_(table), title_(std::move(title)) {}

  /// Adds an option that has its own functions to set and get its value.
  Option& add(std::string_view names, OptionType type, const char* value_name, std::string help,
              const char* member, std::function<void(const std::string&)> set,
              std::function<Texts()> get = {});

  /// A flag that is named "--no-..." makes its member false.
  Option& flag(std::string_view names, std::string help, Member<bool> member);
  /// `names` has both spellings, as in "--lod,--no-lod".
  Option& flag(std::string_view names, std::string help, Member<std::optional<bool>> member);
  /// The value is words that are separated by commas.
  Option& words(std::string_view names, const char* value_name, std::string help,
                Member<Texts> member);

  template <class Text>
  Option& text(std::string_view names, const char* value_name, std::string help,
               Member<Text> member) {
    Text& value = member.value;
    return add(
        names, OptionType::text, value_name, std::move(help), member.name,
        [&value](const std::string& given) { value = given; }, [&value] { return Texts{value}; });
  }

  template <class Text>
  Option& path(std::string_view names, const char* value_name, std::string help,
               Member<Text> member) {
    Option& option = text(names, value_name, std::move(help), member);
    option.type = OptionType::path;
    return option;
  }

  /// Each value is added to the list.
  template <class Text>
  Option& paths(std::string_view names, const char* value_name, std::string help,
                Member<std::vector<Text>> member) {
    std::vector<Text>& list = member.value;
    Option& option = add(
        names, OptionType::path, value_name, std::move(help), member.name,
        [&list](const std::string& given) { list.emplace_back(given); },
        [&list] { return Texts(list.begin(), list.end()); });
    option.repeats = true;
    return option;
  }

  /// The member is a number, or an optional one.
  template <class Target>
  Option& number(std::string_view names, const char* value_name, std::string help,
                 Member<Target> member, const OptionRange* range = nullptr) {
    using Number = decltype(held(member.value))::value_type;
    constexpr bool is_whole = std::is_integral_v<Number>;
    Target& value = member.value;
    const auto set = [&value, range](const std::string& given) {
      const double number = read_number(given, is_whole, range);
      value = static_cast<Number>(static_cast<std::conditional_t<is_whole, int, double>>(number));
    };
    const auto get = [&value] {
      return held(value) ? Texts{fmt::format("{}", *held(value))} : Texts{};
    };
    Option& option = add(names, is_whole ? OptionType::integer : OptionType::number, value_name,
                         std::move(help), member.name, set, get);
    if (range != nullptr) option.range = {range->min, range->max};
    return option;
  }

  template <glm::length_t Count>
  Option& numbers(std::string_view names, const char* value_name, std::string help,
                  Member<std::optional<glm::vec<Count, double>>> member) {
    auto& value = member.value;
    const auto set = [&value](const std::string& given) {
      const std::vector<double> parts =
          read_numbers(given, Count, Count == 2 ? "5,40" : "0,1.5,-2");
      std::ranges::copy(parts, &value.emplace()[0]);
    };
    const auto get = [&value] {
      if (!value) return Texts{};
      return Texts{fmt::format("{}", fmt::join(&(*value)[0], &(*value)[0] + Count, ","))};
    };
    return add(names, OptionType::numbers, value_name, std::move(help), member.name, set, get);
  }

  /// The member is an enumeration, or an optional one, whose values have these `words` in order.
  template <class Target>
  Option& choice(std::string_view names, const char* value_name, std::string help,
                 Member<Target> member, const char* what, const Texts& words) {
    using Enumeration = decltype(held(member.value))::value_type;
    Target& value = member.value;
    const auto set = [&value, what, words](const std::string& given) {
      value = static_cast<Enumeration>(find_name(what, given, words));
    };
    const auto get = [&value, words] {
      return held(value) ? Texts{words[static_cast<std::size_t>(*held(value))]} : Texts{};
    };
    Option& option =
        add(names, OptionType::text, value_name, std::move(help), member.name, set, get);
    option.choices = one_of(words);
    return option;
  }

  Option& fields(std::string_view names, std::string help,
                 Member<std::map<std::string, std::string>> member);

  static std::function<Texts()> one_of(Texts words) {
    return [all = std::move(words)] { return all; };
  }

 private:
  template <class Value>
  static std::optional<Value> held(const Value& value) {
    return value;
  }
  template <class Value>
  static std::optional<Value> held(const std::optional<Value>& value) {
    return value;
  }

  OptionTable& table_;
  std::string title_;
};

}  // namespace epipole
