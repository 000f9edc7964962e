#include <algorithm>
#include <glm/geometric.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>
#include <opencv2/video/tracking.hpp>

#include "base/fail.h"
#include "io/image/mats.h"
#include "platform/data_files.h"
#include "platform/file.h"
#include "vision/faces/face_tracker.h"

namespace epipole::vision {
namespace {

// All work is done at this width, where a face two metres away is still 24 pixels.
constexpr int working_width = 320;
// These three are counted in frames.
constexpr int search_period = 5;
constexpr int check_period = 5;
constexpr int max_unconfirmed = 75;
// For this many frames a lost face is looked for only where it was, so that nobody else takes over.
constexpr int loyalty = 30;

cv::Rect square_around(const Face& face, double scale, const cv::Mat& picture) {
  const double side = face.width * scale;
  return cv::Rect(cv::Rect2d(face.centre.x - side / 2, face.centre.y - side / 2, side, side)) &
         cv::Rect({0, 0}, picture.size());
}

/// Finds a face with a Haar cascade, and follows it by optical flow between detections.
class CascadeTracker final : public FaceTracker {
 public:
  CascadeTracker() {
    const char* const place = "opencv4/haarcascades/haarcascade_frontalface_alt2.xml";
    if (const auto file = find_data_file({place}); !file || !cascade_.load(*file))
      fail("share/{} cannot be found or read; install opencv-data", place);
  }

  std::optional<Face> track(const Image& frame) override {
    const double scale = std::max(1.0 * frame.width() / working_width, 1.0);
    take(frame, scale);
    ++frames_;
    ++unconfirmed_;
    if (is_held_) is_held_ = unconfirmed_ <= max_unconfirmed && flow();
    if (is_held_) {
      if (unconfirmed_ >= check_period && (unconfirmed_ - check_period) % 2 == 0) correct();
      // Corrections are spread over frames, or each would be a jolt.
      constexpr double share = 0.12;
      face_ = {face_->centre + owed_.centre * share, face_->width + owed_.width * share};
      owed_ = {owed_.centre * (1 - share), owed_.width * (1 - share)};
      lost_for_ = 0;
    } else {
      search();
    }
    return is_held_ ? std::optional(Face{face_->centre * scale, face_->width * scale})
                    : std::nullopt;
  }

 private:
  void take(const Image& frame, double scale) {
    std::swap(grey_, last_grey_);
    const cv::Size size(cvRound(frame.width() / scale),
                        std::max(cvRound(frame.height() / scale), 1));
    cv::resize(grey_of(frame), grey_, size, 0, 0, cv::INTER_AREA);
    if (grey_.size() != last_grey_.size()) is_held_ = false;
  }

  // Looks for faces of about this one's size and place, and returns the nearest.
  std::optional<Face> detect_near(const Face& face, int min_votes) {
    const cv::Rect area = square_around(face, 1.9, grey_);
    if (area.width < 20 || area.height < 20) return std::nullopt;
    // The cascade's own window is 20 pixels, so more than twice that adds only time.
    const double shrink = std::min(40 / face.width, 1.0);
    cv::Mat part;
    cv::resize(grey_(area), part, {}, shrink, shrink, cv::INTER_AREA);
    const auto side = [&](double factor) {
      return cv::Size2d(1, 1) * (face.width * shrink * factor);
    };
    std::vector<cv::Rect> boxes;
    cascade_.detectMultiScale(part, boxes, 1.1, min_votes, 0, side(0.7), side(1.45));
    std::vector<Face> faces = faces_of(boxes);
    if (faces.empty()) return std::nullopt;
    for (Face& one : faces)
      one = {one.centre / shrink + glm::dvec2(area.x, area.y), one.width / shrink};
    return std::ranges::min(
        faces, {}, [&](const Face& one) { return glm::distance(one.centre, face.centre); });
  }

  static std::vector<Face> faces_of(const std::vector<cv::Rect>& boxes) {
    std::vector<Face> faces(boxes.size());
    std::ranges::transform(boxes, faces.begin(), [](const cv::Rect& box) {
      return Face{{box.x + box.width / 2.0, box.y + box.height / 2.0}, 1.0 * box.width};
    });
    return faces;
  }

