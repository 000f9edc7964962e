#include "vision/markers/storage.h"

#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "platform/file.h"

namespace epipole::vision {
namespace {

// OpenCV knows a format only by the very first bytes, and its parser recurses without limit.
std::string made_readable(std::string_view text) {
  refuse_utf16(text);
  text = without_utf8_mark(text);
  if (text.find('\0') != std::string_view::npos) fail("it is not text in UTF-8");
  if (text.find("\xC2\xA0") != std::string_view::npos)
    fail("it has no-break spaces; replace them by plain ones");
  int depth = 0;
  for (const char letter : text) {
    depth = std::max(
        depth + (letter == '[' || letter == '{' ? 1 : 0) - (letter == ']' || letter == '}' ? 1 : 0),
        0);
    check_limit(depth, limits::nesting, "levels of nesting");
  }
  if (trim(text).starts_with('<') || trim(text).starts_with('{')) return std::string(trim(text));
  std::string yaml = "%YAML:1.0\n";
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(
        line.size() + (text.substr(line.size()).starts_with("\r\n") ? 2 : 1), text.size()));
    // We supply the first line, and blank lines replace the other header lines, so that line
    // numbers stay close to the file's.
    if (!line.starts_with('%')) yaml += fmt::format("{}\n", trim(line) == "---" ? "" : line);
  }
  return yaml;
}

}  // namespace

void read_storage(const std::string& path, const std::function<void(const cv::FileNode&)>& read) {
  within(path, [&] {
    const std::string text = made_readable(read_file(path, limits::settings_file_bytes));
    try {
      const cv::FileStorage file(text, cv::FileStorage::READ | cv::FileStorage::MEMORY);
      if (!file.root().isMap()) fail("it has no named fields");
      read(file.root());
    } catch (const cv::Exception& error) {
      // A parser's message is "TEXT(LINE): CAUSE", in place of a function's name.
      const std::size_t end = error.func.rfind("): ");
      if (end == std::string::npos) fail("it is not in OpenCV's YAML, XML or JSON");
      const std::size_t start = error.func.rfind('(', end) + 1;
      fail("line {} is not in OpenCV's form, or the one before lacks its value ({})",
           error.func.substr(start, end - start), lower_case(error.func.substr(end + 3)));
    }
  });
}

cv::FileNode field_of(const cv::FileNode& map, std::string_view name) {
  const auto plain = [](std::string_view text) {
    std::string result = lower_case(text);
    std::erase(result, '_');
    return result;
  };
  cv::FileNode found;
  if (!map.isMap()) return found;
  for (const cv::FileNode& field : map) {
    if (plain(field.name()) != plain(name)) continue;
    if (!found.empty()) fail("'{}' is given twice", name);
    found = field;
  }
  return found;
}

std::vector<double> numbers_of(const cv::FileNode& node) {
  std::vector<double> numbers;
  const std::function<void(const cv::FileNode&)> take = [&](const cv::FileNode& one) {
    if (one.isSeq()) {
      for (const cv::FileNode& part : one) take(part);
    } else if ((one.isReal() || one.isInt()) && std::isfinite(one.real())) {
      numbers.push_back(one.real());
    } else {
      fail("'{}' must hold only finite numbers, without quotes", node.name());
    }
  };
  if (!node.empty()) take(node.isMap() ? field_of(node, "data") : node);
  if (!node.isMap()) return numbers;
  const std::vector<double> rows = numbers_of(field_of(node, "rows"));
  const std::vector<double> columns = numbers_of(field_of(node, "cols"));
  if (rows.size() == 1 && columns.size() == 1 &&
      rows[0] * columns[0] != static_cast<double>(numbers.size()))
    fail("'{}' has {} numbers, which is not its rows times its columns", node.name(),
         numbers.size());
  return numbers;
}

}  // namespace epipole::vision
