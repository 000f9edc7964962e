#include "net/codec/frame_encoder.h"

#include <unordered_map>

#include "scene/compare.h"

namespace epipole::net {
namespace {

// A frame with more moves gets a new draw list, which travels in pieces and so cannot hold up
// heartbeats.
constexpr std::size_t max_moves = 4096;
// After this many equal frames, a new list saves repeating their moves.
constexpr int max_still_frames = 30;

// Gives each distinct key the next place, and calls `add` when it does.
template <class Key>
class Places {
 public:
  template <class Add>
  std::uint32_t operator()(const Key& key, Add add) {
    const auto [entry, is_new] = places_.try_emplace(key, places_.size());
    if (is_new) add();
    return entry->second;
  }

 private:
  std::unordered_map<Key, std::uint32_t> places_;
};

/// Holds a frame's distinct lights, their sets, and the set that each draw uses.
struct LightTable {
  std::vector<wire::Light> lights;
  std::vector<wire::Run> sets;
  std::vector<std::uint32_t> places;
  std::vector<std::uint32_t> set_of_draw;
};

LightTable tabulate_lights(const Frame& frame) {
  LightTable table;
  Places<std::string> light_places;
  Places<std::string> set_places;
  Places<const void*> pointer_places;
  std::vector<std::uint32_t> set_of_pointer;
  const auto add_set = [&](const std::vector<Light>& lights) {
    std::vector<std::uint32_t> set;
    for (const Light& light : lights) {
      const wire::Light entry = to_wire(light);
      set.push_back(light_places({reinterpret_cast<const char*>(&entry), sizeof entry},
                                 [&] { table.lights.push_back(entry); }));
    }
    const auto* bytes = reinterpret_cast<const char*>(set.data());
    set_of_pointer.push_back(set_places({bytes, bytes + std::span(set).size_bytes()}, [&] {
      table.sets.emplace_back(table.places.size(), set.size());
      table.places.insert(table.places.end(), set.begin(), set.end());
      check_limit(table.places.size(), limits::streamed_lights, "uses of lights in a frame");
    }));
  };
  for (const Draw& draw : frame.draws) {
    const std::uint32_t pointer = pointer_places(draw.lights.get(), [&] { add_set(*draw.lights); });
    table.set_of_draw.push_back(set_of_pointer[pointer]);
  }
  return table;
}

}  // namespace

FrameEncoder::Buffer FrameEncoder::buffer_of(std::string bytes) {
  const Name name = name_of(bytes);
  return {name, std::make_shared<const std::string>(std::move(bytes))};
}

std::optional<FrameEncoder::Moves> FrameEncoder::moves_of(
    const Frame& frame, const std::vector<std::uint32_t>& light_sets) {
  if (!catalogue_ || frame.environment != listed_.environment || frame.eyes != listed_.eyes ||
      !same_annotations(frame, listed_) || light_sets != listed_light_sets_) {
    return std::nullopt;
  }
  Moves moves;
  for (std::uint32_t i = 0; i < frame.draws.size(); ++i) {
    const Draw& draw = frame.draws[i];
    if (!same_thing(draw, listed_.draws[i])) return std::nullopt;
    if (draw.world_from_mesh == listed_.draws[i].world_from_mesh) continue;
    if (moves.transforms.size() == max_moves) return std::nullopt;
    moves.transforms.emplace_back(draw.world_from_mesh);
    if (moves.runs.empty() || moves.runs.back().first() + moves.runs.back().count() != i) {
      moves.runs.emplace_back(i, 0);
    }
    moves.runs.back() = {moves.runs.back().first(), moves.runs.back().count() + 1};
  }
  const bool still = !last_moves_.empty() && moves.transforms == last_moves_;
  still_frames_ = still ? still_frames_ + 1 : 0;
  last_moves_ = moves.transforms;
  if (still_frames_ >= max_still_frames) return std::nullopt;
  return moves;
}

std::size_t FrameEncoder::make_list(const Frame& frame,
                                    const std::vector<std::uint32_t>& light_sets) {
  auto catalogue = std::make_shared<Catalogue>();
  std::size_t new_bytes = 0;
  const auto enter = [&](const Buffer& buffer) {
    const bool entered = catalogue->emplace(buffer.name, buffer.bytes).second;
    if (entered && !(catalogue_ && catalogue_->contains(buffer.name))) {
      new_bytes += buffer.name.size;
    }
    return buffer.name;
  };
  const auto fresh = [](const auto& resource) { return buffer_of(net::encode(resource)); };
  const auto enter_surface = [&](const Surface& surface) {
    NamedMaterial named{surface.material};
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
      if (const auto& texture = surface.textures[slot]) {
        named.textures[slot] = enter(textures_.get(texture, fresh));
      }
    }
    return enter(fresh(named));
  };

