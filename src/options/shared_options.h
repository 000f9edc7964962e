#pragma once

// These options mean the same in every command that takes them.

#include "options/option_group.h"

namespace epipole {

/// Adds `-o` and `--force`, for a job whose one output has a fixed default. Typing even that name
/// counts as forcing it.
void add_output_options(OptionTable& table, std::string& output, bool& force, const char* help);
void add_display_options(OptionTable& table, DisplayChoice& display);
void add_scene_options(OptionTable& table, SceneOptions& scene);
void add_figure_options(OptionTable& table, SceneOptions& scene);
void add_photo_options(OptionTable& table, SceneOptions& scene);
void add_access_options(OptionTable& table, SceneOptions& scene);

/// Adds the display, scene and access options, and all that bear on a picture. A ViewJob keeps its
/// `renderer` apart.
void add_shared_options(OptionTable& table, SceneOptions& scene, DisplayChoice& display,
                        RenderOptions& options, std::optional<RendererKind>* renderer = nullptr);

}  // namespace epipole
