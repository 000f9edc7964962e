#include <fmt/ranges.h>

#include "base/fail.h"
#include "base/text.h"
#include "cues/request.h"
#include "study/design/seeded_random.h"
#include "study/run/procedure.h"
#include "study/run/scene_stimulus.h"
#include "study/run/scenes.h"

namespace epipole::study {
namespace {

// In a study the ground is the chequered disc, as it is in the experiments that studies repeat.
std::string with_chequer(const std::string& methods) {
  const cues::Request request = cues::parse_request(methods);
  const std::optional<cues::Setting>& ground = request.added[cues::Method::ground];
  return ground && !request.added[cues::Method::chequer]
             ? fmt::format("{},chequer={}", methods, ground->strength)
             : methods;
}

/// Runs the trials that ask for a depth, a rating or a forced choice in a drawn scene.
class SceneProcedure : public Procedure {
 public:
  explicit SceneProcedure(const Setting& setting) : setting_(setting), protocol_(setting.protocol) {
    for (const Block& block : protocol_.blocks) {
      // The ball is as far from every bar as it can be.
      scenes_.push_back(protocol_.kind == Kind::rating
                            ? rated_scene(block, protocol_.seed, setting.warn)
                            : scene_of({.depth = protocol_.range / 2}));
    }
    const glm::ivec2 size = display().picture_size();
    const std::string now = fmt::format("{}x{}", size.x, size.y);
    if (const std::string first =
            setting.frozen.decision("picture size", [&] { return std::string(now); });
        first != now)
      report(setting.warn, "the study began with pictures of {} pixels, and these have {}", first,
             now);
    for (std::size_t block = 0; block < scenes_.size(); ++block) {
      depths_.push_back(stereo_depth(block));
      if (protocol_.kind == Kind::rating) plan(block, {"the reference", protocol_.reference}, 0);
      for (const Condition& condition : protocol_.conditions) {
        for (int i = 0; i < protocol_.repetitions; ++i) plan(block, condition, i);
      }
    }
  }

  void introduce(std::size_t block) override {
    if (protocol_.kind != Kind::rating) return;
    reference_ =
        stimulus(block, plan(block, {"the reference", protocol_.reference}, 0), scenes_[block]);
    Form form{.label = "Reference",
              .question = protocol_.blocks[block].question,
              .hint = fmt::format("This reference has the grade {}. Enter continues.",
                                  protocol_.range / 2)};
    setting_.trial_window.show(form, reference_.get(), infinity,
                               [&] { setting_.tell("reference"); });
  }

  Response ask(const Trial& trial, const std::string& label) override {
    Form black{.asks = false};
    setting_.trial_window.show(black, nullptr, 0);
    const double start = viewer::seconds_now();
    const auto shown = stimulus(
        trial.block, plan(trial.block, protocol_.conditions[trial.condition], trial.repetition),
        scene_of(trial));
    setting_.trial_window.show(black, nullptr, start + protocol_.blank - viewer::seconds_now());

    if (protocol_.kind == Kind::threshold) return force_choice(*shown, label);
    Form form{.label = label,
              .question = protocol_.blocks[trial.block].question,
              .hint = "Click the slider or use the arrow keys, then press Enter.",
              .range = protocol_.range,
              .step = std::pow(10, std::floor(std::log10(protocol_.range / 100)))};
    if (shown->can_turn()) form.hint += " Drag, or press A and D, to turn the scene.";
    if (protocol_.kind == Kind::rating) {
      form.hint += " R swaps with the reference.";
      shown->compare_with(*reference_, form.label);
    }
    Response response{.methods = shown->methods()};
    response.seconds = setting_.trial_window.present(form, *shown, infinity, response,
                                                     [&] { setting_.tell(label); });
    response.answer = fmt::format("{:.6g}", *form.value);
    response.dropped_frames = shown->dropped_frames();
    return response;
  }

 private:
  [[nodiscard]] Frame scene_of(const Trial& trial) const {
    if (protocol_.kind == Kind::rating) return scenes_[trial.block];
    if (protocol_.kind == Kind::depth)
      return depth_scene(trial.depth / protocol_.range, trial.seed, view_angle());
    return pair_scene((trial.is_real_on_left ? 1 : -1) * trial.level / protocol_.range, trial.seed,
                      view_angle());
  }

