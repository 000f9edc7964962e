#include <fmt/format.h>

#include <csignal>
#include <list>

#include "base/json.h"
#include "epipole/image_file.h"
#include "epipole/recording.h"
#include "support/drills.h"
#include "support/support.h"

namespace epipole::test {
namespace {

const std::string program = built_program("epipole");
const std::string any_port = "tcp://127.0.0.1:0";

TEST(Streaming, FourDisplaysOfOneHostEachEqualTheLocalPictures) {
  Peer host("host", any_port);
  const Folder folder;
  const std::map<std::string, std::string> sizes{{"monitor", "320x200"},
                                                 {"side-by-side", "200x200"},
                                                 {"lkg-portrait", "84x112"},
                                                 {"hogel", "4x4"}};
  std::list<Process> displays;
  for (const auto& [name, size] : sizes) {
    displays.emplace_back(
        std::vector<std::string>{program, "render", host.address(), "--display", name, "--size",
                                 size, "--frames", "4", "--json", "-o", name + "%d.png"},
        folder.path());
  }
  for (const auto& [name, size] : sizes) {
    ASSERT_EQ(displays.front().wait(), 0) << displays.front().err();
    const Json frames = Json::parse(displays.front().out())["frames"];
    displays.pop_front();
    ASSERT_EQ(frames.size(), 4);
    EXPECT_LT(frames[0]["number"], frames[3]["number"]);
    Swarm swarm({});
    Pipeline local(Display(name, {{"size", size}}), {.accelerations = {false, false}});
    for (int i = 0; i < 4; ++i) {
      EXPECT_TRUE(read_image(folder.path(fmt::format("{}{}.png", name, i))) ==
                  local.render(swarm.frame(frames[i]["number"])).front())
          << name << i;
    }
  }
}

TEST(Streaming, AServedOrRecordedModelEqualsItsFile) {
  SKIP_WITHOUT_SHARED_DATA();
  const std::string model = shared_file("models/FlightHelmet/FlightHelmet.gltf");
  Process host({program, "serve", model, "--listen", any_port});
  const std::string address = host.word_after("serving on ");
  const Folder folder;
  ASSERT_EQ(run_program(folder, "record -o a.eprec --frames 2 " + address).status, 0);
  std::set<std::string> pictures;
  for (const std::string& input : {model, address, std::string("a.eprec")}) {
    const Outcome outcome = run_program(folder, "render -o a.png --size 200x200 " + input);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    pictures.insert(folder.read("a.png"));
  }
  EXPECT_EQ(pictures.size(), 1);
  host.signal(SIGINT);
  EXPECT_EQ(host.wait(), 0);
}

TEST(Streaming, WatchFollowsCompanionFilesAndOutlivesABrokenOne) {
  Folder folder;
  const std::string triangle = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  folder.write("a.mtl", "newmtl m\nKd 1 0 0\n");
  Process host(
      {program, "serve", folder.write("a.obj", triangle), "--watch", "--listen", any_port});
  Receiver receiver({host.word_after("serving on ")});
  const auto colour = [&] { return receiver.next().frame.draws.at(0).surface->material.colour; };
  EXPECT_EQ(colour(), glm::vec4(1, 0, 0, 1));
  folder.write("a.mtl", "newmtl m\nKd 0 0 1.0\n");
  wait_until("blue", [&] { return colour() == glm::vec4(0, 0, 1, 1); });
  folder.write("a.obj", "v 0 0 0\nf 1 2 9\n");
  EXPECT_EQ(host.word_after("the scene stays as it "), "was");
  EXPECT_EQ(colour(), glm::vec4(0, 0, 1, 1));
  folder.write("a.obj", triangle + "v 0 0 1\nf 1 2 4\n");
  wait_until("the repair", [&] { return receiver.next().frame.triangle_count() == 2; });
}

TEST(Streaming, WatchWaitsUntilAFileIsClosed) {
  Folder folder;
  const auto write_slowly = [&](const char* rows, const char* last_row) {
    return Process(
        {"sh", "-c",
         fmt::format("exec >a.csv; printf 'x,y,z\\n{}'; echo begun >&2; sleep 1.5; echo {}", rows,
                     last_row)},
        folder.path());
  };
  Process first = write_slowly("0,0,0\\n", "1,1,1");
  wait_until("the writer", [&] { return !first.err().empty(); });
  Process host({program, "serve", folder.path("a.csv"), "--watch", "--listen", any_port});
  Receiver receiver({host.word_after("serving on ")});
  EXPECT_EQ(receiver.next().frame.point_count(), 2);

  const Process second = write_slowly(R"(0,0,0\n1,1,1\n2,2,2\n)", "3,3,3");
  std::size_t count = 0;
  wait_until("the new file", [&] { return (count = receiver.next().frame.point_count()) != 2; });
  EXPECT_EQ(count, 4);
}

TEST(Streaming, OneFileHoldsTheHostTheKeysAndTheDisplay) {
  Folder folder;
  ASSERT_EQ(run_program(folder, "keys lab wall").status, 0);
  Process host({program, "serve", "demo:shapes", "--listen", any_port, "--key", "lab.secret",
                "--allow", "wall.public"},
               folder.path());
  const std::string file = folder.write("wall.json", Json{{"Host", host.word_after("serving on ")},
                                                          {"preset", "anaglyph"},
                                                          {"size", "90x60"},
                                                          {"region", {10, 20, 50, 30}},
                                                          {"key", "wall.secret"},
                                                          {"host-key", "lab.public"}}
                                                         .dump());
  const Folder elsewhere;
  const Outcome outcome = run_program(elsewhere, "render --display " + file);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_image(elsewhere.path("stream.png")).size(), glm::ivec2(50, 30));
  const Outcome refused = run_program(folder, "render --key lab.secret --display wall.json");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("does not allow"));
  EXPECT_EQ(folder.read("stream.png"), "");
}

