#include "ar/composite/model_shadow.h"
#include "base/json.h"
#include "base/parallel.h"
#include "epipole/image_file.h"
#include "epipole/shapes.h"
#include "support/ray_caster.h"
#include "support/support.h"

namespace epipole::test {
namespace {

using namespace ar;

const std::vector<std::string> maps{"rooitou_park_1k.hdr", "lebombo_1k.hdr",
                                    "studio_small_03_1k.hdr", "StageEnvLatLong.exr"};

glm::dvec3 direction_of(const HdrImage& map, double x, double y) {
  const double longitude = ((x + 0.5) / map.width() - 0.5) * 2 * pi;
  const double latitude = (0.5 - (y + 0.5) / map.height()) * pi;
  return {std::cos(latitude) * std::sin(longitude), std::sin(latitude),
          -std::cos(latitude) * std::cos(longitude)};
}

glm::dvec3 energy_at(const HdrImage& map, int x, int y) {
  return glm::max(glm::dvec3(map.at(x, y)), 0.0) *
         (std::sin((y + 0.5) / map.height() * pi) * 2 * pi * pi /
          static_cast<double>(map.pixels().size()));
}

double degrees_between(const glm::dvec3& a, const glm::dvec3& b) {
  return glm::degrees(std::acos(std::min(glm::dot(a, b), 1.0)));
}

TEST(Lights, KeepTheMapsEnergyAtEveryCount) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const std::string& name : maps) {
    const HdrImage map = read_hdr_image(shared_file("hdr/" + name));
    glm::dvec3 expected(0);
    for (int y = 0; y < map.height(); ++y) {
      for (int x = 0; x < map.width(); ++x) expected += energy_at(map, x, y);
    }
    for (const int count : {1, 2, 7, 16, 1024}) {
      const std::vector<MapLight> lights = extract_lights(map, count);
      ASSERT_EQ(lights.size(), count);
      glm::dvec3 sum(0);
      for (const MapLight& light : lights) sum += light.energy;
      for (int k = 0; k < 3; ++k) EXPECT_NEAR(sum[k] / expected[k], 1, 0.001) << name << count;
    }
  }
}

TEST(Lights, TheSunComesFirstAndInItsPlaceEvenWithTwo) {
  SKIP_WITHOUT_SHARED_DATA();
  const HdrImage map = read_hdr_image(shared_file("hdr/rooitou_park_1k.hdr"));
  const auto peak = static_cast<int>(std::ranges::max_element(map.pixels(), {}, &glm::vec3::g) -
                                     map.pixels().begin());
  const glm::ivec2 texel(peak % map.width(), peak / map.width());
  for (const int count : {2, 3, 16, 1024}) {
    const MapLight sun = extract_lights(map, count)[0];
    EXPECT_TRUE(sun.is_dominant);
    EXPECT_LT(degrees_between(sun.towards, direction_of(map, texel.x, texel.y)), 1);
  }
}

TEST(Lights, ALampOnTheSeamStaysWholeAndAnEvenSkyIsCutEvenly) {
  HdrImage map({128, 64}, glm::vec3(1));
  for (const MapLight& light : extract_lights(map, 16))
    EXPECT_NEAR(light.energy.g, 4 * pi / 16, 0.05);
  map.at(0, 20) = map.at(127, 20) = glm::vec3(5000);
  map.at(5, 5) = glm::vec3(NAN);
  const std::vector<MapLight> lights = extract_lights(map, 4);
  EXPECT_LT(degrees_between(lights[0].towards, direction_of(map, -0.5, 20)), 0.1);
  EXPECT_FALSE(lights[1].is_dominant);
  EXPECT_LT(degrees_between(extract_lights(turned(map, 90), 2)[0].towards,
                            turn_about_y(90) * lights[0].towards),
            0.1);
}

TEST(Lights, AnOrdinaryPictureIsRefusedWhateverItsName) {
  Folder folder;
  write_image(folder.path("room.jpg"), Image({64, 32}, {200, 200, 200}));
  folder.write("room.hdr", folder.read("room.jpg"));
  for (const std::string name : {"room.jpg", "room.hdr"})
    EXPECT_THAT(run_program(folder, "ar lights " + name).err,
                HasSubstr("an ordinary one, whose lamps are clipped"));
  write_hdr_image(folder.path("sky.exr"), HdrImage({64, 32}, glm::vec3(3)));
  const Json report = Json::parse(run_program(folder, "ar lights sky.exr --lights 5 --json").out);
  EXPECT_EQ(Json::parse(folder.read("sky_lights.json"))["lights"], report["lights"]);
  EXPECT_EQ(report["lights"].size(), 5);
  EXPECT_EQ(read_image(folder.path("sky_lights.png")).width(), 1024);
}

