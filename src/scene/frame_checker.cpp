#include "scene/frame_checker.h"

#include "base/fail.h"
#include "scene/annotations.h"
#include "scene/geometry/geometry.h"
#include "scene/validate.h"

namespace epipole {
namespace {

bool check_form(const Mesh& mesh) {
  validate(mesh);
  if (!mesh.positions.empty() && !geometry_of(mesh).is_repaired(mesh))
    fail("a draw's mesh has not the indices and normals that Scene::cache() would give it");
  return true;
}

}  // namespace

void FrameChecker::check(const Draw& draw) {
  if (!draw.mesh || !draw.surface || !draw.lights)
    fail("a draw lacks its mesh, surface or lights; make it with Scene::draw()");
  meshes_.get(draw.mesh, check_form);
  for (const auto& texture : draw.surface->textures) {
    if (texture) validate(*texture);
  }
}

void FrameChecker::check(const Frame& frame) {
  meshes_.sweep();
  for (const Frame* part : {&frame, frame.motion.get()}) {
    if (part == nullptr) continue;
    for (const Draw& draw : part->draws) check(draw);
  }
  if (frame.annotations) validate(*frame.annotations);
  if (frame.environment) validate(*frame.environment);
  for (const auto& eye : frame.eyes) {
    if (frame.eyes != Frame{}.eyes && (!eye || eye->image.empty()))
      fail("a stereo pair lacks a picture");
  }
}

}  // namespace epipole
