#pragma once

#include "epipole/model.h"
#include "scene/model/deformation.h"

namespace epipole {

/// Composes a node's matrix. `rotation` is x, y, z, w, and is normalised, as real files have some
/// that are not of unit length.
glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation,
                   const glm::dvec3& scale);

/// Places a light on its node. It shines along the node's -z, and keeps its direction while the
/// node is scaled to nothing.
void place_light(const glm::dmat4& model_from_node, Light& light);

/// Holds what moves a model's parts and lights: glTF's nodes, skins and animations. Every index in
/// it is in range.
struct AnimationRig {
  /// Holds one node's transform, relative to its parent.
  struct Node {
    int parent = -1;
    glm::dvec3 translation{0};
    glm::dvec4 rotation{0, 0, 0, 1};
    glm::dvec3 scale{1};
    /// A matrix replaces the three fields above, unless they are animated.
    std::optional<glm::dmat4> matrix{};
    std::vector<double> morph_weights{};
    /// Hiding a node also hides all nodes below it.
    bool is_visible = true;
  };

  /// Lists the nodes that bend a skinned mesh.
  struct Skin {
    std::vector<int> joints{};
    /// There is one matrix for each joint.
    std::vector<glm::dmat4> inverse_binds{};
  };

  /// Animates one property of one node, by key frames.
  struct Track {
    enum class Path : std::uint8_t { translation, rotation, scale, weights, one_weight, visible };
    enum class Interpolation : std::uint8_t { linear, step, cubic_spline };

    int node = 0;
    Path path = Path::translation;
    Interpolation interpolation = Interpolation::linear;
    /// The times are in seconds. There is at least one, and they never fall.
    std::vector<float> times{};
    /// Each time has `width` values. For a spline they lie between its two tangents, which are as
    /// wide.
    std::vector<float> values{};
    std::size_t width = 3;
    /// This is the morph target that a `one_weight` track changes.
    std::size_t target = 0;

    [[nodiscard]] std::vector<double> at(double seconds) const;
  };

  /// A clip is one named animation.
  struct Clip {
    std::string name{};
    double seconds = 0;
    std::vector<Track> tracks{};
  };

  /// Says how one of the model's parts hangs on a node.
  struct Limb {
    int node = 0;
    glm::dmat4 node_from_mesh{1};
    /// The skin and the deformable may each be null.
    std::shared_ptr<const Skin> skin{};
    std::shared_ptr<const Deformable> deformable{};
  };

  /// Says where a skinned mesh stands, and where its joints are from there.
  struct Stance {
    glm::dmat4 model_from_node{1};
    std::vector<glm::dmat4> joints{};
  };

  std::vector<Node> nodes{};
  /// This lists all nodes, with parents before their children.
  std::vector<int> order{};
  /// There is one limb for each of the model's parts.
  std::vector<Limb> limbs{};
  std::vector<Clip> clips{};
  /// Each light has its node here, and its intensity while that node is visible.
  std::vector<std::pair<int, float>> lights{};

  /// Returns the model-from-node matrix of each of `posed`, which is a posed copy of `nodes`.
  [[nodiscard]] std::vector<glm::dmat4> placed(const std::vector<Node>& posed) const;
  /// Returns for each of `posed` whether it and all nodes above it are visible.
  [[nodiscard]] std::vector<bool> visible(const std::vector<Node>& posed) const;
  /// Returns for each limb whether these clips may move or bend it.
  [[nodiscard]] std::vector<bool> moving_limbs(const std::vector<std::size_t>& playing) const;
  /// Returns whether any animation shows or hides a node.
  [[nodiscard]] bool animates_visibility() const;
  static Stance stance_of(int node, const Skin* skin,
                          const std::vector<glm::dmat4>& model_from_nodes);
};

}  // namespace epipole
