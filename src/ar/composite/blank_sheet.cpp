#include "ar/composite/blank_sheet.h"

#include "ar/capture/sampling.h"
#include "io/image/mats.h"
#include "vision/markers/pose_tracker.h"

namespace epipole::ar {
namespace {

constexpr int fine_side = 512;
constexpr int coarse_side = 64;

}  // namespace

BlankSheet::BlankSheet(const vision::Board& board)
    : cover_({fine_side, fine_side}), paper_({coarse_side, coarse_side}) {
  const double part = std::max(board.marker_side, board.square_side);
  extent_ = board.size() + 0.6 * part;
  // Distances to the print are measured in sides of a square or a marker.
  cv::Mat1b bare(fine_side, fine_side, 1);
  for (const vision::Quad& quad : board.printed_parts()) {
    std::vector<cv::Point> corners;
    for (const glm::dvec2& corner : quad)
      corners.emplace_back(point_of(texel_of(corner, cover_.size())));
    cv::fillConvexPoly(bare, corners, 0);
  }
  cv::Mat1f distances;
  cv::distanceTransform(bare, distances, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  distances *= std::sqrt(extent_.x * extent_.y) / fine_side / part;
  // Blur, sharpening and compression spread the print by some pixels.
  std::ranges::transform(distances, cover_.pixels().begin(),
                         [](float away) { return 1 - glm::smoothstep(0.15F, 0.27F, away); });
  cv::resize(distances, is_bare_, {coarse_side, coarse_side}, 0, 0, cv::INTER_AREA);
  for (float& value : is_bare_) value = value > 0.11F && value < 0.35F ? 1 : 0;
}

void BlankSheet::update(const Image& frame, const vision::BoardPose& pose,
                        const vision::Lens& lens) {
  std::vector<glm::dvec2> places;
  std::vector<int> texels;
  for (int i = 0; i < coarse_side * coarse_side; ++i) {
    const glm::dvec2 place =
        ((glm::vec2(glm::ivec2(i % coarse_side, i / coarse_side)) + 0.5F) / float{coarse_side} -
         0.5F) *
        extent_;
    if (is_bare_(i) == 0 || pose.seen({place, 0}).z <= 0) continue;
    places.push_back(place);
    texels.push_back(i);
  }
  cv::Mat4f known(coarse_side, coarse_side, cv::Vec4f());
  std::vector<float> levels;
  const std::vector<glm::dvec2> pixels = vision::pixels_of(places, pose, lens);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (pixels[i] != glm::clamp(pixels[i], glm::dvec2(0), glm::dvec2(frame.size() - 1))) continue;
    const glm::vec3 colour = linear_at(frame, pixels[i]);
    known(texels[i]) = {colour.r, colour.g, colour.b, 1};
    levels.push_back(colour.g);
  }
  if (levels.empty()) return;
  // Anything far darker than the paper is a finger, or the table.
  constexpr float min_share_of_paper = 0.55F;
  const float least = min_share_of_paper * quantile(levels, 0.7);
  for (cv::Vec4f& texel : known) texel *= texel[1] < least ? 0 : 1;
  cv::Mat4f near;
  cv::Mat4f far;
  cv::GaussianBlur(known, near, {}, 1.8);
  cv::GaussianBlur(known, far, {}, 8);
  const cv::Vec4f mean = cv::mean(known);
  for (int i = 0; i < coarse_side * coarse_side; ++i) {
    const cv::Vec4f sum = near(i) + far(i) * 0.02F + mean * 1e-5F;
    paper_.pixels()[i] = glm::vec3(sum[0], sum[1], sum[2]) / sum[3];
  }
}

glm::vec4 BlankSheet::at(glm::vec2 place) const {
  if (!(std::abs(place.x) < extent_.x / 2 && std::abs(place.y) < extent_.y / 2))
    return glm::vec4(0);
  return {sample(paper_, texel_of(place, paper_.size())),
          sample(cover_, texel_of(place, cover_.size()))};
}

}  // namespace epipole::ar
