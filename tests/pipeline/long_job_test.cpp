// Video, shards, resuming and bands, through the real program, ffprobe and mpirun.

#include <fmt/format.h>

#include <csignal>

#include "base/json.h"
#include "epipole/image_file.h"
#include "io/image/png_bands.h"
#include "io/image/png_rows.h"
#include "io/video/video_reader.h"
#include "jobs/timeline.h"
#include "support/compare.h"
#include "support/process.h"
#include "support/support.h"

namespace epipole::test {
namespace {

const std::string moving = assimp_models + "glTF2/simple_skin/simple_skin.gltf";

class LongJobs : public testing::Test {
 protected:
  std::string succeed(const std::string& arguments) {
    const Outcome outcome = run_program(folder, arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.err;
  }

  // `line` goes through a shell, where $E is the program.
  [[nodiscard]] std::unique_ptr<Process> start(const std::string& line) const {
    return std::make_unique<Process>(
        std::vector<std::string>{"sh", "-c", "E=" EPIPOLE_PROGRAM "; " + line}, folder.path());
  }

  [[nodiscard]] Json probe(const std::string& name) const {
    Process ffprobe({"ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_frames",
                     folder.path(name)});
    EXPECT_EQ(ffprobe.wait(), 0) << ffprobe.err();
    return Json::parse(ffprobe.out());
  }

  [[nodiscard]] std::vector<Image> frames_of(const std::string& name) const {
    std::vector<Image> frames;
    VideoReader reader(folder.path(name), {.max_width = 4000});
    for (Image frame; reader.read(frame);) frames.push_back(frame);
    return frames;
  }

  void expect_same_frames(const char* first, const char* second, int count) {
    for (int i = 0; i < count; ++i) {
      const std::string bytes = folder.read(fmt::format("{}{}.png", first, i));
      ASSERT_FALSE(bytes.empty());
      ASSERT_TRUE(bytes == folder.read(fmt::format("{}{}.png", second, i))) << i;
    }
  }

  Folder folder;
};

TEST(Timelines, FitWholeCyclesIntoALoop) {
  RenderJob job;
  job.frames = 100;
  job.frame_rate = 25;
  EXPECT_DOUBLE_EQ(Timeline(job, 1.3, true).time(10), 0.4);
  job.loop = true;
  // Three cycles are nearest to four seconds.
  EXPECT_DOUBLE_EQ(Timeline(job, 1.3, true).time(10), 0.39);
  EXPECT_EQ(Timeline(job, 1.3, true).time(100), 0);
  job.fits_frames = job.options.camera.turntable = true;
  EXPECT_EQ(Timeline(job, 2.8, true).frames(), 140);
  EXPECT_EQ(Timeline(job, 2.8, true).motion().turn_at(35, 0), 90);
}

TEST_F(LongJobs, GiveTheSameFramesUnderMpirunAndAfterAKill) {
  for (const std::string& scene :
       {moving + " --turntable --loop", std::string("demo:shapes --cues auto,rocking")}) {
    const std::string job =
        fmt::format("render {} --display lkg-portrait --size 42x56 --frames 24 -o ", scene);
    succeed(job + "plain%d.png");
    EXPECT_NE(folder.read("plain0.png"), folder.read("plain5.png"));
    // Open MPI 4 must be told to keep to loopback, and version 5 refuses to be.
    const auto mpi = start(
        "mpirun --allow-run-as-root --oversubscribe --mca btl self $(mpirun --version | grep -q ') "
        "4' "
        "&& echo --mca oob_tcp_if_include lo) -n 2 $E " +
        job + "mpi%d.png --shard auto");
    ASSERT_EQ(mpi->wait(), 0) << mpi->err();
    EXPECT_THAT(mpi->err(), HasSubstr("wrote 12 files, mpi1.png to mpi23.png"));
    expect_same_frames("plain", "mpi", 24);

    for (int i = 0; i < 24; ++i)
      std::filesystem::remove(folder.path(fmt::format("killed{}.png", i)));
    const auto doomed = start("exec $E " + job + "killed%d.png");
    wait_until("a frame", [&] { return std::filesystem::exists(folder.path("killed3.png")); });
    doomed->signal(SIGKILL);
    doomed->wait();
    folder.write("killed1.png", folder.read("killed1.png").substr(0, 200));
    EXPECT_THAT(succeed(job + "killed%d.png --resume"), HasSubstr("from an earlier run"));
    expect_same_frames("plain", "killed", 24);
    EXPECT_THAT(run_program(folder, job + "killed%d.png --resume --background white").err,
                HasSubstr("other inputs or options"));
  }
}

TEST_F(LongJobs, TakeTheirShardFromSlurm) {
  const auto task = start(
      "SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 SLURM_ARRAY_TASK_ID=6 SLURM_ARRAY_TASK_MIN=5 "
      "SLURM_ARRAY_TASK_COUNT=3 "
      "$E render demo:shapes --size 32x32 --cues none --frames 12 --shard auto -o f%d.png");
  ASSERT_EQ(task->wait(), 0) << task->err();
  EXPECT_THAT(folder.names(), testing::UnorderedElementsAre("f3.png", "f9.png"));
  for (const char* shard : {"0/2", "3/2", "auto", "1"})
    EXPECT_EQ(run_program(folder, fmt::format("render demo:shapes --shard {}", shard)).status, 2);
}

TEST_F(LongJobs, JoinTheBandsOfOnePicture) {
  const std::string job = "render demo:shapes --display hogel --size 7x7 --grid 50x43 -o ";
  succeed(job + "plain.png");
  succeed(job + "joined.png --shard 1/3");
  succeed(job + "joined.png --shard 3/3");
  EXPECT_THAT(run_program(folder, "join joined.png").err, HasSubstr("5 of 16 pieces are missing"));
  succeed(job + "joined.png --shard 2/3 --background red");
  EXPECT_THAT(run_program(folder, "join joined.png").err, HasSubstr("11 of 16 pieces are missing"));
  succeed(job + "joined.png --shard 2/3");
  succeed("join joined.png.parts/");
  EXPECT_TRUE(folder.read("joined.png") == folder.read("plain.png"));
  EXPECT_THAT(folder.names(),
              testing::UnorderedElementsAre("plain.png", "joined.png",
                                            testing::MatchesRegex("joined.png.[0-9a-f]{8}.parts")));
}

TEST_F(LongJobs, JoinBandsWithoutDecodingThem) {
  Random random(1);
  for (const bool has_alpha : {false, true}) {
    Image picture({30'000, 45});
    for (Rgba8& pixel : picture.pixels())
      pixel = {static_cast<std::uint8_t>(random.whole(0, 255)), 7, 9,
               static_cast<std::uint8_t>(has_alpha ? random.whole(0, 255) : 255)};
    std::vector<std::string> files;
    for (int y = 0; y < 45; y += 20) {
      Image band({30'000, std::min(20, 45 - y)});
      std::copy_n(picture.row(y), band.pixels().size(), band.row(0));
      files.push_back(folder.write(std::to_string(y), encode_png_file(band, has_alpha)));
    }
    join_png_bands(files, picture.size(), has_alpha, 0, folder.path("all.png"));
    EXPECT_TRUE(read_image(folder.path("all.png")) == picture);
    // Pillow checks the checksums, which our reader does not.
    const auto pillow = start(
        "/usr/bin/python3 -c 'from PIL import Image; Image.open(\"all.png\").verify(); "
        "Image.open(\"all.png\").load()'");
    EXPECT_EQ(pillow->wait(), 0) << pillow->err();
    folder.write("20", folder.read("20").replace(500, 1, "??"));
    EXPECT_THAT(error_of([&] {
                  join_png_bands(files, picture.size(), has_alpha, 0, folder.path("bad.png"));
                }),
                HasSubstr("damaged"));
    EXPECT_FALSE(std::filesystem::exists(folder.path("bad.png")));
  }
}

TEST_F(LongJobs, WriteVideoThatPlayersUnderstand) {
  const std::string job = "render demo:shapes --cues none --turntable --frames 4 --frame-rate 25 ";
  succeed(job + "--display quilt --grid 3x3 --size 35x45 -o .mp4");
  const Json quilt = probe("shapes_qs3x3a0.777778.mp4");
  EXPECT_EQ(quilt["frames"].size(), 4);
  EXPECT_EQ(quilt["streams"][0]["r_frame_rate"], "25/1");
  EXPECT_EQ(quilt["streams"][0]["pix_fmt"], "yuv420p");
  EXPECT_EQ(
      glm::ivec2(quilt["streams"][0]["width"].get<int>(), quilt["streams"][0]["height"].get<int>()),
      glm::ivec2(106, 136));

  succeed(job + "--display side-by-side --size 64x48 -o 'a; b$(c).mp4'");
  EXPECT_THAT(probe("a; b$(c).mp4")["frames"][0].dump(), HasSubstr("left_right"));
  succeed(job + "--display top-bottom --size 64x48 -o s.webm");
  EXPECT_THAT(probe("s.webm")["streams"][0].dump(), HasSubstr("top and bottom"));

  // Interleaved views survive only without loss.
  for (const char* name : {"i.mp4", "i.webm", "i%d.png"})
    succeed(job + "--display interleaved --size 65x47 -o " + name);
  for (const char* name : {"i.mp4", "i.webm"})
    EXPECT_EQ(frames_of(name).at(2), read_image(folder.path("i2.png")));
  EXPECT_THAT(succeed("render demo:shapes --size 64x48 --turntable --frames 2 --fps 5 -o f.mp4"),
              HasSubstr("--frame-rate"));
}

TEST_F(LongJobs, KeepTheLengthOfAFastGif) {
  succeed(
      "render demo:shapes --turntable --cues none --size 40x30 --frame-rate 60 --frames 30 -o "
      "a.gif");
  EXPECT_NEAR(std::stod(probe("a.gif")["streams"][0]["duration"].get<std::string>()), 0.5, 0.03);
}

TEST_F(LongJobs, WiggleBackAndForth) {
  succeed("render demo:shapes --display wiggle --size 120x120 --grid 4x1");
  succeed("render demo:shapes --display wiggle --size 120x120 --grid 4x1 -o v.png");
  const std::vector<Image> frames = frames_of("shapes.gif");
  ASSERT_EQ(frames.size(), 6);
  const std::array views{0, 1, 2, 3, 2, 1};
  for (std::size_t i = 0; i < 6; ++i)
    EXPECT_GT(
        reference::psnr(frames[i], read_image(folder.path(fmt::format("v_view0{}.png", views[i])))),
        33);
}

TEST_F(LongJobs, KeepAVideosFramesThroughEveryFailure) {
  const std::string job = "render demo:shapes --size 400x300 --turntable --frames 40 -o ";
  succeed(job + "plain.mkv");
  const auto expect_to_resume = [&](Process& failed, const char* cause) {
    EXPECT_EQ(failed.wait(), 1);
    EXPECT_THAT(failed.err(), HasSubstr(cause));
    EXPECT_THAT(folder.names(), testing::Each(testing::AnyOf("plain.mkv", "v.mkv.parts", "bin")));
    EXPECT_THAT(succeed(job + "v.mkv --resume"), HasSubstr("from an earlier run"));
    EXPECT_TRUE(frames_of("v.mkv") == frames_of("plain.mkv"));
    std::filesystem::remove(folder.path("v.mkv"));
  };
  const auto interrupted = start("exec $E " + job + "v.mkv");
  wait_until("a frame",
             [&] { return std::filesystem::exists(folder.path("v.mkv.parts/000002.png")); });
  interrupted->signal(SIGINT);
  expect_to_resume(*interrupted, "--resume");

  std::filesystem::create_directory(folder.path("bin"));
  std::filesystem::permissions(
      folder.write("bin/ffmpeg",
                   "#!/bin/sh\nhead -c 2000000 >/dev/null; echo 'out of luck' >&2; exit 1\n"),
      std::filesystem::perms::all);
  expect_to_resume(*start("PATH=$PWD/bin:$PATH $E " + job + "v.mkv"), "out of luck");

  // A limit on the size of files stands for a full disk.
  expect_to_resume(*start("trap '' XFSZ; ulimit -f 400; $E " + job + "v.mkv"), "cannot write");

  succeed(job + "v.mkv --shard 2/2");
  succeed(job + "v.mkv --shard 1/2");
  succeed("join v.mkv");
  EXPECT_TRUE(frames_of("v.mkv") == frames_of("plain.mkv"));
}

TEST_F(LongJobs, MakeTheFoxWalk) {
  SKIP_WITHOUT_SHARED_DATA();
  const std::string fox =
      fmt::format("render {} --size 160x120 --animation ", shared_file("models/Fox.glb"));
  succeed(fox + "walk -o walk.mp4");
  const std::vector<Image> frames = frames_of("walk.mp4");
  ASSERT_EQ(frames.size(), 21);
  EXPECT_LT(reference::psnr(frames[0], frames[5]), 35);
  EXPECT_GT(reference::psnr(frames[20], frames[0]), reference::psnr(frames[0], frames[3]));
  EXPECT_THAT(run_program(folder, fox + "wlak").err, HasSubstr("did you mean 'Walk'"));
}

}  // namespace
}  // namespace epipole::test
