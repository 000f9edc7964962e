#include <glm/ext/matrix_transform.hpp>

#include "epipole/shapes.h"
#include "pipeline/steps/fitted_camera.h"
#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {
namespace {

Frame random_scene(Random& random) {
  const glm::dvec3 stretch = glm::exp(random.point(1.2));
  std::vector<Part> parts(random.whole(1, 4));
  for (Part& part : parts) {
    part = {shapes::cube(),
            {},
            glm::scale(glm::dmat4(1), stretch) * moved(random.point(1)) *
                rotated(random.number(0, 90), random.point(1))};
  }
  return frame_of(parts);
}

// How much of the picture's width or height the vertices take, over all views; above 1 they are
// cut.
double reach_of(const Frame& frame, const Rig& rig) {
  double reach = 0;
  for (const ViewLine& line : rig.lines) {
    const FocalPlane& focal_plane = line.focal_plane;
    for (const Draw& draw : frame.draws) {
      for (const glm::vec3& position : draw.mesh->positions) {
        const glm::dvec3 p =
            transform_point(focal_plane.focal_from_world() * draw.world_from_mesh, position);
        for (const double slope : line.slopes) {
          const glm::dvec2 seen = (glm::dvec2(p) - glm::dvec2(slope, line.rise) * p.z) /
                                  (1 - p.z * focal_plane.perspective);
          reach = std::max({reach, std::abs(seen.x) / focal_plane.aspect, std::abs(seen.y)});
        }
      }
    }
  }
  return reach;
}

// How much of the middle view's width or height the vertices span.
double middle_fill_of(const Frame& frame, const FocalPlane& focal_plane) {
  Box seen;
  for (const Draw& draw : frame.draws) {
    for (const glm::vec3& position : draw.mesh->positions) {
      const glm::dvec3 p =
          transform_point(focal_plane.focal_from_world() * draw.world_from_mesh, position);
      seen.add(p / (1 - p.z * focal_plane.perspective));
    }
  }
  return std::max(seen.size().x / focal_plane.aspect, seen.size().y) / 2;
}

TEST(Framing, AnyModelFillsThePictureWithoutLeavingIt) {
  Random random(7);
  const auto renderer = make_slice_renderer();
  for (int trial = 0; trial < 25; ++trial) {
    const Frame frame = random_scene(random);
    for (const char* name :
         {"monitor", "anaglyph", "lkg-portrait", "lkg-go", "lkg-16-landscape", "grid", "hogel"}) {
      const Display display(name);
      const FittedCamera fitted(frame, display, {}, *renderer, {});
      const double reach =
          reach_of(frame, display.model().rig(fitted.focal_plane(frame, 0), fitted.depth()));
      EXPECT_THAT(reach, testing::AllOf(testing::Gt(0.75), testing::Lt(1))) << name << trial;
      EXPECT_GE(middle_fill_of(frame, fitted.focal_plane(frame, 0)), 0.8) << name << trial;
    }
    const Display display("lkg-go");
    const FittedCamera fitted(frame, display, {.turntable = true}, *renderer, {});
    for (int turn = 0; turn < 360; turn += 25) {
      EXPECT_LT(
          reach_of(frame, display.model().rig(fitted.focal_plane(frame, turn), fitted.depth())), 1);
    }
  }
}

// Pixels between neighbouring views, measured from what the views show: in front, and behind.
glm::dvec2 measured_parallax(const Frame& frame, const Display& display) {
  const auto renderer = make_slice_renderer();
  const FittedCamera fitted(frame, display, {}, *renderer, {});
  const Rig rig = display.model().rig(fitted.focal_plane(frame, 0), fitted.depth());
  ViewImages views(rig.view_size, rig.view_count(), ViewImages::Keeps::both);
  renderer->draw(frame, rig, {}, views);
  const ViewLine& line = rig.lines[0];
  const double step =
      (line.slopes[1] - line.slopes[0]) * rig.view_size.x / (2 * line.focal_plane.aspect);
  glm::dvec2 most{0};
  for (const auto& depths : views.depths) {
    for (const float z : depths.pixels()) {
      if (z != no_depth)
        most =
            glm::max(most, glm::dvec2(1, -1) * (step * z / (1 - z * line.focal_plane.perspective)));
    }
  }
  return most;
}

TEST(Framing, ADeepSceneUsesTheDisplaysBudgetAndNoMore) {
  const Frame frame = frame_of(
      {{shapes::sphere(), {}, moved({0, 0, 4})}, {shapes::cube(), {}, moved({-1, 0, -6})}});
  // In line with the camera, the two leave room at the sides. Otherwise that room limits the depth.
  Frame in_line = frame;
  for (Draw& draw : in_line.draws)
    draw.world_from_mesh = rotated(20, {0, 1, 0}) * draw.world_from_mesh;
  EXPECT_THAT(measured_parallax(frame, Display("lkg-portrait")).x,
              testing::AllOf(testing::Gt(1.5), testing::Lt(4)));
  const glm::dvec2 quilt = measured_parallax(in_line, Display("lkg-portrait"));
  EXPECT_NEAR(quilt.x, 4, 0.3);
  EXPECT_NEAR(quilt.y, 4, 0.3);
  const glm::dvec2 stereo =
      measured_parallax(frame, Display("anaglyph", {{"size", "400x400"}})) / 400.0;
  EXPECT_NEAR(stereo.x, 0.01, 0.001);
  EXPECT_NEAR(stereo.y, 0.02, 0.001);
}

TEST(Framing, WarnsOnlyWhenAnOverrideWillGhostOrMiss) {
  const Frame frame = frame_of_file("demo:shapes");
  const auto warnings_for = [&](const CameraOptions& camera) {
    std::string text;
    Pipeline(Display("lkg-portrait"), {.anti_aliasing = 1, .camera = camera},
             [&](const std::string& message) { text += message; })
        .render(frame);
    return text;
  };
  EXPECT_EQ(warnings_for({}), "");
  EXPECT_EQ(warnings_for({.focus = 0}), "");
  EXPECT_THAT(warnings_for({.depth = 6}), HasSubstr("edges will ghost"));
  EXPECT_THAT(warnings_for({.position = {{0, 0, 9}}, .target = {{0, 0, 20}}}),
              HasSubstr("sees little or nothing"));
}

TEST(Framing, FocusRunsFromTheNearestSurfaceToTheFarthest) {
  const Frame frame = frame_of({{square(0.3F, 1)}, {square(1, -2)}});
  for (const auto& [focus, z] : {std::pair{0.0, 1.0}, {1.0, -2.0}}) {
    Pipeline pipeline(Display("anaglyph", {{"size", "64x64"}}),
                      {.camera = {.azimuth = 0, .elevation = 0, .focus = focus}});
    pipeline.render(frame);
    EXPECT_NEAR(pipeline.framing().viewpoint.target.z, z, 1e-3);
  }
}

TEST(Framing, EachDisplayTakesItsKindOfCameraOrElseTheOther) {
  Frame frame = frame_of({{shapes::cube()}});
  frame.viewpoint = Viewpoint{.position = {1, 0, 5}, .target = {1, 0, 0}};
  frame.view_volume = ViewVolume{.centre = {0, 0.5, 0}};
  const auto target = [&](const char* name) {
    Pipeline pipeline(Display(name, {{"size", "8x8"}}));
    pipeline.render(frame);
    return pipeline.framing().viewpoint.target;
  };
  EXPECT_EQ(target("anaglyph"), frame.viewpoint->target);
  EXPECT_EQ(target("hogel"), frame.view_volume->centre);
  frame.view_volume.reset();
  EXPECT_EQ(target("hogel"), frame.viewpoint->target);
}

TEST(Framing, TheReportedCameraGivesThePictureAgain) {
  const Frame frame = frame_of_file("demo:shapes");
  const Display display("lkg-go", {{"size", "60x100"}, {"grid", "3x1"}});
  Pipeline pipeline(display, {.cues = {"none"}});
  const Image fitted = pipeline.render(frame).front();
  const auto [camera, depth, parallax] = pipeline.framing();
  EXPECT_GT(reference::psnr(fitted, render(frame, display,
                                           {.camera = {.position = camera.position,
                                                       .target = camera.target,
                                                       .up = camera.up,
                                                       .view_angle = camera.view_angle,
                                                       .depth = depth}})),
            50);
}

TEST(Pipeline, ATurntableEqualsTurningTheModel) {
  const auto cube = [](double degrees) {
    return frame_of({{shapes::cube(), {.metallic = 1}, rotated(degrees, {0, 1, 0})}});
  };
  Pipeline pipeline(Display("monitor", {{"size", "80x80"}}),
                    {.camera = {.turntable = true}, .cues = {"none"}});
  const Image turned = pipeline.render(cube(0), 40).front();
  EXPECT_GT(reference::psnr(turned, pipeline.render(cube(40)).front()), 45);
  EXPECT_LT(reference::psnr(turned, pipeline.render(cube(-40)).front()), 30);
}

TEST(Pipeline, AnEmptyFrameIsBackgroundAndDoesNotFixTheFraming) {
  const Display display("monitor", {{"size", "40x30"}});
  Pipeline pipeline(display, {.background = {0, 0, 1, 1}, .cues = {"none"}});
  EXPECT_EQ(pipeline.render({}).front(), Image({40, 30}, {0, 0, 255}));
  const Frame frame = frame_of({{shapes::cube(), {}, moved({50, 0, 0})}});
  EXPECT_EQ(pipeline.render(frame).front(), render(frame, display, {.background = {0, 0, 1, 1}}));
}

TEST(Pipeline, BlindingLightsAreDimmedUnlessAskedFor) {
  const Frame frame = frame_of({{square(), {.colour = {0.2F, 0.2F, 0.2F, 1}, .roughness = 1}}},
                               {{.intensity = 5000, .direction = {0, 0, -1}}});
  const Display display("monitor", {{"size", "9x9"}});
  EXPECT_LT(render(frame, display).at(4, 4).r, 200);
  EXPECT_EQ(render(frame, display, {.lighting = Lighting::scene}).at(4, 4).r, 255);
}

TEST(Framing, ManyFaintLayersAreNotTakenForNothing) {
  Material mist = unlit({1, 0, 0}, 0.02F);
  mist.alpha_mode = AlphaMode::blend;
  std::vector<Part> panes;
  panes.reserve(50);
  for (int i = 0; i < 50; ++i) panes.push_back({square(1, 0.01F * static_cast<float>(i)), mist});
  std::vector<std::string> warnings;
  Pipeline pipeline(Display("monitor", {{"size", "40x30"}}), {.cues = {"none"}},
                    [&](const std::string& text) { warnings.push_back(text); });
  EXPECT_GT(pipeline.render(frame_of(panes)).front().at(20, 15).r, 200);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

}  // namespace
}  // namespace epipole::test
