#pragma once

#include "present/gestures.h"

namespace epipole::present {

/// Fills the current Dear ImGui window with the controls, and does what the user asks of them.
void draw_panel(Session& session, Wishes& wishes);

/// Its part for the depth cues: tasks, the frame rate, methods and priorities.
void draw_cue_sections(Session& session, const Advice& advice);

}  // namespace epipole::present
