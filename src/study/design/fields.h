#pragma once

#include <filesystem>

#include "base/fail.h"
#include "display/settings.h"

namespace epipole::study {

/// Reads the fields of one JSON object of a protocol. Its files are looked for from `folder`.
class Fields : public Settings {
 public:
  Fields(const Json& object, std::filesystem::path folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// Returns the file that a field names, or an empty string if the field is absent.
  std::string file(const std::string& key);
  /// Returns the files of a field that holds one name or a list.
  std::vector<std::string> files(const std::string& key);
  /// Returns a field's text. It may be given as a list, with one paragraph in each entry.
  std::string prose(const std::string& key);

  /// Calls `read` with each object of a list of at most `most`, and checks that it read every
  /// field.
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
