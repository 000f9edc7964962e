#include "pipeline/pieces.h"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "base/fail.h"
#include "base/file.h"
#include "base/rect.h"
#include "base/text.h"
#include "display/settings.h"
#include "epipole/image_file.h"
#include "epipole/job.h"
#include "io/image/codecs.h"
#include "io/image/png_bands.h"
#include "io/image/png_chunks.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;

constexpr int file_version = 1;
constexpr const char* description_name = "/pieces.json";
const std::vector<std::string> stereo_modes{"", "left_right", "right_left", "top_bottom",
                                            "bottom_top"};

bool is_sample(const fs::path& path) {
  return path.filename().string().starts_with("sample-") && path.extension() == ".png";
}

Image stacked(const std::vector<std::string>& bands, glm::ivec2 size) {
  Image picture(size);
  int y = 0;
  for (const std::string& file : bands) {
    const Image band = read_image(file);
    if (band.width() != size.x || y + band.height() > size.y)
      fail("{}: it is no band of this picture", file);
    std::ranges::copy(band.pixels(), picture.row(y));
    y += band.height();
  }
  if (y != size.y) fail("{}: the bands have {} rows in place of {}", bands.back(), y, size.y);
  return picture;
}

void check_samples(const std::string& folder) {
  std::set<std::string> samples;
  std::error_code ignored;
  for (const fs::path& path : fs::directory_iterator(folder, ignored)) {
    if (is_sample(path)) samples.insert(path);
  }
  Image first;
  for (const std::string& sample : samples) {
    if (first.empty()) {
      first = read_image(sample);
    } else if (!look_alike(first, read_image(sample))) {
      fail(
          "{} and {} differ, so those shards had other inputs or options; run them again alike, or "
          "remove the sample of one that is replaced",
          *samples.begin(), fs::path(sample).filename().string());
    }
  }
}

}  // namespace

bool look_alike(const Image& a, const Image& b) {
  if (a.size() != b.size()) return false;
  std::size_t differing = 0;
  for (std::size_t i = 0; i < a.pixels().size(); ++i) {
    const Rgba8 p = a.pixels()[i];
    const Rgba8 q = b.pixels()[i];
    differing += std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b),
                           std::abs(p.a - q.a)}) > 2
                     ? 1
                     : 0;
  }
  return differing * 2000 <= a.pixels().size();
}

bool is_whole_picture(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string end(png_end().size(), '\0');
  return file.seekg(-std::ssize(end), std::ios::end).read(end.data(), std::ssize(end)) &&
         (end == png_end() || end.ends_with("\xFF\xD9"));
}

Pieces Pieces::read(const std::string& output) {
  const std::string path = Pieces{output}.folder() + description_name;
  if (std::error_code ignored; !fs::exists(path, ignored))
    fail("{}: there are no pieces of it in {}", output, Pieces{output}.folder());
  return within(path, [&] {
    Settings fields;
    fields.add(parse_json_object(read_file(path, limits::settings_file_bytes)));
    check_version(fields.integer("version", {}, 1, 1'000'000), file_version);
    return Pieces{output,
                  static_cast<std::size_t>(fields.integer("count", {}, 1, 10'000'000)),
                  fields.pair("size", {1, 1}),
                  fields.number("frame_rate", 0, 0, 1000),
                  {fields.flag("tiles"), stereo_modes[fields.choice("stereo", stereo_modes)],
                   fields.flag("exact")},
                  fields.flag("alpha"),
                  fields.integer("pixels_in_metre", 0, 0, 1'000'000)};
  });
}

std::string Pieces::file(std::size_t index) const {
  return fmt::format("{}/{:06}.png", folder(), index);
}

std::string Pieces::sample_file(int shard, int shards) const {
  return fmt::format("{}/sample-{}-of-{}.png", folder(), shard, shards);
}

void Pieces::begin() const {
  std::error_code ignored;
  fs::create_directory(folder(), ignored);
  const Json fields{{"version", file_version},           {"count", count},
                    {"size", {size.x, size.y}},          {"frame_rate", frame_rate},
                    {"tiles", layout.has_tiles},         {"stereo", layout.stereo},
                    {"exact", layout.is_exact},          {"alpha", has_alpha},
                    {"pixels_in_metre", pixels_in_metre}};
  within(folder(), [&] { write_file(folder() + description_name, fields.dump(2)); });
}

std::unique_ptr<VideoWriter> Pieces::open_video() const {
  VideoLayout own = layout;
  own.is_short = count > 0 && count * Rect{{0, 0}, size}.area() < 2 * most_unbanded_pixels;
  return std::make_unique<VideoWriter>(
      output, size, VideoFacts{fmt::format("{}", frame_rate), frame_rate}, "", std::nullopt, own);
}

void Pieces::join() const {
  std::vector<std::string> files;
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < count; ++i) {
    if (!is_whole_picture(files.emplace_back(file(i)))) missing.push_back(i);
  }
  if (!missing.empty()) {
    fail("{}: {} of {} pieces are missing, from {} on; run their shards, or the job with --resume",
         folder(), missing.size(), count, fs::path(files[missing[0]]).filename().string());
  }
  if (frame_rate > 0) {
    const std::unique_ptr<VideoWriter> video = open_video();
    for (const std::string& frame : files) video->write(read_image(frame));
    video->finish();
  } else if (Rect{{0, 0}, size}.area() > most_unbanded_pixels &&
             image_format_of(output) == ImageFormat::png) {
    join_png_bands(files, size, has_alpha, pixels_in_metre, output);
  } else {
    check_limit(Rect{{0, 0}, size}.area(), limits::picture_pixels,
                "pixels in a picture that is held whole");
    write_image(output, stacked(files, size), pixels_in_metre);
  }
  remove();
}

// Whatever else a user has put there stays.
void Pieces::remove() const {
  std::error_code ignored;
  std::vector<fs::path> files{folder() + description_name};
  for (const fs::path& path : fs::directory_iterator(folder(), ignored)) {
    const std::string stem = path.stem().string();
    if (stem.starts_with(".epipole-") || is_sample(path) ||
        (path.extension() == ".png" && stem.size() >= 6 && parse_number(stem)))
      files.push_back(path);
  }
  for (const fs::path& path : files) fs::remove(path, ignored);
  fs::remove(folder(), ignored);
}

std::string join(const std::string& output) {
  fs::path path = fs::path(output).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  if (path.extension() == ".parts") path.replace_extension();
  const Pieces pieces = Pieces::read(path);
  check_samples(pieces.folder());
  pieces.join();
  return path;
}

}  // namespace epipole
