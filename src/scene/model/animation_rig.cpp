#include "scene/model/animation_rig.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <set>

#include "base/fail.h"

namespace epipole {
namespace {

glm::dquat quaternion(const glm::dvec4& xyzw) {
  return glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

void apply(const AnimationRig::Track& track, double seconds, AnimationRig::Node& node) {
  using enum AnimationRig::Track::Path;
  const std::vector<double> v = track.at(seconds);
  if (track.path == weights) {
    node.morph_weights = v;
    return;
  }
  if (track.path == one_weight) {
    node.morph_weights.resize(std::max(node.morph_weights.size(), track.target + 1));
    node.morph_weights[track.target] = v[0];
    return;
  }
  if (track.path == visible) {
    node.is_visible = v[0] != 0;
    return;
  }
  node.matrix.reset();
  if (track.path == rotation) {
    node.rotation = {v[0], v[1], v[2], v[3]};
  } else {
    (track.path == translation ? node.translation : node.scale) = glm::dvec3(v[0], v[1], v[2]);
  }
}

}  // namespace

glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation,
                   const glm::dvec3& scale) {
  glm::dmat4 matrix = glm::mat4_cast(quaternion(rotation));
  for (int k = 0; k < 3; ++k) matrix[k] *= scale[k];
  matrix[3] = {translation, 1};
  return matrix;
}

void place_light(const glm::dmat4& model_from_node, Light& light) {
  light.position = model_from_node[3];
  if (glm::dvec3(model_from_node[2]) != glm::dvec3(0)) light.direction = -model_from_node[2];
}

// This follows Appendix C of the glTF 2.0 specification.
std::vector<double> AnimationRig::Track::at(double seconds) const {
  const bool is_spline = interpolation == Interpolation::cubic_spline;
  // `part` is -1 for the tangent that comes in, and 1 for the one that goes out.
  const auto key = [&](std::size_t index, int part = 0) {
    return &values[width * (is_spline ? 3 * index + 1 + part : index)];
  };
  // Times are compared as floats, so that a frame that falls on a key does not miss it by rounding.
  const auto next = static_cast<std::size_t>(
      std::ranges::upper_bound(times, static_cast<float>(seconds)) - times.begin());
  const std::size_t last = next == 0 ? 0 : next - 1;
  const float* const a = key(last);
  std::vector<double> result(a, a + width);
  if (next == 0 || next == times.size() || interpolation == Interpolation::step) return result;

  const float* const b = key(next);
  // Rounding would make a node that stands still seem to move.
  if (!is_spline && std::equal(a, a + width, b)) return result;
  const double span = double{times[next]} - times[last];
  const double t = std::max((seconds - times[last]) / span, 0.0);
  if (path == Path::rotation && !is_spline) {
    const glm::dquat turn =
        glm::slerp(quaternion({a[0], a[1], a[2], a[3]}), quaternion({b[0], b[1], b[2], b[3]}), t);
    return {turn.x, turn.y, turn.z, turn.w};
  }
  for (std::size_t k = 0; k < width; ++k) {
    result[k] = std::lerp(double{a[k]}, double{b[k]}, is_spline ? t * t * (3 - 2 * t) : t);
    if (is_spline)
      result[k] += span * t * (t - 1) * ((t - 1) * key(last, 1)[k] + t * key(next, -1)[k]);
  }
  return result;
}

std::vector<glm::dmat4> AnimationRig::placed(const std::vector<Node>& posed) const {
  std::vector<glm::dmat4> matrices(posed.size());
  for (const int index : order) {
    const Node& node = posed[index];
    const glm::dmat4 local =
        node.matrix.value_or(compose(node.translation, node.rotation, node.scale));
    matrices[index] = node.parent < 0 ? local : matrices[node.parent] * local;
  }
  return matrices;
}

std::vector<bool> AnimationRig::visible(const std::vector<Node>& posed) const {
  std::vector<bool> shown(posed.size());
  for (const int index : order)
    shown[index] =
        posed[index].is_visible && (posed[index].parent < 0 || shown[posed[index].parent]);
  return shown;
}

std::vector<bool> AnimationRig::moving_limbs(const std::vector<std::size_t>& playing) const {
  std::vector<bool> moves(nodes.size());
  for (const std::size_t clip : playing) {
    for (const Track& track : clips[clip].tracks) {
      // Exporters write tracks for nodes that stand still too. Each key then equals the next.
      const auto key = static_cast<std::ptrdiff_t>(track.values.size() / track.times.size());
      if (track.interpolation == Track::Interpolation::cubic_spline ||
          !std::equal(track.values.begin() + key, track.values.end(), track.values.begin()))
        moves[track.node] = true;
    }
  }
  for (const int index : order) {
    if (nodes[index].parent >= 0 && moves[nodes[index].parent]) moves[index] = true;
  }
  std::vector<bool> moving;
  moving.reserve(limbs.size());
  for (const Limb& limb : limbs)
    moving.push_back(!playing.empty() && (moves[limb.node] || limb.skin || limb.deformable));
  return moving;
}

bool AnimationRig::animates_visibility() const {
  return std::ranges::any_of(clips, [](const Clip& clip) {
    return std::ranges::count(clip.tracks, Track::Path::visible, &Track::path) > 0;
  });
}

AnimationRig::Stance AnimationRig::stance_of(int node, const Skin* skin,
                                             const std::vector<glm::dmat4>& model_from_nodes) {
  if (skin == nullptr) return {model_from_nodes[node]};
  Stance stance;
  for (std::size_t i = 0; i < skin->joints.size(); ++i)
    stance.joints.push_back(model_from_nodes[skin->joints[i]] * skin->inverse_binds[i]);
  // Only the joints place a skinned mesh. Vertices stay relative to the first, for precision.
  const glm::dvec4 origin(stance.joints.empty() ? glm::dvec3(0) : glm::dvec3(stance.joints[0][3]),
                          0);
  stance.model_from_node[3] += origin;
  for (glm::dmat4& joint : stance.joints) joint[3] -= origin;
  return stance;
}

void Model::pose(Scene& scene, const std::vector<std::size_t>& playing, double seconds) {
  if (!std::isfinite(seconds)) fail("an animation's time is not finite");
  for (const std::size_t clip : playing) {
    if (!animation_rig || clip >= animation_rig->clips.size())
      fail("the model has no animation {}", clip);
  }
  if (!animation_rig) return;
  if (parts.size() < animation_rig->limbs.size())
    fail("an animated model has lost some of its parts");
  std::vector<AnimationRig::Node> nodes = animation_rig->nodes;
  for (const std::size_t clip : playing) {
    for (const AnimationRig::Track& track : animation_rig->clips[clip].tracks)
      apply(track, seconds, nodes[track.node]);
  }
  const std::vector<glm::dmat4> matrices = animation_rig->placed(nodes);
  const std::vector<bool> shown = animation_rig->visible(nodes);
  const bool switches_lights = animation_rig->animates_visibility();
  // If a program has removed some lights, the rest no longer pair with their nodes.
  for (std::size_t i = 0;
       lights.size() >= animation_rig->lights.size() && i < animation_rig->lights.size(); ++i) {
    const auto [node, intensity] = animation_rig->lights[i];
    place_light(matrices[node], lights[i]);
    if (switches_lights) lights[i].intensity = shown[node] ? intensity : 0;
  }
  std::set<const Deformable*> bent;
  AnimationRig::Stance stance;
  for (std::size_t i = 0; i < animation_rig->limbs.size(); ++i) {
    const AnimationRig::Limb& limb = animation_rig->limbs[i];
    if (i == 0 || limb.node != animation_rig->limbs[i - 1].node)
      stance = AnimationRig::stance_of(limb.node, limb.skin.get(), matrices);
    parts[i].model_from_mesh = stance.model_from_node * limb.node_from_mesh;
    parts[i].is_visible = shown[limb.node];
    if (!limb.deformable || !bent.insert(limb.deformable.get()).second) continue;
    scene.update(parts[i].mesh, deformed(limb.deformable->mesh, *limb.deformable,
                                         nodes[limb.node].morph_weights, stance.joints));
  }
}

}  // namespace epipole
