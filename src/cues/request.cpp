#include "cues/request.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/text.h"

namespace epipole::cues {
namespace {

constexpr std::array<std::string_view, 5> strategies{"auto", "none", "all", "random",
                                                     "random-within-budget"};

// Removes what follows `mark` from `item`, and returns it.
std::optional<std::string_view> take_suffix(std::string_view& item, char mark) {
  const std::size_t at = item.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view suffix = trim(item.substr(at + 1));
  item = trim(item.substr(0, at));
  return suffix;
}

std::vector<std::size_t> parse_objects(std::string_view list) {
  std::vector<std::size_t> objects;
  for (const std::string_view word : split(list, "+")) {
    const double number = parse_number(word).value_or(-1);
    if (number < 0 || number > 1e9 || number != std::floor(number))
      fail<OptionError>("'{}' should be objects' numbers, such as 0+2", list);
    objects.push_back(static_cast<std::size_t>(number));
  }
  std::ranges::sort(objects);
  return objects;
}

void parse_method(std::string_view item, Request& request) {
  const bool removes = item.starts_with('-');
  if (removes || item.starts_with('+')) item.remove_prefix(1);
  const auto objects = take_suffix(item, '@');
  const auto strength = take_suffix(item, '=');
  if (parse_number(item))
    fail<OptionError>("'{}' is no method; commas part methods, as in fog=0.5,gooch@0+2", item);
  std::string name(item);
  std::ranges::replace(name, '_', '-');
  const std::size_t method = find_name("method", name, method_names());

  Setting setting;
  if (strength) {
    if (!parse_number(*strength))
      fail<OptionError>("the strength of {} must be a number, not '{}'", name, *strength);
    setting.strength = *parse_number(*strength);
    check_option(setting.strength, 0, 1, "the strength of " + name);
  }
  if (objects) {
    if (removes)
      fail<OptionError>("-{} takes it from all objects; name those that keep it, as in {}@0+2",
                        name, name);
    if (!acts_on_objects(static_cast<Method>(method)))
      fail<OptionError>("{} acts on the whole picture, and not on chosen objects", name);
    setting.objects = parse_objects(*objects);
  }
  request.removed[method] = removes || setting.strength == 0;
  request.added[method] = request.removed[method] ? std::nullopt : std::optional(setting);
}

}  // namespace

bool acts_on_objects(Method method) {
  return method == Method::texture || method == Method::drop_lines ||
         (method >= Method::fog && method <= Method::ambient_occlusion);
}

std::string list_of(const Request& request) {
  std::string list(strategies[static_cast<std::size_t>(request.strategy)]);
  for (std::size_t i = 0; i < method_count; ++i) {
    if (request.removed[i]) list += ",-" + method_names()[i];
    const std::optional<Setting>& setting = request.added[i];
    if (!setting) continue;
    list += "," + method_names()[i];
    if (setting->strength != 1) list += fmt::format("={}", setting->strength);
    if (!setting->objects.empty()) list += fmt::format("@{}", fmt::join(setting->objects, "+"));
  }
  return list;
}

Request parse_request(std::string_view list) {
  Request request;
  bool has_strategy = false;
  if (trim(list).empty())
    fail<OptionError>("the list of depth methods is empty; 'none' asks for none");
  for (const std::string_view item : split(list, ",")) {
    const auto* const strategy = std::ranges::find(strategies, lower_case(item));
    if (strategy == strategies.end()) {
      if (!item.empty()) parse_method(item, request);
      continue;
    }
    if (has_strategy) fail<OptionError>("'{}' names two ways to choose", list);
    request.strategy = static_cast<Strategy>(strategy - strategies.begin());
    has_strategy = true;
  }
  return request;
}

}  // namespace epipole::cues
