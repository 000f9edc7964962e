#include "epipole/pipeline.h"

#include <tbb/task_arena.h>

#include "base/fail.h"
#include "display/packer.h"
#include "epipole/limits.h"
#include "pipeline/framing.h"
#include "pipeline/lighting.h"

namespace epipole {
namespace {

const RenderOptions& validated(const RenderOptions& options) {
  check_option(options.anti_aliasing, 1, limits::anti_aliasing, "anti-aliasing");
  check_option(options.exposure, 0, 1e6, "the exposure");
  check_option(options.threads, 0, 4096, "the number of threads");
  for (int k = 0; k < 4; ++k) check_option(options.background[k], 0, 1, "the background colour");
  validate(options.camera);
  return options;
}

}  // namespace

struct Pipeline::State {
  Display display;
  RenderOptions options;
  Warn warn;
  tbb::task_arena arena{options.threads > 0
                            ? std::min(options.threads, tbb::this_task_arena::max_concurrency())
                            : tbb::task_arena::automatic};
  std::unique_ptr<Renderer> renderer = make_slice_renderer();
  std::optional<Packer> packer{};
  LightingDesk lighting{};
  std::optional<Shot> shot{};
  Framing framing{};

  const std::vector<Image>& render(const Frame& frame, double turn) {
    const DisplayModel& model = display.model();
    if (!packer) packer.emplace(model);
    if (!shot) shot.emplace(frame, model, options.camera, *renderer, warn);
    const Window window = shot->window(frame, turn);
    framing = shot->describe(window);

    Style style{.samples = options.anti_aliasing,
                .background = options.background.a > 0 ? glm::vec4(glm::vec3(options.background), 1)
                                                       : glm::vec4(0),
                .exposure = options.exposure,
                .tone_mapping = options.tone_mapping};
    lighting.apply(options.lighting, frame, shot->bounds(), window, turn, style);
    packer->begin(window, shot->range());
    renderer->draw(frame, model.rig(window, shot->depth()), style, *packer);
    const std::vector<Image>& pictures = packer->finish();
    // Scene bounds mean nothing until there is something to frame.
    if (frame.draws.empty()) shot.reset();
    return pictures;
  }
};

Pipeline::Pipeline(const Display& display, const RenderOptions& options, Warn warn)
    : state_(new State{display, validated(options), std::move(warn)}) {}
Pipeline::~Pipeline() = default;
Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;

const std::vector<Image>& Pipeline::render(const Frame& frame, double turn) {
  check_option(turn, -1e9, 1e9, "the turn");
  return *state_->arena.execute([&] { return &state_->render(frame, turn); });
}

void Pipeline::reframe() { state_->shot.reset(); }

Framing Pipeline::framing() const { return state_->framing; }

}  // namespace epipole
