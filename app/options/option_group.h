#pragma once

#include <CLI/CLI.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "base/fail.h"
#include "base/text.h"

namespace epipole::app {

template <class Number>
Number read_number(const std::string& text) {
  const auto parsed = parse_number(trim(text));
  if (!parsed || std::abs(*parsed) > 1e9) fail<OptionError>("'{}' is not a usable number", text);
  if (std::is_integral_v<Number> && *parsed != std::floor(*parsed)) {
    fail<OptionError>("'{}' is not a whole number", text);
  }
  return static_cast<Number>(*parsed);
}

/// Adds options to one section of a command's help.
class Group {
 public:
  Group(CLI::App& command, std::string title) : command_(command), title_(std::move(title)) {}

  CLI::Option* text(const std::string& names, const std::string& type, const std::string& help,
                    const std::function<void(const std::string&)>& take) {
    const auto named = [name = names.substr(0, names.find(',')), take](const std::string& value) {
      within(name, [&] { take(value); });
    };
    return command_.add_option_function<std::string>(names, named, help)
        ->type_name(type)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast)
        ->group(title_);
  }

  /// Like text(), but `take` gets every occurrence.
  void texts(const std::string& names, const std::string& type, const std::string& help,
             const std::function<void(const std::string&)>& take) {
    const auto each = [names, take](const std::vector<std::string>& values) {
      for (const std::string& value : values) within(names, [&] { take(value); });
    };
    command_.add_option_function<std::vector<std::string>>(names, each, help)
        ->type_name(type)
        ->allow_extra_args(false)
        ->group(title_);
  }

  /// `Number` is what `target` holds.
  template <class Number, class Target>
  void number(const std::string& names, const std::string& type, const std::string& help,
              Target& target) {
    text(names, type, help,
         [&target](const std::string& value) { target = read_number<Number>(value); });
  }

  void vector(const std::string& names, const std::string& help,
              std::optional<glm::dvec3>& target) {
    text(names, "X,Y,Z", help, [&target](const std::string& value) {
      const auto pieces = split(value, ",");
      glm::dvec3& result = target.emplace();
      for (int k = 0; k < 3; ++k) {
        const auto parsed = pieces.size() == 3 ? parse_number(pieces[k]) : std::nullopt;
        if (!parsed) fail<OptionError>("'{}' should be three numbers, such as 0,1.5,-2", value);
        result[k] = *parsed;
      }
    });
  }

  void pair(const std::string& names, const std::string& type, const std::string& help,
            std::optional<glm::dvec2>& target) {
    text(names, type, help, [&target](const std::string& value) {
      const auto pieces = split(value, ",");
      if (pieces.size() != 2 || !parse_number(pieces[0]) || !parse_number(pieces[1]))
        fail<OptionError>("'{}' should read like 5,40", value);
      target = {*parse_number(pieces[0]), *parse_number(pieces[1])};
    });
  }

  /// May be repeated.
  void fields(const std::string& names, const std::string& help,
              std::map<std::string, std::string>& target) {
    texts(names, "FIELD=VALUE", help, [&target](const std::string& setting) {
      const std::size_t mark = setting.find('=');
      if (mark == std::string::npos) fail<OptionError>("'{}' should read FIELD=VALUE", setting);
      target[setting.substr(0, mark)] = setting.substr(mark + 1);
    });
  }

  void flag(const std::string& names, const std::string& help, const std::function<void()>& take) {
    command_.add_flag_callback(names, take, help)->group(title_);
  }

 private:
  CLI::App& command_;
  std::string title_;
};

}  // namespace epipole::app
