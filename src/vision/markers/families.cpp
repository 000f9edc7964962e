#include "vision/markers/families.h"

#include "base/text.h"

namespace epipole::vision {
namespace {

// The names are in the order of OpenCV's enumeration.
const std::vector<std::string>& names() {
  static const std::vector<std::string> list{
      "4x4_50",   "4x4_100",  "4x4_250",  "4x4_1000", "5x5_50",   "5x5_100", "5x5_250",
      "5x5_1000", "6x6_50",   "6x6_100",  "6x6_250",  "6x6_1000", "7x7_50",  "7x7_100",
      "7x7_250",  "7x7_1000", "original", "16h5",     "25h9",     "36h10",   "36h11"};
  return list;
}

}  // namespace

std::string family_named(std::string_view name) {
  std::string plain = lower_case(name);
  for (const std::string_view prefix : {"dict_", "aruco_", "apriltag_", "tag"}) {
    if (plain.starts_with(prefix)) plain.erase(0, prefix.size());
  }
  return names()[find_name("marker family", plain, names())];
}

MarkerDictionary dictionary_of(const std::string& family) {
  return MarkerDictionary(static_cast<int>(find_name("marker family", family, names())));
}

const std::vector<std::string>& widest_families() {
  static const std::vector<std::string> list{
      "7x7_1000", "36h11", "6x6_1000", "36h10", "original", "25h9", "5x5_1000", "4x4_1000", "16h5"};
  return list;
}

}  // namespace epipole::vision