// A seat on two legs, and a ring that stands beside it.
Frame furniture() {
  const glm::dmat4 leg = glm::dmat4(glm::dmat3(0.15, 0, 0, 0, 0.6, 0, 0, 0, 0.6));
  return frame_of(
      {{shapes::cube(), {}, moved({-0.4, 0.3, 0}) * leg},
       {shapes::cube(), {}, moved({0.4, 0.3, 0}) * leg},
       {shapes::cube(),
        {},
        moved({0, 0.65, 0}) * glm::dmat4(glm::dmat3(1, 0, 0, 0, 0.1, 0, 0, 0, 0.7))},
       {shapes::torus(0.3F, 0.08F), {}, moved({0, 0.38, 0.8}) * rotated(90, {1, 0, 0})}});
}

// Each ray goes to a texel drawn by the light that it gives the ground, so the whole map counts.
class ShadowReference {
 public:
  ShadowReference(const HdrImage& map, const Frame& frame) : caster_(frame, false) {
    double total = 0;
    for (int pass = 0; pass < 2; ++pass) {
      double sum = 0;
      for (int i = 0; i < map.width() * (map.height() / 2); ++i) {
        const glm::ivec2 texel(i % map.width(), i / map.width());
        const glm::dvec3 direction = direction_of(map, texel.x, texel.y);
        sum += energy_at(map, texel.x, texel.y).g * direction.y;
        while (pass == 1 && sum > total * (static_cast<double>(directions_.size()) + 0.5) / 3001)
          directions_.push_back(direction);
      }
      total = sum;
    }
  }

  [[nodiscard]] double lit_part(glm::dvec2 place) const {
    return static_cast<double>(std::ranges::count_if(
               directions_,
               [&](const glm::dvec3& direction) {
                 return caster_.cast({{place.x, 1e-4, place.y}, direction}).draw < 0;
               })) /
           static_cast<double>(directions_.size());
  }

 private:
  reference::RayCaster caster_;
  std::vector<glm::dvec3> directions_;
};

TEST(Shadows, OnTheGroundAgreeWithRaysToTheWholeMap) {
  SKIP_WITHOUT_SHARED_DATA();
  const Frame frame = furniture();
  for (const std::string& name : maps) {
    const HdrImage map = read_hdr_image(shared_file("hdr/" + name));
    const ModelShadow shadow = bake_shadow(
        frame, {}, scene_lighting_of(map, glm::vec3(0.3F), 16, true), {}, *make_slice_renderer());
    const ShadowReference reference(map, frame);
    constexpr int side = 24;
    std::vector<glm::dvec2> pairs(std::size_t{side} * side);
    parallel_for(pairs.size(), [&](std::size_t i) {
      const glm::dvec2 place =
          (glm::dvec2(glm::ivec2(i % side, i / side)) + 0.37) / double{side} * 3.0 - 1.5;
      pairs[i] = {reference.lit_part(place), 1 - shadow.ground.at(place).g};
    });
    // Only where there is a shadow to speak of, or the open ground would dilute the error.
    std::erase_if(pairs, [](glm::dvec2 pair) { return std::min(pair.x, pair.y) > 0.95; });
    ASSERT_GT(pairs.size(), 60);
    double sum = 0;
    for (const glm::dvec2 pair : pairs) sum += std::abs(pair.y - pair.x);
    // As a part of the open ground's light.
    RecordProperty(name, std::to_string(sum / static_cast<double>(pairs.size())));
    EXPECT_LT(sum / static_cast<double>(pairs.size()), 0.02) << name;
  }
}

