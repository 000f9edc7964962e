#include "pipeline/steps/stereo_pair.h"

#include <glm/ext/matrix_transform.hpp>

namespace epipole {

// Both pictures hang side by side, so far behind the focal plane that each eye sees only one.
PreparedFrame StereoPair::prepare(const Frame& frame, const glm::vec4& background, Rig& rig) {
  if (!square_) {
    square_ = std::make_shared<Mesh>(Mesh{{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                                          {0, 1, 2, 0, 2, 3},
                                          {4, glm::vec3(0, 0, 1)},
                                          {{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}, {}}}});
  }
  const double aspect = rig.lines[0].focal_plane.aspect;
  rig.lines = {{{.aspect = aspect}, 0, {-1, 1}}};
  const double height = std::min(aspect / frame.photo_aspect, 1.0);
  const double apart = 1.25 * aspect;
  PreparedFrame prepared{{.photo_aspect = frame.photo_aspect}, {.background = background}, {}, {}};
  for (std::size_t eye = 0; eye < frame.eyes.size(); ++eye) {
    Surface surface{{.shading = Shading::unlit, .colour = glm::vec4(1)}};
    surface.textures[static_cast<std::size_t>(Slot::colour)] = frame.eyes[eye];
    prepared.frame.draws.push_back(
        {square_, std::make_shared<Surface>(surface), std::make_shared<std::vector<Light>>(),
         glm::scale(glm::translate(glm::dmat4(1), {eye == 0 ? apart : -apart, 0, -apart}),
                    {height * frame.photo_aspect, height, 1})});
  }
  return prepared;
}

}  // namespace epipole
