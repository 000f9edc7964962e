#include <fmt/format.h>

#include "base/fail.h"
#include "jobs/inputs/file_scene.h"
#include "study/run/filming.h"
#include "study/run/footage_stimulus.h"
#include "study/run/procedure.h"

namespace epipole::study {
namespace {

// Holds the files of a condition, ready to be shown.
struct Clips {
  std::vector<std::string> real;
  std::vector<std::string> made;
};

std::string format_of(const std::string& file) {
  ar::Footage footage(file);
  Image frame;
  if (!footage.read(frame)) fail("{} has no frame", file);
  const std::string size = fmt::format("{}x{}", frame.width(), frame.height());
  return footage.photo() != nullptr
             ? "a photo of " + size
             : fmt::format("a clip of {} at {:.3g} frames a second", size, footage.facts().rate);
}

/// Runs the trials that ask whether footage is real or virtual.
class FootageProcedure : public Procedure {
 public:
  explicit FootageProcedure(const Setting& setting)
      : setting_(setting), protocol_(setting.protocol) {
    for (const Condition& condition : protocol_.conditions) check(condition);
    // Examples are of other objects, and need not match.
    for (const Condition& example : protocol_.examples) {
      formats_.clear();
      check(example);
    }
    if (protocol_.is_live) return;
    for (const Condition& condition : protocol_.conditions)
      conditions_.push_back(
          prepare(condition, fmt::format("condition-{}", conditions_.size() + 1)));
    for (const Condition& example : protocol_.examples)
      examples_.push_back(prepare(example, fmt::format("example-{}", examples_.size() + 1)));
  }

  void introduce(std::size_t /*block*/) override {
    for (std::size_t i = 0; i < protocol_.examples.size(); ++i) {
      const std::string label = fmt::format("example {} of {}", i + 1, protocol_.examples.size());
      const Clips clips = protocol_.is_live ? film(protocol_.examples[i]) : examples_[i];
      Form form{.label = label, .hint = "Enter continues."};
      std::optional<FootageStimulus> pair;
      if (protocol_.kind == Kind::side_by_side) {
        form.question = fmt::format("The {} one is real.", i % 2 == 0 ? "left" : "right");
        pair.emplace(paired(clips, i % 2 == 0), protocol_.seconds);
      } else {
        const char* const truth = clips.real.empty() ? "virtual" : "real";
        Response unused;
        show_viewpoints(clips, fmt::format("{}: {}", label, truth), unused);
        form.text = fmt::format("That object was {}.", truth);
      }
      setting_.trial_window.show(form, pair ? &*pair : nullptr, infinity,
                                 [&] { setting_.tell(label); });
    }
  }

  Response ask(const Trial& trial, const std::string& label) override {
    const Condition& condition = protocol_.conditions[trial.condition];
    const Clips clips = protocol_.is_live ? film(condition) : conditions_[trial.condition];
    Form form{.label = label,
              .question = protocol_.blocks[0].question,
              .hint = "Click, or use the Left and Right keys, then press Enter."};
    Response response{.methods =
                          condition.composite ? describe_switches(*condition.composite) : ""};
    std::optional<FootageStimulus> pair;
    if (protocol_.kind == Kind::side_by_side) {
      form.option_names = {"left", "right"};
      if (clips.real.size() > 1) form.hint += " Space changes the viewpoint.";
      pause([&] { pair.emplace(paired(clips, trial.is_real_on_left), protocol_.seconds); });
    } else {
      form.option_names = {"real", "virtual"};
      show_viewpoints(clips, "", response);
    }
    const auto tell = [&] { setting_.tell(label); };
    response.seconds = pair ? setting_.trial_window.present(form, *pair, infinity, response, tell)
                            : setting_.trial_window.show(form, nullptr, infinity, tell);
    if (pair) response.dropped_frames = pair->dropped_frames();
    response.answer = form.option_names[static_cast<std::size_t>(*form.value)];
    return response;
  }

 private:
  // Nothing but the object may tell real from virtual.
  void check(const Condition& condition) {
    if (protocol_.kind == Kind::side_by_side) formats_.clear();
    for (const std::vector<std::string>* files : {&condition.real, &condition.virtual_views}) {
      for (std::size_t i = 0; i < files->size(); ++i) {
        const std::string& file = (*files)[i];
        if (!known_.contains(file)) known_[file] = format_of(file);
        const std::string& first = formats_.try_emplace(i, file).first->second;
        if (known_[first] != known_[file])
          fail("{} is {} and {} is {}, which would give them away", first, known_[first], file,
               known_[file]);
      }
    }
    if (condition.composite && protocol_.is_live) load_frame(condition.composite->scene, {});
  }