  void search() {
    std::optional<Face> found;
    if (face_ && ++lost_for_ <= loyalty) {
      found = detect_near(*face_, 3);
    } else if (frames_ % search_period == 1) {
      std::vector<cv::Rect> boxes;
      cascade_.detectMultiScale(grey_, boxes, 1.2, 3, 0, {24, 24});
      std::vector<Face> faces = faces_of(boxes);
      std::ranges::sort(faces, std::greater{}, &Face::width);
      // A second, finer look weeds out what only resembles a face.
      for (std::size_t i = 0; i < faces.size() && !found; ++i) found = detect_near(faces[i], 6);
    }
    if (!found) return;
    face_ = found;
    is_held_ = true;
    unconfirmed_ = 0;
    owed_ = {};
  }

  // Detections wander by a few parts in a hundred of the width; only what is beyond that is drift.
  void correct() {
    const std::optional<Face> found = detect_near(*face_, 2);
    if (!found) return;
    unconfirmed_ = 0;
    const auto beyond = [&](double error, double part) {
      return error - std::clamp(error, -part * face_->width, part * face_->width);
    };
    const glm::dvec2 error = found->centre - face_->centre;
    owed_ = {{beyond(error.x, 0.02), beyond(error.y, 0.02)},
             beyond(found->width - face_->width, 0.05)};
  }

  // Moves the face by Kalal's median flow: a grid of points is followed forwards and back, and the
  // better half count.
  bool flow() {
    const cv::Rect area = square_around(*face_, 2.2, grey_);
    if (square_around(*face_, 1, grey_).area() < 0.4 * face_->width * face_->width) return false;
    const glm::dvec2 centre = face_->centre - glm::dvec2(area.x, area.y);
    std::vector<cv::Point2f> from;
    for (int y = -3; y <= 3; ++y) {
      for (int x = -3; x <= 3; ++x)
        from.emplace_back(centre.x + x * 0.1 * face_->width, centre.y + y * 0.11 * face_->width);
    }
    std::vector<cv::Point2f> to;
    std::vector<cv::Point2f> back;
    std::vector<uchar> found;
    std::vector<uchar> found_back;
    std::vector<float> differences;
    const cv::Size patch(11, 11);
    cv::calcOpticalFlowPyrLK(last_grey_(area), grey_(area), from, to, found, differences, patch, 3);
    cv::calcOpticalFlowPyrLK(grey_(area), last_grey_(area), to, back, found_back, cv::noArray(),
                             patch, 3);
    std::vector<std::size_t> good;
    for (std::size_t i = 0; i < from.size(); ++i) {
      if (found[i] != 0 && found_back[i] != 0 && differences[i] < 14 &&
          cv::norm(from[i] - back[i]) < 1)
        good.push_back(i);
    }
    if (good.size() < 12) return false;
    std::ranges::sort(good, {}, [&](std::size_t i) { return cv::norm(from[i] - back[i]); });
    good.resize(std::min(good.size(), from.size() / 2));

    std::vector<double> stretches;
    for (const std::size_t i : good) {
      for (const std::size_t j : good) {
        if (i < j) stretches.push_back(cv::norm(to[i] - to[j]) / cv::norm(from[i] - from[j]));
      }
    }
    const double stretch = quantile(stretches, 0.5);
    std::vector<double> xs;
    std::vector<double> ys;
    for (const std::size_t i : good) {
      xs.push_back(to[i].x - (from[i].x - centre.x) * stretch + area.x);
      ys.push_back(to[i].y - (from[i].y - centre.y) * stretch + area.y);
    }
    face_ = {{quantile(xs, 0.5), quantile(ys, 0.5)}, face_->width * stretch};
    return face_->width > 12;
  }

  cv::CascadeClassifier cascade_;
  cv::Mat grey_;
  cv::Mat last_grey_;
  /// The face in the working picture's pixels. It is kept when the face is lost.
  std::optional<Face> face_;
  bool is_held_ = false;
  /// The part of the last detection's correction that has yet to be applied.
  Face owed_;
  std::int64_t frames_ = 0;
  std::int64_t unconfirmed_ = 0;
  std::int64_t lost_for_ = 0;
};

}  // namespace

std::unique_ptr<FaceTracker> make_cascade_tracker() { return std::make_unique<CascadeTracker>(); }

}  // namespace epipole::vision