TEST(Shadows, EachKindDarkensWhatItShouldAndTheCacheGivesTheSame) {
  const Frame ball = frame_of({{shapes::sphere(0.5F), {}, moved({0, 1.5, 0})}});
  const SceneLighting sunny = scene_lighting_of(room_with({90, 45, 0.3}), glm::vec3(0.3F), 4, true);
  Folder cache;
  const auto bake = [&](Shadows kind, bool hasty = false) {
    return bake_shadow(ball, {}, sunny, {kind, hasty, cache.path()}, *make_slice_renderer());
  };
  const double key_share = sunny.lights.at(0).colour.g * std::sin(pi / 4);
  const ModelShadow soft = bake(Shadows::soft);
  for (const ModelShadow& shadow :
       {bake(Shadows::baked), bake(Shadows::live), bake(Shadows::baked, true)}) {
    // The ellipse lies at x = -1.5, and reaches 0.707 along x.
    for (const auto& [x, share] :
         {std::pair(-1.5, key_share), {-2.14, key_share}, {-2.36, 0}, {1.5, 0}})
      EXPECT_NEAR(shadow.ground.at({x, 0}).g - soft.ground.at({x, 0}).g, share, 0.02) << x;
  }
  EXPECT_TRUE(bake(Shadows::none).ground.darkness.empty());

  const ModelShadow again = bake(Shadows::soft);
  EXPECT_TRUE(again.was_cached && !soft.was_cached);
  EXPECT_EQ(again.ground.darkness, soft.ground.darkness);
  for (const std::string& name : cache.names())
    cache.write(name, cache.read(name).replace(99, 4, "harm"));
  EXPECT_FALSE(bake(Shadows::soft).was_cached);
}

TEST(Shadows, UnderAnEvenSkyABallHidesTheSquareOfItsSineAndDelightingDividesByWhatIsLeft) {
  const Frame frame =
      frame_of({{shapes::sphere(0.5F), {}, moved({0, 1, 0})},
                {square(0.05F), {}, moved({0, 0.01, 0}) * rotated(-90, {1, 0, 0})}});
  const SceneLighting sky =
      scene_lighting_of(HdrImage({256, 128}, glm::vec3(2)), glm::vec3(0.3F), 4, true);
  const auto renderer = make_slice_renderer();
  EXPECT_NEAR(bake_shadow(frame, {}, sky, {}, *renderer).ground.at({1, 0}).g,
              0.25 / std::pow(2, 1.5), 0.008);
  EXPECT_NEAR(without_lighting(frame, sky, *renderer).draws[1].mesh->colours.front().g, 1 / 0.75,
              0.04);
}

TEST(Shadows, OfGlassArePartialAndTintedAndAStandInCatchesThem) {
  const SceneLighting sunny =
      scene_lighting_of(room_with({90, 45, 0.3, glm::vec3(0.9F)}), glm::vec3(0.3F), 16, true);
  const auto ball = [](const Material& material, double z) {
    return Part{shapes::sphere(0.3F), material, moved({0, 1.5, z})};
  };
  const Frame balls = frame_of({ball({}, -1), ball({.colour = glm::vec4(1), .transmission = 1}, 0),
                                ball({.colour = {1, 0.1, 0.1, 1}, .transmission = 1}, 1)});
  const Frame shelf = frame_of({{square(2), {}, moved({0, 0.5, 0}) * rotated(-90, {1, 0, 0})}});
  const ModelShadow shadow = bake_shadow(balls, shelf, sunny, {}, *make_slice_renderer());
  EXPECT_NEAR(shadow.ground.at({-1.5, -1}).g, 0.9, 0.03);
  EXPECT_NEAR(shadow.ground.at({-1.5, 0}).g, 0.25, 0.15);
  EXPECT_NEAR(shadow.ground.at({-1.5, 1}).r, shadow.ground.at({-1.5, 0}).r, 0.02);
  EXPECT_GT(shadow.ground.at({-1.5, 1}).g, 0.75);
  // On the shelf the shadow is half a metre nearer.
  const Draw& caught = shadow.on_stand_in.draws.at(0);
  const auto darkness_at = [&](glm::dvec3 place) {
    const auto& positions = caught.mesh->positions;
    const auto nearest = std::ranges::min_element(positions, {}, [&](glm::vec3 vertex) {
      return glm::distance(transform_point(caught.world_from_mesh, vertex), place);
    });
    return caught.mesh->colours[nearest - positions.begin()].g;
  };
  EXPECT_NEAR(darkness_at({-1, 0.5, -1}), 0.9, 0.04);
  EXPECT_LT(darkness_at({-1.6, 0.5, -1}), 0.04);
}

}  // namespace
}  // namespace epipole::test
