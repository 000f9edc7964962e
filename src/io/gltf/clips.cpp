#include "io/gltf/clips.h"

#include <algorithm>

#include "base/text.h"
#include "epipole/limits.h"

namespace epipole::gltf {
namespace {

using Track = Puppet::Track;

bool all_finite(const std::vector<float>& numbers) {
  return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}

// Nothing for a channel that moves no node.
std::optional<Track> read_track(const Json& channel, const Json& samplers,
                                const tinygltf::Model& model, Accessors& accessors) {
  const Json& target = channel.at("target");
  if (!target.contains("node")) return std::nullopt;
  const Json& sampler = samplers.at(channel.at("sampler").get<std::size_t>());
  Track track{target.at("node"),
              static_cast<Track::Path>(find_name("path", target.at("path").get<std::string>(),
                                                 {"translation", "rotation", "scale", "weights"})),
              static_cast<Track::Interpolation>(find_name("interpolation",
                                                          sampler.value("interpolation", "linear"),
                                                          {"linear", "step", "cubicspline"})),
              accessors.values(sampler.at("input")).numbers,
              accessors.values(sampler.at("output")).numbers};
  item(model.nodes, track.node, "node");
  if (track.times.empty() || !all_finite(track.times) || !std::ranges::is_sorted(track.times))
    fail("its times do not rise");
  if (!all_finite(track.values)) fail("its values are not finite");
  const std::size_t keys =
      track.times.size() * (track.interpolation == Track::Interpolation::cubic_spline ? 3 : 1);
  track.width = track.path == Track::Path::weights    ? track.values.size() / keys
                : track.path == Track::Path::rotation ? 4
                                                      : 3;
  if (track.width == 0 || track.values.size() != keys * track.width)
    fail("{} numbers do not fit {} times", track.values.size(), track.times.size());
  return track;
}

}  // namespace

std::vector<Puppet::Clip> read_clips(const Document& document, Accessors& accessors,
                                     const Warn& warn) {
  std::vector<Puppet::Clip> clips;
  std::size_t numbers = 0;
  for (const Json& animation : document.animations()) {
    Puppet::Clip& clip = clips.emplace_back();
    std::string fault;
    try {
      clip.name = animation.value("name", "");
      for (const Json& channel : animation.at("channels")) {
        std::optional<Track> track =
            read_track(channel, animation.at("samplers"), document.model(), accessors);
        if (!track) continue;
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
  if (std::ranges::all_of(clips, [](const Puppet::Clip& clip) { return clip.tracks.empty(); }))
    clips.clear();
  return clips;
}

}  // namespace epipole::gltf