  DrawList list{.annotations = frame.annotations};
  Places<const Mesh*> mesh_places;
  Places<const Surface*> surface_places;
  for (std::size_t i = 0; i < frame.draws.size(); ++i) {
    const Draw& draw = frame.draws[i];
    const std::uint32_t mesh = mesh_places(
        draw.mesh.get(), [&] { list.meshes.push_back(enter(meshes_.get(draw.mesh, fresh))); });
    const std::uint32_t material = surface_places(
        draw.surface.get(), [&] { list.materials.push_back(enter_surface(*draw.surface)); });
    list.draws.emplace_back(mesh, material, light_sets[i], draw.priority,
                            static_cast<wire::Layer>(draw.layer));
    list.transforms.emplace_back(draw.world_from_mesh);
  }
  if (frame.environment) list.environment = enter(environments_.get(frame.environment, fresh));

  for (const auto& eye : frame.eyes) {
    if (eye) list.eyes.push_back(enter(textures_.get(eye, fresh)));
  }

  list_name_ = enter(fresh(list));
  catalogue_ = std::move(catalogue);
  listed_ = frame;
  listed_light_sets_ = light_sets;
  last_moves_.clear();
  meshes_.sweep();
  textures_.sweep();
  environments_.sweep();
  return new_bytes;
}

EncodedFrame FrameEncoder::encode(const Frame& frame, const Stamp& stamp) {
  const LightTable lights = tabulate_lights(frame);
  std::optional<Moves> moves = moves_of(frame, lights.set_of_draw);
  const std::size_t new_bytes = moves ? 0 : make_list(frame, lights.set_of_draw);
  if (!moves) moves.emplace();

  Builder builder(1024 + std::span(moves->transforms).size_bytes());
  const auto runs = write_vector<wire::Run>(builder, moves->runs);
  const auto transforms = write_vector<wire::Affine>(builder, moves->transforms);
  const auto all_lights = write_vector<wire::Light>(builder, lights.lights);
  const auto sets = write_vector<wire::Run>(builder, lights.sets);
  const auto places = write_vector<std::uint32_t>(builder, lights.places);
  const auto list = recast<wire::Name>(list_name_);
  const auto viewpoint = recast<wire::Viewpoint>(frame.viewpoint.value_or(Viewpoint{}));
  const auto volume = recast<wire::ViewVolume>(frame.view_volume.value_or(ViewVolume{}));
  std::string message = finish_message(
      builder, wire::CreateFrame(builder, stamp.epoch, stamp.number, stamp.key_frame, stamp.time,
                                 &list, runs, transforms, all_lights, sets, places,
                                 frame.viewpoint ? &viewpoint : nullptr,
                                 frame.view_volume ? &volume : nullptr, frame.photo_aspect));
  const std::size_t size = message.size();
  check_limit(size, limits::message_bytes, "bytes in a message");
  return {stamp, std::move(message), catalogue_, new_bytes + size};
}

}  // namespace epipole::net
