// A build without OpenCV has these in place of io/photos.

#include "base/fail.h"
#include "io/photos/photo_file.h"
#include "io/photos/relief.h"

namespace epipole {
namespace {

[[noreturn]] void refuse_photos() { fail("photos with depth need a build with EPIPOLE_PHOTOS"); }

}  // namespace

DepthPhoto read_depth_photo(const std::string& /*path*/, const PhotoHints& /*hints*/) {
  refuse_photos();
}
double contrast_of(const Image& /*picture*/) { refuse_photos(); }
DepthSide depth_side_of(const Image& /*picture*/) { refuse_photos(); }
DepthPhoto split_rgbd(const Image& /*picture*/, DepthSide /*side*/, bool /*is_squeezed*/) {
  refuse_photos();
}
DepthPhoto split_pair(const Image& /*picture*/, bool /*is_squeezed*/) { refuse_photos(); }
void invert(DepthPhoto& /*photo*/) { refuse_photos(); }
Frame ReliefMaker::frame_of(DepthPhoto /*photo*/) { refuse_photos(); }

}  // namespace epipole