TEST(Streaming, RegionsThatJoinAtDifferentTimesFitTogether) {
  Host host({any_port});
  const Folder folder;
  Swarm swarm({});
  // Things move away and come back, and each display joins at another of those moments.
  const auto join = [&](const std::string& region, std::uint64_t moment) {
    host.publish(swarm.frame(moment));
    const std::string name = region + ".png";
    Process display({program, "render", host.address(), "--size", "120x80", "--region", region,
                     "--frames", "2", "-o", name},
                    folder.path());
    wait_until("a picture", [&] { return !folder.read(name).empty(); });
    host.publish(swarm.frame(200));
    EXPECT_EQ(display.wait(), 0) << display.err();
    return read_image(folder.path(name));
  };
  const Image whole = join("120x80+0+0", 1);
  const Image lower = join("120x50+0+30", 100);
  EXPECT_TRUE(std::ranges::equal(whole.pixels().subspan(std::size_t{120} * 30), lower.pixels()));
}

TEST(Streaming, ARecordingOutlivesItsKilledRecorder) {
  Peer host("host", any_port);
  const Folder folder;
  Process recorder({program, "record", host.address(), "-o", "a.eprec"}, folder.path());
  wait_until("some frames", [&] { return folder.read("a.eprec").size() > 700'000; });
  recorder.signal(SIGKILL);
  recorder.wait();
  Recording recording(folder.path("a.eprec"));
  const Outcome outcome = run_program(folder, "render a.eprec --size 32x32 --cues none");
  EXPECT_THAT(outcome.err, HasSubstr("cut short"));
  EXPECT_GT(recording.frame_count(), 6);
  EXPECT_EQ(folder.names().size(), 1 + recording.frame_count());
  EXPECT_THAT(
      run_program(folder, "render a.eprec --size 8x8 --cues none -o none --frames 9999").err,
      HasSubstr(fmt::format("only {} frames", recording.frame_count())));
}

TEST(Streaming, ADisplayKeepsItsPictureWhileTheHostIsAwayAndEndsOnAnInterrupt) {
  std::optional<Host> host(HostOptions{any_port});
  host->publish(rich_frame());
  const std::string address = host->address();
  const Folder folder;
  Process display({program, "render", address, "--frames", "all", "--size", "64x64"},
                  folder.path());
  wait_until("a picture", [&] { return !folder.read("stream.png").empty(); });
  const std::string first = folder.read("stream.png");
  host.reset();
  EXPECT_EQ(display.word_after("the host is "), "away");
  EXPECT_EQ(folder.read("stream.png"), first);
  host.emplace(HostOptions{address}).publish(rich_frame(5));
  wait_until("a new picture", [&] { return folder.read("stream.png") != first; });
  display.signal(SIGINT);
  EXPECT_EQ(display.wait(), 0);
  EXPECT_THAT(folder.names(), testing::ElementsAre("stream.png"));
}

TEST(Streaming, TheExampleHostsServeMovingScenes) {
  for (std::vector<std::string> words :
       {std::vector<std::string>{"shapes"}, {"model", "demo:shapes"}, {"vehicles"}}) {
    words[0] = built_program("epipole-example-host-" + words[0]);
    words.push_back(any_port);
    Process host(words);
    Receiver receiver({host.word_after("serving on ")});
    const Frame first = receiver.next().frame;
    EXPECT_GT(first.triangle_count(), 1000);
    EXPECT_FALSE(same_content(first, receiver.next().frame)) << words[0];
  }
}

}  // namespace
}  // namespace epipole::test
