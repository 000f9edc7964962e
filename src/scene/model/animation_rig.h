#pragma once

#include "epipole/model.h"
#include "scene/model/deformation.h"

namespace epipole {

/// `rotation` is x, y, z, w. Real files have some that are not of unit length.
glm::dmat4 compose(const glm::dvec3& translation, const glm::dvec4& rotation,
                   const glm::dvec3& scale);

/// It shines along its node's -z, and keeps its direction while the node is scaled to nothing.
void place_light(const glm::dmat4& model_from_node, Light& light);

/// What moves a model's parts and lights: glTF's nodes, skins and animations. Every number in it is
/// in range.
struct AnimationRig {
  struct Node {
    int parent = -1;
    glm::dvec3 translation{0};
    glm::dvec4 rotation{0, 0, 0, 1};
    glm::dvec3 scale{1};
    /// In place of those three, unless they are animated.
    std::optional<glm::dmat4> matrix{};
    std::vector<double> morph_weights{};
    /// If not, all below it are hidden too.
    bool is_visible = true;
  };

  struct Skin {
    std::vector<int> joints{};
    /// For each of them.
    std::vector<glm::dmat4> inverse_binds{};
  };

  struct Track {
    enum class Path : std::uint8_t { translation, rotation, scale, weights, one_weight, visible };
    enum class Interpolation : std::uint8_t { linear, step, cubic_spline };

    int node = 0;
    Path path = Path::translation;
    Interpolation interpolation = Interpolation::linear;
    /// Seconds, at least one and never falling.
    std::vector<float> times{};
    /// `width` numbers for each time; for a spline, between as many of its two tangents.
    std::vector<float> values{};
    std::size_t width = 3;
    /// The morph target of `one_weight`.
    std::size_t target = 0;

    [[nodiscard]] std::vector<double> at(double seconds) const;
  };

  struct Clip {
    std::string name{};
    double seconds = 0;
    std::vector<Track> tracks{};
  };

  /// How one of the model's parts hangs on a node.
  struct Limb {
    int node = 0;
    glm::dmat4 node_from_mesh{1};
    /// Either may be null.
    std::shared_ptr<const Skin> skin{};
    std::shared_ptr<const Deformable> deformable{};
  };

  /// Where a skinned mesh stands, and its joints from there.
  struct Stance {
    glm::dmat4 model_from_node{1};
    std::vector<glm::dmat4> joints{};
  };

  std::vector<Node> nodes{};
  /// All nodes, parents first.
  std::vector<int> order{};
  /// For each part.
  std::vector<Limb> limbs{};
  std::vector<Clip> clips{};
  /// For each light: its node, and its intensity while that is visible.
  std::vector<std::pair<int, float>> lights{};

  /// Model-from-node for each of `posed`, which are like `nodes`.
  [[nodiscard]] std::vector<glm::dmat4> placed(const std::vector<Node>& posed) const;
  /// For each of them, whether it and all above it are visible.
  [[nodiscard]] std::vector<bool> visible(const std::vector<Node>& posed) const;
  /// Whether any animation shows or hides a node.
  [[nodiscard]] bool animates_visibility() const;
  static Stance stance_of(int node, const Skin* skin,
                          const std::vector<glm::dmat4>& model_from_nodes);
};

}  // namespace epipole
