#pragma once

#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "epipole/annotations.h"
#include "epipole/error.h"
#include "epipole/resources.h"

namespace epipole {

/// Holds a material together with the textures that were bound to it, indexed by Slot.
struct Surface {
  Material material{};
  std::array<std::shared_ptr<const Texture>, slot_count> textures{};

  /// Returns the slot's texture, or null if it has none.
  [[nodiscard]] const Texture* texture(Slot slot) const {
    return textures[static_cast<std::size_t>(slot)].get();
  }
  bool operator==(const Surface&) const = default;
};

/// A display keeps its picture of the background, and draws again only where the foreground moves.
/// Both are in one space, and hide each other by depth.
enum class Layer : std::uint8_t { foreground, background };

/// Priorities are from 0 to 255. A display that is short of time leaves out the draws with the
/// lowest priority first, and never leaves out a critical one.
inline constexpr int critical_priority = 255;

/// Records one draw instruction, with the state that held when it was given. No pointer is null.
struct Draw {
  /// Triangles have indices and unit normals, and no unused vertices; none is degenerate. Lines
  /// have indices and points have none. Both have a radius, which is the largest of any radii.
  std::shared_ptr<const Mesh> mesh{};
  std::shared_ptr<const Surface> surface{};
  std::shared_ptr<const std::vector<Light>> lights{};
  glm::dmat4 world_from_mesh{1};
  std::uint8_t priority = critical_priority;
  Layer layer = Layer::foreground;
};

/// Holds the snapshot that Scene::finish() gives. It shares its resources, which never change, so
/// it may outlive the scene, and any number of threads may draw it. A program that edits one must
/// keep what Draw promises, and take only meshes that a Scene has given. Functions that take a
/// frame throw Error for a null pointer, an empty picture or a mesh of the wrong form, but trust
/// its numbers.
struct Frame {
  std::vector<Draw> draws{};
  std::shared_ptr<const Environment> environment{};
  std::optional<Viewpoint> viewpoint{};
  std::optional<ViewVolume> view_volume{};
  /// This is true if forwarding was off for any instruction. A Host then sends `forwarded` in this
  /// frame's place, or nothing if that is null.
  bool partly_local = false;
  std::shared_ptr<const Frame> forwarded{};
  /// If not null, it has the draws of several moments of a motion, and framing and props make room
  /// for them all. A Host does not send it.
  std::shared_ptr<const Frame> motion{};
  /// If this is positive, the scene is a photo of this width over height, seen from `viewpoint`. It
  /// gets no depth cues unless they are named. Its background layer carries on past its sides, and
  /// is left out where a display is wider than the photo.
  double photo_aspect = 0;
  /// If the photo is a stereo pair, these are its left and right pictures, and otherwise null. A
  /// display with two views shows them in place of the draws, until the camera is moved.
  std::array<std::shared_ptr<const Texture>, 2> eyes{};
  /// The caption, labels, axes and legends, or null.
  std::shared_ptr<const Annotations> annotations{};

  /// Returns `motion` if there is one, and otherwise this frame.
  [[nodiscard]] const Frame& whole_motion() const { return motion ? *motion : *this; }
  [[nodiscard]] std::size_t triangle_count() const;
  [[nodiscard]] std::size_t point_count() const;
  [[nodiscard]] std::size_t line_count() const;
  [[nodiscard]] std::size_t voxel_count() const;
  [[nodiscard]] std::size_t splat_count() const;
};

/// Describes a scene once, for every display.
///
///     Scene scene;
///     const auto gear = scene.cache(shapes::gear());
///     const auto brass = scene.cache(Material{.colour = {0.9, 0.7, 0.3, 1}, .metallic = 1});
///     scene.clear();
///     scene.bind(brass);
///     scene.draw(gear);
///     const Frame frame = scene.finish();
///
/// Cache instructions belong outside a frame, and render instructions inside one. An instruction
/// in the wrong place, a handle that is not cached here, or an invalid resource throws Error and
/// changes nothing. One thread at a time may use a scene.
class Scene {
 public:
  Scene();
  ~Scene();
  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  // The cache instructions take a Mesh, Texture, Material, Light, Environment, Viewpoint or
  // ViewVolume.

  template <class Resource>
  Handle<Resource> cache(Resource resource);
  template <class Resource>
  void update(Handle<Resource> handle, Resource resource);
  template <class Resource>
  void remove(Handle<Resource> handle);

  // The control instructions begin and end frames, and decide where they go.

  /// Begins a frame, with no lights, the default material and no camera.
  void clear();
  Frame finish();
  /// While forwarding is off, render instructions reach local displays only, and a frame made
  /// wholly so is not sent at all. It starts on, and holds from frame to frame.
  void forward(bool on);

  // The render instructions belong between clear() and finish().

  /// A light shines on the draws that are made while it is active.
  void activate(Handle<Light> light);
  void deactivate(Handle<Light> light);
  /// Lights the whole frame.
  void activate(Handle<Environment> environment);
  /// Binds the material and the textures that it names.
  void bind(Handle<Material> material);
  /// Replaces one texture of the bound material, until a material is bound again.
  void bind(Handle<Texture> texture, Slot slot = Slot::colour);
  /// These hold for the draws that follow. A frame begins critical and in the foreground.
  void set_priority(int priority);
  void set_layer(Layer layer);
  /// Draws a mesh with the bound material. The transform must be affine, and may mirror.
  void draw(Handle<Mesh> mesh, const glm::dmat4& world_from_mesh = glm::dmat4(1));
  /// These set the frame's camera. A display takes the kind of camera that suits it, or else the
  /// other kind. With neither, it frames the scene by itself.
  void look(Handle<Viewpoint> viewpoint);
  void survey(Handle<ViewVolume> volume);

  /// Returns how many degenerate or non-finite triangles, lines and points have been dropped from
  /// meshes so far.
  [[nodiscard]] std::size_t dropped_triangles() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace epipole
