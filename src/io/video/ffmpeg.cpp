#include "io/video/ffmpeg.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "base/fail.h"
#include "base/text.h"

namespace epipole {

std::vector<std::string> file_input(const std::string& path) {
  return {"-protocol_whitelist", "file", "-i", "file:" + path};
}

std::unique_ptr<ChildProcess> start_ffmpeg(const std::vector<std::string>& words,
                                           ChildProcess::Pipe pipe, int shared) {
  try {
    return std::make_unique<ChildProcess>(words, pipe, shared);
  } catch (const Error& error) {
    fail("cannot start the {} program ({}); install ffmpeg", words[0], error.what());
  }
}

std::string complaint_of(const ChildProcess& ffmpeg) {
  const std::string text = ffmpeg.errors(4000);
  // A line may begin with an input's name, or with a part of ffmpeg and its address in memory.
  static const std::regex input_name("^(file|pipe):.*: ");
  static const std::regex part(R"(\[(\S+) @ 0x[0-9a-f]+\] )");
  std::vector<std::string> causes;
  for (const std::string_view line : split(trim(text), "\n")) {
    const std::string cause =
        std::regex_replace(std::regex_replace(std::string(line), input_name, ""), part, "$1: ");
    if (causes.size() < 2 && std::ranges::count(causes, cause) == 0) causes.push_back(cause);
  }
  return fmt::format("{}", fmt::join(causes, "; "));
}

std::string finish_ffmpeg(ChildProcess& ffmpeg) {
  if (ffmpeg.wait()) return "";
  const std::string complaint = complaint_of(ffmpeg);
  return complaint.empty() ? "no cause given" : complaint;
}

}  // namespace epipole
