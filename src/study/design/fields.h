#pragma once

#include <filesystem>

#include "base/fail.h"
#include "display/settings.h"

namespace epipole::study {

/// One object of a protocol, whose files are looked for from `folder`.
class Fields : public Settings {
 public:
  Fields(const Json& object, std::filesystem::path folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// Empty if absent.
  std::string file(const std::string& key);
  /// From one name or a list.
  std::vector<std::string> files(const std::string& key);
  /// Lines may be given as a list, each a paragraph.
  std::string prose(const std::string& key);

  /// Calls `read` with each object of a list of at most `most`, and checks that it read all.
  void for_each(const std::string& key, std::size_t most, const std::function<void(Fields&)>& read);

  /// Runs `work`, whose errors are the fault of that field.
  template <class Work>
  decltype(auto) checked(const std::string& key, Work work) {
    try {
      return work();
    } catch (const Error& error) {
      refuse(key, fmt::format("'{}': {}", key, error.what()));
    }
  }

 private:
  std::vector<std::string> texts(const std::string& key);
  [[nodiscard]] std::string located(const std::string& name) const;

  std::filesystem::path folder_;
};

}  // namespace epipole::study
