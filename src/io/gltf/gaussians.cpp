#include "io/gltf/gaussians.h"

#include "base/colour.h"
#include "io/splats/readers.h"

namespace epipole::gltf {

bool has_splats(const tinygltf::Primitive& primitive) {
  return primitive.attributes.contains("KHR_gaussian_splatting:SCALE") ||
         (primitive.extensions.contains("KHR_gaussian_splatting") &&
          primitive.attributes.contains("_SCALE"));
}

namespace {

// Lists the coefficients that follow the constant one, and returns their degree.
template <class Find>
int find_harmonics(const Find& find, std::vector<const Values*>& harmonics) {
  for (int degree = 1; degree <= 3; ++degree) {
    for (int n = 0; n <= 2 * degree; ++n) {
      const Values* const values = find(fmt::format("SH_DEGREE_{}_COEF_{}", degree, n), 3);
      if (values == nullptr && n == 0) return degree - 1;
      if (values == nullptr) fail("its harmonics of degree {} are incomplete", degree);
      harmonics.push_back(values);
    }
  }
  return 3;
}

}  // namespace

Mesh read_splats(const tinygltf::Primitive& primitive, Accessors& accessors) {
  const Values& positions = accessors.values(primitive.attributes.at("POSITION"));
  const auto find = [&](const std::string& name, int width) -> const Values* {
    for (const std::string& key : {"KHR_gaussian_splatting:" + name, "_" + name, name}) {
      if (primitive.attributes.contains(key))
        return &accessors.values(primitive.attributes.at(key), positions.count(), width, key);
    }
    return nullptr;
  };
  const Values* const rotations = find("ROTATION", 4);
  const Values* const scales = find("SCALE", 3);
  const Values* const opacities = find("OPACITY", 1);
  const Values* const constants = find("SH_DEGREE_0_COEF_0", 3);
  const Values* const colours = find("COLOR_0", 3);
  if (rotations == nullptr || (constants == nullptr && colours == nullptr))
    fail("its splats lack their rotations or colours");
  std::vector<const Values*> harmonics;
  const int degree = find_harmonics(find, harmonics);
  // Files from before the release candidate hold logarithms.
  const bool has_logarithms =
      std::ranges::any_of(scales->numbers, [](float scale) { return scale < 0; });
  const bool is_linear = extension(primitive.extensions, "KHR_gaussian_splatting")
                             .value("colorSpace", "")
                             .starts_with("lin_");
  Splats all = splats::splats_of(positions.count(), degree);
  auto out = all.harmonics.begin();
  for (std::size_t i = 0; i < all.items.size(); ++i) {
    Splat& splat = all.items[i];
    splat = {positions.at(i),
             opacities != nullptr ? opacities->at(i).x
             : colours != nullptr ? colours->at(i).a
                                  : 1,
             rotations->at(i), has_logarithms ? glm::exp(scales->at(i)) : scales->at(i),
             constants != nullptr ? splats::colour_of_harmonic(constants->at(i))
                                  : glm::vec3(colours->at(i))};
    for (int k = 0; k < 3 && is_linear; ++k)
      splat.colour[k] = srgb_from_linear(std::max(splat.colour[k], 0.0F));
    for (const Values* const values : harmonics) {
      for (int k = 0; k < 3; ++k) *out++ = splats::stored_harmonic(values->at(i)[k]);
    }
  }
  return {.primitive = Primitive::splats, .splats = std::make_shared<Splats>(std::move(all))};
}

}  // namespace epipole::gltf