  Clips prepare(const Condition& condition, const std::string& name) {
    Clips clips{condition.real, condition.virtual_views};
    if (!condition.composite) return clips;
    const auto stem = [&](std::size_t i) {
      return setting_.frozen.file(fmt::format("{}-view-{}", name, i + 1));
    };
    setting_.frozen.decision(name, [&] {
      Form form{.text = "Preparing the study...", .asks = false};
      report(setting_.tell, "compositing {} {}", name, condition.name);
      ViewpointCompositor compositor(*condition.composite, protocol_.seconds, setting_.warn);
      for (std::size_t i = 0; i < clips.made.size(); ++i) {
        setting_.trial_window.show(form, nullptr, 0);
        within(condition.name.empty() ? name : condition.name,
               [&] { compositor.add(clips.made[i], stem(i)); });
      }
      return describe_switches(*condition.composite);
    });
    for (std::size_t i = 0; i < clips.made.size(); ++i)
      format_of(clips.made[i] = ViewpointCompositor::file_for(clips.made[i], stem(i)));
    return clips;
  }

  // Everything is recorded and composited first, so that no delay tells the two kinds apart.
  Clips film(const Condition& condition) {
    const auto wait_for = [&](const std::string& text, const std::string& told) {
      Form form{.text = text, .hint = "Enter continues."};
      setting_.trial_window.show(form, nullptr, infinity, [&] { setting_.tell(told); });
    };
    Clips clips{condition.real, condition.virtual_views};
    for (std::vector<std::string>* files : {&clips.real, &clips.made}) {
      const std::string what = files == &clips.real ? "real" : "empty";
      for (std::size_t i = 0; i < files->size(); ++i) {
        wait_for("Please look away while the scene is set up.",
                 fmt::format("set up the {} scene of '{}' from viewpoint {}, and press Enter", what,
                             condition.name, i + 1));
        (*files)[i] = record_footage((*files)[i], protocol_.seconds,
                                     setting_.frozen.file(fmt::format("live-{}-{}", what, i + 1)));
      }
    }
    if (condition.composite) {
      ViewpointCompositor compositor(*condition.composite, protocol_.seconds, setting_.warn);
      for (std::size_t i = 0; i < clips.made.size(); ++i)
        clips.made[i] = compositor.add(clips.made[i],
                                       setting_.frozen.file(fmt::format("live-virtual-{}", i + 1)));
    }
    wait_for("The scene is ready.", "ready; the participant may press Enter");
    return clips;
  }

  static std::vector<std::vector<std::string>> paired(const Clips& clips, bool is_real_on_left) {
    std::vector<std::vector<std::string>> viewpoints;
    viewpoints.reserve(clips.real.size());
    for (std::size_t i = 0; i < clips.real.size(); ++i) {
      viewpoints.push_back(is_real_on_left ? std::vector{clips.real[i], clips.made[i]}
                                           : std::vector{clips.made[i], clips.real[i]});
    }
    return viewpoints;
  }

  // Shows black for the protocol's blank time, and does `work` meanwhile.
  void pause(const std::function<void()>& work) {
    Form black{.asks = false};
    setting_.trial_window.show(black, nullptr, 0);
    const double start = viewer::seconds_now();
    work();
    setting_.trial_window.show(black, nullptr, start + protocol_.blank - viewer::seconds_now());
  }

  // Shows each viewpoint in turn, and adds their times and dropped frames to `response`.
  void show_viewpoints(const Clips& clips, const std::string& label, Response& response) {
    for (const std::string& file : clips.real.empty() ? clips.made : clips.real) {
      std::optional<FootageStimulus> view;
      pause([&] { view.emplace(std::vector{1, std::vector{file}}, protocol_.seconds); });
      Form form{.label = label, .asks = false};
      setting_.trial_window.present(form, *view, protocol_.seconds, response);
      response.dropped_frames += view->dropped_frames();
    }
  }

  Setting setting_;
  const Protocol& protocol_;
  std::vector<Clips> conditions_;
  std::vector<Clips> examples_;
  /// These hold each file's format, and the first file of each viewpoint.
  std::map<std::string, std::string> known_;
  std::map<std::size_t, std::string> formats_;
};

}  // namespace

std::unique_ptr<Procedure> make_footage_procedure(const Procedure::Setting& setting) {
  return std::make_unique<FootageProcedure>(setting);
}

}  // namespace epipole::study
