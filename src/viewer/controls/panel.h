#pragma once

#include "viewer/controls/files_page.h"
#include "viewer/controls/gestures.h"
#include "viewer/controls/volume_section.h"

namespace epipole::viewer {

/// Fills the current Dear ImGui window with the controls, and does what the user asks of them.
void draw_panel(Session& session, WindowCommands& commands, FilesPage& files,
                VolumeSection& volume);

/// Draws the panel's sections for the depth cues: tasks, the frame rate, methods and priorities.
void draw_cue_sections(Session& session, const Advice& advice);

}  // namespace epipole::viewer
