#include "io/photo_names.h"

#include <filesystem>
#include <regex>

#include "base/text.h"

namespace epipole {
namespace {

std::regex hint_pattern() {
  return std::regex("(?:^|[-_. ])(h|half[-_. ]?)?(?:(rgb-?d)|(sbs))$", std::regex::icase);
}

}  // namespace

PhotoHints hints_in_name(const std::string& path) {
  const std::string stem = std::filesystem::path(path).stem();
  std::smatch parts;
  std::regex_search(stem, parts, hint_pattern());
  return {parts[2].matched, parts[3].matched || extension_of(path) == ".jps", parts[1].matched};
}

std::string stem_without_hint(const std::string& path) {
  const std::string stem =
      std::regex_replace(std::filesystem::path(path).stem().string(), hint_pattern(), "");
  return stem.empty() ? "photo" : stem;
}

}  // namespace epipole
