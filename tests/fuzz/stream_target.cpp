#include "stream_target.h"

#include "base/geometry.h"
#include "epipole/shapes.h"
#include "net/server.h"
#include "net/session.h"
#include "scene/validate.h"

namespace epipole::test {
namespace {

constexpr std::size_t cache_bytes = 1'000'000;

std::vector<std::string> parts_of(std::string_view input) {
  std::vector<std::string> parts;
  for (std::size_t first = 0, end = 0; end != std::string_view::npos;
       first = end + fuzz_separator.size()) {
    end = input.find(fuzz_separator, first);
    parts.emplace_back(input.substr(first, end - first));
  }
  return parts;
}

// An Error from here ends the program.
// NOLINTNEXTLINE(bugprone-exception-escape)
void insist_on_sound(const Frame& frame) noexcept {
  for (const Draw& draw : frame.draws) {
    if (draw.mesh->normals.size() != draw.mesh->positions.size()) std::abort();
    if (!draw.mesh->positions.empty()) validate(*draw.mesh);
    validate(draw.surface->material);
    for (const auto& texture : draw.surface->textures) {
      if (texture) validate(*texture);
    }
    for (const Light& light : *draw.lights) validate(light);
    for (int k = 0; k < 4; ++k) {
      if (!is_finite(draw.world_from_mesh[k])) std::abort();
    }
  }
  if (frame.environment) validate(*frame.environment);
  if (frame.viewpoint) validate(*frame.viewpoint);
  if (frame.view_volume) validate(*frame.view_volume);
}

template <class Work>
void attempt(FuzzOutcome& outcome, Work work) try {
  if (const std::optional<Frame> frame = work()) {
    insist_on_sound(*frame);
    ++outcome.frames;
  }
} catch (const Error&) {
  ++outcome.refusals;
}

void feed_display(const std::vector<std::string>& parts, FuzzOutcome& outcome) {
  net::Session session({.with_key_frame = true, .cache_bytes = cache_bytes},
                       [](std::string_view) {});
  for (const std::string& part : parts) {
    session.ask();
    attempt(outcome, [&] {
      const auto whole = session.handle(part);
      return whole ? std::optional(whole->frame) : std::nullopt;
    });
  }
}

void feed_host(const std::vector<std::string>& parts, FuzzOutcome& outcome) {
  static const net::EncodedFrame frame = [] {
    Scene scene;
    const auto cube = scene.cache(shapes::cube());
    scene.clear();
    scene.draw(cube);
    return net::FrameEncoder().encode(scene.finish(), {1, 1, 1});
  }();
  net::Notices notices;
  net::Server server(
      [&](const std::string& /*peer*/, std::string_view bytes) {
        const net::Message answer(std::string(bytes), limits::message_bytes);
        ++(answer.as<wire::Refusal>() == nullptr ? outcome.answers : outcome.refusals);
        return true;
      },
      notices);
  server.publish(frame);
  for (const std::string& part : parts) server.handle("display", part);
}

// No mutation keeps a digest right, so here the last part is the frame, the first is made its draw
// list, and the others are named as they are.
std::optional<Frame> feed_decoder(std::vector<std::string> parts) {
  const std::string resource = parts.front();
  net::decode_resource(resource);
  const net::Name list = net::name_of(resource);
  const net::Message message(parts.back(), limits::message_bytes);
  const auto* frame = message.as<wire::Frame>();
  if (frame == nullptr) return std::nullopt;
  const auto before = net::recast<net::Name>(*frame->draw_list());
  const std::size_t at = parts.back().find({reinterpret_cast<const char*>(&before), sizeof before});
  std::memcpy(&parts.back()[at], &list, sizeof list);
  const net::Message renamed(parts.back(), limits::message_bytes);
  if (frame = renamed.as<wire::Frame>(); frame == nullptr) return std::nullopt;

  net::FrameDecoder decoder(cache_bytes);
  for (auto names = decoder.lacks(*frame); !names.empty(); names = decoder.lacks(*frame)) {
    const auto found = std::ranges::find(parts, names[0], net::name_of);
    if (found == parts.end()) return std::nullopt;
    decoder.add(names[0], *found);
  }
  return decoder.assemble(*frame);
}

}  // namespace

FuzzOutcome feed_stream(std::string_view input) {
  const std::vector<std::string> parts = parts_of(input);
  FuzzOutcome outcome;
  feed_display(parts, outcome);
  feed_host(parts, outcome);
  attempt(outcome, [&] { return feed_decoder(parts); });
  return outcome;
}

}  // namespace epipole::test
