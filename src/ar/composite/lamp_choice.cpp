#include "ar/composite/lamp_choice.h"

#include "ar/capture/light_card.h"
#include "ar/composite/placed_source.h"
#include "base/fail.h"

namespace epipole::ar {
namespace {

Lamp lamp_of(const MeasuredLamp& measured, const vision::BoardPose& first) {
  const glm::dvec3 towards = measured.towards * board_from_world;
  return {std::remainder(glm::degrees(std::atan2(towards.x, towards.z)) - heading_of(first), 360),
          std::clamp(glm::degrees(std::asin(towards.y)), 1.0, 90.0), measured.softness,
          measured.share};
}

std::string options_for(const Lamp& lamp) {
  return fmt::format("--light-azimuth {:.0f} --light-elevation {:.0f} --light-softness {:.1f}",
                     lamp.azimuth, lamp.elevation, lamp.softness);
}

}  // namespace

Lamp choose_lamp(const CompositeJob& job, const Rigging& rigging, const vision::BoardPose& first) {
  if (job.tip.tip) {
    Lamp lamp = lamp_of(lamp_from(job.tip, first, rigging.lens), first);
    if (job.lamp) lamp.softness = job.lamp->softness;
    report(job.on_assumption, "the tip's shadow puts the lamp at {}", options_for(lamp));
    return lamp;
  }

  using enum CardReading::Outcome;
  const auto [outcome, measured_lamp] = read_light_card(rigging.samples, rigging.lens);
  if (outcome == measured || outcome == too_long) {
    Lamp lamp = lamp_of(measured_lamp, first);
    report(job.on_assumption, "the post's shadow puts the lamp at {}{}", options_for(lamp),
           outcome == too_long ? "; it may be lower, as the shadow runs off the card" : "");
    // The card tells whatever the user has left as it was.
    const Lamp given = job.lamp.value_or(Lamp{});
    for (const auto field : {&Lamp::azimuth, &Lamp::elevation, &Lamp::softness}) {
      if (given.*field != Lamp{}.*field) lamp.*field = given.*field;
    }
    if (given.share) lamp.share = given.share;
    return lamp;
  }
  if (job.lamp) return *job.lamp;
  if (outcome == no_shadow) {
    report(job.on_assumption, "the light comes from all round, as the post casts no clear shadow");
    return {.softness = 30, .share = glm::vec3(0.1F)};
  }
  report(job.on_assumption,
         "a room with a soft lamp above and to the left{}; film the light card of 'ar marker', or "
         "give --tip, --light-azimuth or --hdri",
         outcome == no_post ? ", as no post stands on the light card" : "");
  return {};
}

glm::dvec3 direction_of(const Lamp& lamp, const vision::BoardPose& first) {
  const double elevation = glm::radians(lamp.elevation);
  return board_from_world * turn_about_y(lamp.azimuth + heading_of(first)) *
         glm::dvec3(0, std::sin(elevation), std::cos(elevation));
}

}  // namespace epipole::ar