  Response force_choice(SceneStimulus& shown, const std::string& label) {
    Form form{.label = label,
              .question = protocol_.blocks[0].question,
              .hint = "Click, or use the Left and Right keys, then press Enter.",
              .option_names = {"left", "right"}};
    Response response{.methods = shown.methods()};
    TrialWindow& window = setting_.trial_window;
    const auto tell = [&] { setting_.tell(label); };
    if (protocol_.seconds > 0) {
      Form bare{.asks = false};
      window.present(bare, shown, protocol_.seconds, response);
      response.seconds = window.show(form, nullptr, infinity, tell);
    } else {
      response.seconds = window.present(form, shown, infinity, response, tell);
    }
    response.answer = form.option_names[static_cast<std::size_t>(*form.value)];
    response.dropped_frames = shown.dropped_frames();
    return response;
  }

  [[nodiscard]] const Display& display() const { return setting_.trial_window.display(); }

  [[nodiscard]] double view_angle() const {
    const double half = display().model().picture_height / 2;
    return std::clamp(glm::degrees(2 * std::atan(half / protocol_.viewing_distance)), 1.0, 120.0);
  }

  [[nodiscard]] RenderOptions options_for(std::size_t block, const std::string& methods) const {
    RenderOptions options{.cues = {.methods = methods,
                                   .tasks = {{protocol_.blocks[block].task, 1}},
                                   .interactive = true},
                          .renderer = protocol_.renderer};
    options.accelerations.levels_of_detail = false;
    if (block < depths_.size()) options.camera.depth = depths_[block];
    if (protocol_.kind != Kind::rating) return options;
    options.camera.view_angle = view_angle();
    options.camera.zoom = 0.72;  // The controls cover the bottom.
    return options;
  }

  // Two eyes see true depth. More views get what suits the display with every prop in place.
  double stereo_depth(std::size_t block) {
    if (display().view_count() <= 2) return 1;
    const std::string depth = setting_.frozen.decision(key_of(block, "depth"), [&] {
      FramePipeline pipeline(display(), options_for(block, "none,ground,chequer,room"), {},
                             setting_.trial_window.context());
      return fmt::format("{}", pipeline.render(scenes_[block]).framing.depth);
    });
    return parse_number(depth).value_or(1);
  }

  [[nodiscard]] std::string key_of(std::size_t block, const std::string& rest) const {
    return protocol_.blocks[block].name.empty() ? rest : protocol_.blocks[block].name + ": " + rest;
  }

  // A random choice is drawn anew for each repetition, but is the same for all participants.
  std::string plan(std::size_t block, const Condition& condition, int repetition) {
    const cues::Strategy strategy = cues::parse_request(condition.cues).strategy;
    const bool is_random =
        strategy == cues::Strategy::random || strategy == cues::Strategy::random_within_budget;
    const std::string key =
        key_of(block, fmt::format("\"{}\" ({}){}", condition.name, condition.cues,
                                  is_random ? fmt::format(" {}", repetition + 1) : ""));
    const std::string methods = setting_.frozen.decision(key, [&] {
      Form form{.text = "Preparing the study...", .asks = false};
      setting_.trial_window.show(form, nullptr, 0);
      // Face tracking is left out, because no camera is open.
      RenderOptions options = options_for(block, condition.cues + ",-face-tracking");
      if (strategy == cues::Strategy::automatic || strategy == cues::Strategy::random_within_budget)
        options.cues.fps = protocol_.fps;
      options.cues.seed =
          SeededRandom{protocol_.seed, static_cast<std::uint32_t>(block),
                       static_cast<std::uint32_t>(repetition), static_cast<std::uint32_t>(strategy)}
              .bits();
      FramePipeline pipeline(
          display(), options,
          [&](const std::string& text) { report(setting_.warn, "{}: {}", key, text); },
          setting_.trial_window.context());
      const Advice& advice =
          within(key, [&]() -> const Advice& { return pipeline.advise(scenes_[block]); });
      report(setting_.tell, "frozen {}: {}", key, fmt::join(advice.taken_methods(), ", "));
      return advice.as_list();
    });
    return has(cues::parse_request(condition.cues).removed, cues::Method::chequer)
               ? methods
               : with_chequer(methods);
  }

  std::unique_ptr<SceneStimulus> stimulus(std::size_t block, const std::string& methods,
                                          Frame frame) {
    return std::make_unique<SceneStimulus>(display(), options_for(block, methods), protocol_.fps,
                                           setting_.trial_window.context(), scenes_[block],
                                           std::move(frame));
  }

  Setting setting_;
  const Protocol& protocol_;
  /// These have one entry for each block.
  std::vector<Frame> scenes_;
  std::vector<double> depths_;
  std::unique_ptr<SceneStimulus> reference_;
};

}  // namespace

std::unique_ptr<Procedure> make_scene_procedure(const Procedure::Setting& setting) {
  return std::make_unique<SceneProcedure>(setting);
}

}  // namespace epipole::study
