#include <minizip/unzip.h>

#include <numbers>

#include "base/fail.h"
#include "base/json.h"
#include "base/parallel.h"
#include "io/image/codecs.h"
#include "io/meshes/materials.h"
#include "io/splats/readers.h"
#include "platform/file.h"

namespace epipole::splats {
namespace {

/// Reads the files of a capture, from its archive or from its folder.
class SogFiles {
 public:
  explicit SogFiles(const std::filesystem::path& path) : path_(path) {
    check_regular_file(path);
    if (extension_of(path) != ".sog") return;
    archive_.reset(unzOpen64(path.c_str()));
    if (!archive_) fail("this is not a zip archive, as a .sog file is, or it is cut short");
  }

  std::string read_index() { return archive_ ? read("meta.json") : read_file(path_); }

  std::string read(const std::string& name) {
    return within(name, [&] {
      if (!archive_) return read_file(find_companion(folder_of(path_), name));
      if (unzLocateFile(archive_.get(), name.c_str(), 2) != UNZ_OK ||
          unzOpenCurrentFile(archive_.get()) != UNZ_OK)
        fail("the archive lacks it");
      std::string bytes;
      std::string block(1 << 18, '\0');
      for (int count = 0;
           (count = unzReadCurrentFile(archive_.get(), block.data(), block.size())) != 0;
           bytes.append(block, 0, count)) {
        if (count < 0) fail("it is damaged");
        check_limit(bytes.size() + count, limits::file_bytes / 8, "unpacked bytes");
      }
      return bytes;
    });
  }

 private:
  std::filesystem::path path_;
  std::unique_ptr<void, decltype(&unzClose)> archive_{nullptr, unzClose};
};

glm::vec3 three_in(const Json& numbers) {
  return {numbers.at(0).get<float>(), numbers.at(1).get<float>(), numbers.at(2).get<float>()};
}

/// Gives the number that each byte stands for.
class Codebook {
 public:
  explicit Codebook(const Json& part) {
    const Json& given = part.at("codebook");
    for (std::size_t i = 0; i < std::min(given.size(), numbers_.size()); ++i)
      numbers_[i] = given.at(i).is_null() ? 0 : given.at(i).get<float>();
  }
  glm::vec3 operator()(Rgba8 pixel) const {
    return {numbers_[pixel.r], numbers_[pixel.g], numbers_[pixel.b]};
  }

 private:
  std::array<float, 256> numbers_{};
};

// A label picks one of the centroids, which stand 64 in a row.
void read_harmonics(const Json& part, const Image& centroids, const Image& labels, Splats& splats) {
  const Codebook codebook(part);
  const auto count = static_cast<int>(splats.coefficient_count());
  parallel_rows(static_cast<int>(splats.items.size()), [&](int i) {
    const int label = labels.pixels()[i].r + 256 * labels.pixels()[i].g;
    if (label / 64 >= centroids.height() || (label % 64 + 1) * count > centroids.width())
      fail("a splat names harmonics that it lacks");
    std::int16_t* out = &splats.harmonics[std::size_t{3} * count * i];
    for (int k = 0; k < count; ++k) {
      const glm::vec3 values = codebook(centroids.at(label % 64 * count + k, label / 64));
      for (int channel = 0; channel < 3; ++channel) *out++ = stored_harmonic(values[channel]);
    }
  });
}

Splats read_capture(SogFiles& files) {
  const Json index = parse_json_object(files.read_index());
  if (index.value("version", 1) != 2)
    fail("version {} of SOG is not read, but only 2", index.value("version", 1));
  const std::size_t count = index.at("count");
  const bool has_harmonics = index.contains("shN");
  std::vector<std::string> names;
  for (const auto& [part, number] : {std::pair{"means", 0},
                                     {"means", 1},
                                     {"quats", 0},
                                     {"scales", 0},
                                     {"sh0", 0},
                                     {"shN", 1},
                                     {"shN", 0}}) {
    if (has_harmonics || names.size() < 5) names.push_back(index.at(part).at("files").at(number));
  }
  std::vector<std::string> bytes(names.size());
  std::ranges::transform(names, bytes.begin(),
                         [&](const std::string& name) { return files.read(name); });
  std::vector<Image> images(names.size());
  parallel_for(images.size(), [&](std::size_t i) {
    images[i] = within(names[i], [&] { return decode_image(bytes[i], false); });
    if (i < 6 && images[i].pixels().size() < count)
      fail("{} has fewer pixels than its {} splats", names[i], count);
  });

  const int degree = has_harmonics ? index["shN"].at("bands").get<int>() : 0;
  check_range(degree, 0, 3, "the degree of its harmonics");
  Splats splats = splats_of(count, degree);
  splats.is_anti_aliased = index.value("antialias", false);
  const glm::vec3 low = three_in(index["means"].at("mins"));
  const glm::vec3 high = three_in(index["means"].at("maxs"));
  const Codebook scales(index["scales"]);
  const Codebook colours(index["sh0"]);
  parallel_rows(static_cast<int>(count), [&](int i) {
    const auto pixel = [&](std::size_t k) { return images[k].pixels()[i]; };
    const auto three = [&](std::size_t k) { return glm::vec3(pixel(k).r, pixel(k).g, pixel(k).b); };
    const glm::vec3 place = glm::mix(low, high, (three(0) + 256.0F * three(1)) / 65535.0F);
    splats.items[i] = {
        glm::sign(place) * (glm::exp(glm::abs(place)) - 1.0F), static_cast<float>(pixel(4).a) / 255,
        with_w_last(with_largest((three(2) / 255.0F - 0.5F) * std::numbers::sqrt2_v<float>,
                                 pixel(2).a & 3U)),
        glm::exp(scales(pixel(3))), colour_of_harmonic(colours(pixel(4)))};
  });
  if (degree > 0) read_harmonics(index["shN"], images[6], images[5], splats);
  return splats;
}

}  // namespace

Splats read_sog(const std::filesystem::path& path) try {
  SogFiles files(path);
  return read_capture(files);
} catch (const Json::exception& error) {
  fail("its meta.json is not that of a SOG capture: {}", describe(error));
}

}  // namespace epipole::splats
