#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <string>

namespace epipole::vision {

/// Hands `read` the top of a file in OpenCV's YAML, XML or JSON. Any failure is an Error that names
/// the file.
void read_storage(const std::string& path, const std::function<void(const cv::FileNode&)>& read);

/// Returns a map's field, whose name may be in any letter case. The node is empty if there is none.
cv::FileNode field_of(const cv::FileNode& map, std::string_view name);

/// Returns all numbers of a matrix, or of lists within lists, in reading order. Throws Error for
/// anything else.
std::vector<double> numbers_of(const cv::FileNode& node);

}  // namespace epipole::vision
