#include "study/design/drawing_version.h"

#include <fmt/format.h>

#include "epipole/version.h"

namespace epipole::study {
namespace {

constexpr std::string_view version_tag = "drawn-by=";

}  // namespace

std::string without_commit(std::string_view version) {
  const std::size_t commit = version.find("+g");
  const std::size_t end = version.find('.', commit);
  if (end == std::string_view::npos) return std::string(version);
  return fmt::format("{}+{}", version.substr(0, commit), version.substr(end + 1));
}

std::string methods_with_version(std::string_view methods) {
  return fmt::format("{}{}{}{}", methods, methods.empty() ? "" : " ", version_tag, version());
}

std::string version_of_row(std::string_view drawn_by, std::string_view methods) {
  if (!drawn_by.empty()) return std::string(drawn_by);
  const std::size_t tag = methods.rfind(version_tag);
  if (tag == std::string_view::npos) return unnamed_version;
  return std::string(methods.substr(tag + version_tag.size()));
}

}  // namespace epipole::study
