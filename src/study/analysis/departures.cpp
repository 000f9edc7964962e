#include "study/analysis/departures.h"

namespace epipole::study {

std::vector<std::string> departures_of(Kind kind) {
  const std::string orders = "Orders follow a Williams design, where the paper shuffled them.";
  const std::string plans =
      "Random and automatic cues are chosen once for all participants, where the thesis chose them "
      "as each trial ran.";
  const std::string methods =
      "The scene is turned by mouse or keys through at most 15 degrees, and no face is tracked.";
  const std::string footage =
      "The footage is recorded, and still if it is photos, where the paper showed a live webcam at "
      "960x540.";
  switch (kind) {
    case Kind::depth:
      return {"The thesis reports neither practice trials nor four depths for each condition.",
              plans, methods, "Its t-tests were not corrected, and correspond to the column p."};
    case Kind::rating:
      return {"The same participants rate depth and shape; the thesis had 21 and 11 for them.",
              "There are practice trials, which the thesis does not report.",
              "The reference can be called back at any time; the thesis showed it first.",
              "The scenes are Epipole's own.",
              plans,
              methods};
    case Kind::real_or_virtual:
      return {
          "One factor changes at a time, in one light and with one real control. The paper crossed "
          "factors, in a spot light and in ambient light, with a control in each of its four "
          "tables.",
          footage, orders};
    case Kind::side_by_side:
      return {
          "Each object has its own picture, where the paper had both in one scene.",
          "There are a few fixed viewpoints, where the paper's camera swung through 90 degrees.",
          footage, orders};
    default:
      return {};
  }
}

}  // namespace epipole::study
