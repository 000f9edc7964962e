#pragma once

#include "study/run/form.h"

namespace epipole::study {

/// Draws forms with Dear ImGui into the current OpenGL context, which must be the same when it is
/// destroyed. There may be one at a time.
class FormRenderer {
 public:
  /// `height` is that of a view in pixels, and `aspect` its width over its height as it is seen.
  FormRenderer(int height, double aspect);
  ~FormRenderer();
  FormRenderer(const FormRenderer&) = delete;
  FormRenderer& operator=(const FormRenderer&) = delete;

  /// Draws the form once in each of the window's `views`, so that every eye sees it at the depth of
  /// the glass.
  void draw(const Form& form, glm::ivec2 window_size, const std::vector<Rect>& views) const;

 private:
  glm::vec2 size_;
};

}  // namespace epipole::study
