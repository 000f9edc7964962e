#include "io/gltf/clips.h"

#include <algorithm>
#include <regex>

#include "base/text.h"
#include "epipole/limits.h"

namespace epipole::gltf {
namespace {

using Track = AnimationRig::Track;

bool all_finite(const std::vector<float>& numbers) {
  return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}

std::string pointer_of(const Json& channel) {
  return channel.value("/target/extensions/KHR_animation_pointer/pointer"_json_pointer, "");
}

// Returns a track with only its target filled in, or nothing if the target is not a node.
std::optional<Track> read_target(const Json& channel) {
  const auto path_named = [](const std::string& name) {
    return static_cast<Track::Path>(
        find_name("path", name, {"translation", "rotation", "scale", "weights"}));
  };
  const std::string pointer = pointer_of(channel);
  if (const Json& target = channel.at("target"); pointer.empty()) {
    if (!target.contains("node")) return std::nullopt;
    return Track{target.at("node"), path_named(target.at("path"))};
  }
  static const std::regex form(
      R"(/nodes/(\d{1,9})/(?:(translation|rotation|scale|weights)|weights/(\d{1,4})|)"
      R"(extensions/KHR_node_visibility/visible))");
  std::smatch parts;
  if (!std::regex_match(pointer, parts, form)) return std::nullopt;
  return Track{.node = std::stoi(parts[1]),
               .path = parts[2].matched   ? path_named(parts[2])
                       : parts[3].matched ? Track::Path::one_weight
                                          : Track::Path::visible,
               .target = parts[3].matched ? std::stoul(parts[3]) : 0};
}

Track read_keys(Track track, const Json& sampler, const tinygltf::Model& model,
                Accessors& accessors) {
  track.interpolation = static_cast<Track::Interpolation>(
      find_name("interpolation", sampler.value("interpolation", "linear"),
                {"linear", "step", "cubicspline"}));
  track.times = accessors.values(sampler.at("input")).numbers;
  track.values = accessors.values(sampler.at("output")).numbers;
  item(model.nodes, track.node, "node");
  if (track.times.empty() || !all_finite(track.times) || !std::ranges::is_sorted(track.times))
    fail("its times do not rise");
  if (!all_finite(track.values)) fail("its values are not finite");
  const std::size_t keys =
      track.times.size() * (track.interpolation == Track::Interpolation::cubic_spline ? 3 : 1);
  track.width = track.path == Track::Path::weights    ? track.values.size() / keys
                : track.path == Track::Path::rotation ? 4
                : track.path > Track::Path::weights   ? 1
                                                      : 3;
  if (track.width == 0 || track.values.size() != keys * track.width)
    fail("{} numbers do not fit {} times", track.values.size(), track.times.size());
  return track;
}

}  // namespace

std::vector<AnimationRig::Clip> read_clips(const Document& document, Accessors& accessors,
                                           const Warn& warn) {
  std::vector<AnimationRig::Clip> clips;
  std::size_t numbers = 0;
  std::string unplayed;
  for (const Json& animation : document.animations()) {
    AnimationRig::Clip& clip = clips.emplace_back();
    std::string fault;
    try {
      clip.name = animation.value("name", "");
      for (const Json& channel : animation.at("channels")) {
        std::optional<Track> track = read_target(channel);
        if (!track) {
          if (unplayed.empty()) unplayed = pointer_of(channel);
          continue;
        }
        track =
            read_keys(*track, animation.at("samplers").at(channel.at("sampler").get<std::size_t>()),
                      document.model(), accessors);
        check_limit(numbers += track->times.size() + track->values.size(), limits::vertices,
                    "numbers in animations");
        clip.seconds = std::max<double>(clip.seconds, track->times.back());
        clip.tracks.push_back(std::move(*track));
      }
    } catch (const Error& error) {
      fault = error.what();
    } catch (const Json::exception& error) {
      fault = describe(error);
    }
    if (fault.empty()) continue;
    report(warn, "animation {} is left out: {}", clips.size() - 1, fault);
    clip = {clip.name};
  }
  if (!unplayed.empty())
    report(warn, "only nodes are animated, so '{}' and any like it stand still", unplayed);
  if (std::ranges::all_of(clips,
                          [](const AnimationRig::Clip& clip) { return clip.tracks.empty(); }))
    clips.clear();
  return clips;
}

}  // namespace epipole::gltf
