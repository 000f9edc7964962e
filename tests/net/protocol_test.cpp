// Both ends of the protocol, joined without sockets.

#include <deque>

#include "epipole/shapes.h"
#include "fuzz/stream_target.h"
#include "net/server.h"
#include "net/session.h"
#include "platform/file.h"
#include "support/support.h"
#include "support/swarm.h"

namespace epipole::test {
namespace {

using namespace net;

struct Pair {
  explicit Pair(const ReceiverOptions& options = {})
      : session(options, [this](std::string_view message) { to_host.emplace_back(message); }) {}

  void publish(const Frame& frame) { server.publish(encoder.encode(frame, {epoch, ++number, 1})); }

  // Carries at most `messages` to the display.
  std::optional<StreamFrame> pull(int messages = 100'000) {
    session.ask();
    for (; messages > 0; --messages) {
      for (; !to_host.empty(); to_host.pop_front()) server.handle("display", to_host.front());
      if (to_display.empty()) break;
      const std::string message = to_display.front();
      to_display.pop_front();
      bytes += message.size();
      if (auto frame = session.handle(message)) return frame;
      session.ask();
    }
    return std::nullopt;
  }

  std::deque<std::string> to_host;
  std::deque<std::string> to_display;
  std::size_t bytes = 0;
  std::uint64_t epoch = 5;
  std::uint64_t number = 0;
  Notices notices;
  FrameEncoder encoder;
  Server server{[this](const std::string& /*peer*/, std::string_view message) {
                  to_display.emplace_back(message);
                  return true;
                },
                notices};
  Session session;
};

TEST(Protocol, EveryFieldArrivesExactly) {
  Pair pair;
  pair.publish(rich_frame());
  const Frame received = pair.pull().value().frame;
  EXPECT_TRUE(same_content(received, rich_frame()));
  EXPECT_FALSE(same_content(received, rich_frame(1)));
}

TEST(Protocol, ResourcesTravelOnceEvenFromAnotherHost) {
  Swarm swarm({.objects = 1000, .morphing = false, .megabytes = 10});
  Pair pair;
  pair.publish(swarm.frame(1));
  ASSERT_TRUE(pair.pull());
  EXPECT_GT(std::exchange(pair.bytes, 0), 10'000'000);
  pair.publish(swarm.frame(2));
  ASSERT_TRUE(pair.pull());
  EXPECT_LT(std::exchange(pair.bytes, 0), 1000 * 100);

  pair.encoder = {};
  pair.epoch = 6;
  pair.number = 0;
  pair.publish(Swarm({.objects = 3, .morphing = false, .megabytes = 10}).frame(1));
  EXPECT_EQ(pair.pull().value().stamp.epoch, 6);
  EXPECT_LT(pair.bytes, 2000);
}

TEST(Protocol, ADisplayGetsTheNewestAndARecorderGetsAll) {
  for (const bool every_frame : {false, true}) {
    Pair pair({.every_frame = every_frame});
    pair.publish(rich_frame(1));
    pair.pull();
    for (int step = 2; step < 6; ++step) pair.publish(rich_frame(step));
    EXPECT_TRUE(same_content(pair.pull().value().frame, rich_frame(every_frame ? 2 : 5)));
  }
}

TEST(Protocol, ALateDisplayCanHaveTheFrameThatBeganTheScene) {
  Pair pair({.with_key_frame = true});
  for (int step = 1; step < 6; ++step) pair.publish(rich_frame(step));
  const StreamFrame received = pair.pull().value();
  EXPECT_TRUE(same_content(received.frame, rich_frame(5)));
  EXPECT_TRUE(same_content(*received.key, rich_frame(1)));
}

TEST(Protocol, AnotherFrameIsNotPassedOffAsTheKeyFrame) {
  Pair pair({.with_key_frame = true});
  pair.number = 7;
  pair.publish(rich_frame());
  EXPECT_EQ(pair.pull().value().key, nullptr);
}

TEST(Protocol, FramesAreWholeHoweverTheLinkBreaks) {
  Random random(4);
  Swarm swarm({});
  Swarm expected({});
  Pair pair;
  int frames = 0;
  for (int round = 0; round < 600; ++round) {
    for (int i = random.whole(0, 4); i > 0; --i) pair.publish(swarm.frame(pair.number + 1));
    if (random.whole(0, 9) == 0) {
      pair.to_host.clear();
      pair.to_display.clear();
      pair.session.restart();
    }
    if (const auto next = pair.pull(random.whole(1, 4))) {
      ASSERT_TRUE(same_content(next->frame, expected.frame(next->stamp.number))) << round;
      ++frames;
    }
  }
  EXPECT_GT(frames, 80);
}

TEST(Protocol, BadMessagesAreRefusedWithTheirCause) {
  Builder later;
  wire::FinishMessageBuffer(later, wire::CreateMessage(later, wire_version + 1));
  const std::string ping = make_message(wire::CreatePing);
  Pair pair;
  for (const auto& [message, cause] : std::vector<std::pair<std::string, std::string>>{
           {bytes_of(later), "version 2"},
           {"GET / HTTP/1.1\r\n\r\n", "not one of Epipole's"},
           {ping.substr(0, ping.size() - 9), "malformed"},
           {ping + std::string(limits::message_bytes, ' '), "past the limit"}}) {
    EXPECT_THAT(error_of([&, bytes = message] { pair.session.handle(bytes); }), HasSubstr(cause));
    pair.server.handle("stranger", message);
    const Message answer(pair.to_display.back(), limits::message_bytes);
    EXPECT_THAT(reason_of(*answer.as<wire::Refusal>()), HasSubstr(cause));
  }
  pair.to_display.clear();
  pair.publish(rich_frame());
  EXPECT_TRUE(pair.pull());
}

TEST(Protocol, AResourceMustMatchItsName) {
  Pair pair;
  pair.publish(frame_of({{shapes::sphere()}}));
  while (pair.to_display.empty() || pair.to_display.front().size() < 60'000) {
    ASSERT_FALSE(pair.pull(1));
    for (; !pair.to_host.empty(); pair.to_host.pop_front())
      pair.server.handle("display", pair.to_host.front());
  }
  pair.to_display.front()[30'000] ^= 1;
  EXPECT_THAT(error_of([&] { pair.pull(); }), HasSubstr("name"));
}

TEST(Protocol, ASceneBeyondTheCacheIsRefusedBeforeItIsFetched) {
  Pair pair({.cache_bytes = 5'000'000});
  pair.publish(Swarm({.megabytes = 10}).frame(1));
  EXPECT_THAT(error_of([&] { pair.pull(); }), HasSubstr("5000000"));
  EXPECT_LT(pair.bytes, 10'000);
}

TEST(StreamLimits, OneDisplayTooManyIsRefused) {
  Pair pair;
  pair.session.ask();
  for (std::size_t i = 0; i < limits::displays; ++i)
    pair.server.handle(std::to_string(i), pair.to_host.front());
  pair.publish(rich_frame());
  EXPECT_THAT(error_of([&] { pair.pull(); }), HasSubstr("1024"));
}

TEST(StreamLimits, TooManyUsesOfLightsAreRefused) {
  Frame frame = frame_of({{shapes::cube()}});
  frame.draws.resize(101, frame.draws[0]);
  std::vector<Light> lights(1000);
  for (Draw& draw : frame.draws) {
    lights[0].ambient.x += 0.001F;
    draw.lights = std::make_shared<std::vector<Light>>(lights);
  }
  Pair pair;
  EXPECT_THAT(error_of([&] { pair.publish(frame); }), HasSubstr("100000"));
  frame.draws.pop_back();
  pair.publish(frame);
  EXPECT_EQ(pair.pull().value().frame.draws.size(), 100);
}

TEST(StreamLimits, AHugeResourceIsRefusedByItsName) {
  ResourceStore store(limits::stream_cache_bytes);
  EXPECT_EQ(store.lacks({.size = limits::resource_bytes}).size(), 1);
  EXPECT_THAT(error_of([&] { store.lacks({.size = limits::resource_bytes + 1}); }),
              HasSubstr("2000000000"));
}

TEST(Protocol, TheFuzzersCorpusIsReplayed) {
  FuzzOutcome total;
  for (const auto& entry :
       std::filesystem::directory_iterator(EPIPOLE_SOURCE_DIR "/tests/fuzz/corpus")) {
    const FuzzOutcome outcome = feed_stream(read_file(entry.path()));
    total = {total.frames + outcome.frames, total.refusals + outcome.refusals,
             total.answers + outcome.answers};
  }
  EXPECT_GT(total.frames, 5);
  EXPECT_GT(total.refusals, 50);
  EXPECT_GT(total.answers, 2);
}

}  // namespace
}  // namespace epipole::test
