#pragma once

#include <filesystem>

#include "base/json.h"
#include "epipole/options.h"

namespace epipole {

/// Binds the options that a scene file may hold to a job's members.
class SceneKeywords {
 public:
  /// What `scene` and `options` have changed from the defaults, or have stated, is the user's.
  /// So is the whole camera, if they give its position.
  SceneKeywords(const SceneOptions& scene, const RenderOptions& options);
  SceneKeywords(const SceneKeywords&) = delete;
  SceneKeywords& operator=(const SceneKeywords&) = delete;

  [[nodiscard]] SceneOptions& scene() { return arguments_.job.scene; }
  [[nodiscard]] const RenderOptions& options() const { return arguments_.job.options; }

  /// Sets one option, unless the user has. Paths count from `folder`. An item takes only the
  /// options for inputs. `own_fields` are the other names that the object may have. Throws Error.
  void set(const std::string& keyword, const Json& value, const std::filesystem::path& folder,
           bool is_of_item, std::vector<std::string> own_fields);

  /// Returns the user's options by their keywords, with paths that count from `folder`.
  [[nodiscard]] Json users_options(const std::filesystem::path& folder) const;
  /// Returns the names of the options that have other values there.
  [[nodiscard]] std::vector<std::string> names_unlike(const SceneKeywords& other) const;

 private:
  WithDisplay<AdviceJob> arguments_;
  OptionTable table_;
  std::vector<std::string> users_;
  std::function<void(const std::string&)> set_time_;
};

/// Returns a text that is the same for items that have the same files and options for inputs.
std::string identity_of(SceneOptions item);

/// Returns a field's name in lower case, with underscores for dashes and spaces.
std::string keyword_for(std::string_view name);

/// Returns the path by which a file is found from `folder`.
std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file);

/// Returns true if the value of such an option is a file, and not a name or a colour.
bool holds_path(const std::string& keyword, const Json& value);

}  // namespace epipole
