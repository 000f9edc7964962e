#pragma once

#include <filesystem>

#include "viewer/session/session.h"

namespace epipole::viewer {

/// Draws the panel's page for playing, exporting and opening files.
class FilesPage {
 public:
  void draw(Session& session);

 private:
  void draw_export(Session& session);
  void draw_browser(Session& session);
  void enter(const std::filesystem::path& folder);

  int export_kind_ = 0;
  /// The browser lists this folder. It is empty until the page is first drawn.
  std::filesystem::path folder_;
  std::vector<std::string> folders_;
  std::vector<std::string> files_;
};

}  // namespace epipole::viewer
