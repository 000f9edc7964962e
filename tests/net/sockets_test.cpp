// Hosts and receivers on loopback: who gets in, and what is said when not.

#include <zmq.hpp>

#include "epipole/shapes.h"
#include "epipole/stream.h"
#include "net/codec/frame_encoder.h"
#include "net/transport/keys.h"
#include "net/transport/sockets.h"
#include "support/process.h"
#include "support/support.h"
#include "support/swarm.h"

namespace epipole::test {
namespace {

constexpr const char* any_port = "tcp://127.0.0.1:0";

TEST(Sockets, ForwardingKeepsInstructionsAtHome) {
  Host host({any_port});
  Receiver receiver({host.address()});
  Scene scene;
  const auto cube = scene.cache(shapes::cube());
  scene.clear();
  scene.draw(cube, moved({1, 0, 0}));
  scene.forward(false);
  scene.draw(cube, moved({2, 0, 0}));
  scene.forward(true);
  scene.draw(cube, moved({3, 0, 0}));
  const Frame local = scene.finish();
  EXPECT_EQ(local.draws.size(), 3);
  EXPECT_EQ(host.publish(local), 1);
  const Frame remote = receiver.next().frame;
  ASSERT_EQ(remote.draws.size(), 2);
  EXPECT_EQ(remote.draws[1].world_from_mesh, moved({3, 0, 0}));

  scene.forward(false);
  scene.clear();
  scene.draw(cube);
  EXPECT_EQ(host.publish(scene.finish()), 1);
  EXPECT_FALSE(receiver.next(0.2));
}

TEST(Sockets, ADisplayThatJoinsGetsWhatWasLastPublished) {
  Host host({any_port});
  Scene scene;
  const auto cube = scene.cache(shapes::cube());
  // This mesh takes far longer to encode than a display takes to join.
  const auto fine = scene.cache(shapes::torus(0.5F, 0.2F, 600, 400));
  for (const auto mesh : {cube, fine}) {
    scene.clear();
    scene.draw(mesh);
    const std::uint64_t number = host.publish(scene.finish());
    EXPECT_EQ(Receiver({host.address()}).next().stamp.number, number);
  }
}

TEST(Sockets, APortInUseAndASilentHostAreNamed) {
  // It listens, so that the port is this test's own, and never answers.
  zmq::context_t context;
  zmq::socket_t mute(context, zmq::socket_type::router);
  mute.bind(any_port);
  const std::string address = mute.get(zmq::sockopt::last_endpoint);
  EXPECT_THAT(error_of([&] { const Host host({address}); }), HasSubstr("the port is in use"));
  EXPECT_THAT(error_of([&] {
                Receiver({address, {.timeout = 0.3}}).next();
              }),
              HasSubstr("no answer for 0.3 s"));
}

TEST(Sockets, BeyondLoopbackAHostNeedsKeys) {
  for (const char* address : {"tcp://*:0", "tcp://0.0.0.0:0", "tcp://[::]:0"})
    EXPECT_THAT(error_of([&] { const Host host({address}); }), HasSubstr("--insecure")) << address;
}

TEST(Sockets, ABadPeerIsRefusedAndTheOthersGoOn) {
  std::string warnings;
  Host host({any_port}, [&](const std::string& text) { warnings += text; });
  Receiver receiver({host.address()});
  zmq::context_t context;
  zmq::socket_t stranger(context, zmq::socket_type::dealer);
  stranger.set(zmq::sockopt::linger, 0);
  stranger.connect(host.address());
  int step = 0;
  for (const std::size_t size : {0, 20, 5000}) {
    stranger.send(zmq::buffer(std::string(size, 'x')));
    zmq::message_t answer;
    ASSERT_TRUE(stranger.recv(answer));
    EXPECT_NE(net::Message(answer.to_string(), 1000).as<wire::Refusal>(), nullptr);
    host.publish(rich_frame(++step));
    EXPECT_TRUE(same_content(receiver.next().frame, rich_frame(step)));
  }
  EXPECT_THAT(warnings, HasSubstr("past the limit of 1024"));
}

TEST(Sockets, AHostThatNeverSendsWhatItNamesIsGivenUpOn) {
  zmq::context_t context;
  zmq::socket_t host(context, zmq::socket_type::router);
  host.set(zmq::sockopt::linger, 0);
  host.bind(any_port);
  const std::string frame = net::FrameEncoder().encode(rich_frame(), {1, 1, 1}).message;
  Receiver receiver({host.get(zmq::sockopt::last_endpoint), {.timeout = 2}});
  const auto answer_with_the_frame = [&] {
    const auto parts = net::receive(host);
    return parts.empty() || net::send(host, {parts[0].to_string_view(), frame});
  };
  EXPECT_THAT(error_of([&] {
                while (answer_with_the_frame() && !receiver.next(0.001)) continue;
              }),
              HasSubstr("does not send a resource"));
}

class Keys : public testing::Test {
 protected:
  // What a display with this access is told, or "no error" if it gets the frame.
  static std::string join(Host& host, const Access& access) {
    host.publish(rich_frame());
    Receiver receiver({host.address(), access});
    std::string error =
        error_of([&] { EXPECT_TRUE(same_content(receiver.next().frame, rich_frame())); });
    EXPECT_EQ(receiver.bytes_received() == 0, error != "no error");
    return error;
  }

  Folder folder;
  KeyFiles lab = make_keys(folder.path("lab"));
  KeyFiles wall = make_keys(folder.path("wall"));
  KeyFiles guest = make_keys(folder.path("guest"));
};

TEST_F(Keys, OnlyAnAllowedDisplayGetsAnything) {
  Host host({any_port, lab.secret_key, {wall.public_key}});
  EXPECT_EQ(join(host, {wall.secret_key, lab.public_key}), "no error");
  EXPECT_THAT(join(host, {guest.secret_key, lab.public_key}), HasSubstr("does not allow"));
  EXPECT_THAT(join(host, {wall.secret_key, guest.public_key, 1}), HasSubstr("probably wrong"));
  EXPECT_THAT(join(host, {.timeout = 1}), HasSubstr("needs keys"));
}

TEST_F(Keys, AListMayBeJoinedAndSavedAnyWay) {
  std::string list = "\xEF\xBB\xBF# Displays\n\n" + folder.read("guest.public") + "  " +
                     folder.read("wall.public");
  std::ranges::transform(list, list.begin(),
                         [](char c) { return c == '\n' ? '\r' : std::toupper(c); });
  Host host({any_port, lab.secret_key, {folder.write("list.txt", list)}});
  for (const KeyFiles& keys : {wall, guest})
    EXPECT_EQ(join(host, {keys.secret_key, lab.public_key}), "no error");
}

TEST_F(Keys, FilesOfTheFirstVersionOpenWithOrWithoutItsMark) {
  const std::string stem = std::string(EPIPOLE_SOURCE_DIR) + "/tests/samples/key-1";
  const net::Key key = net::read_public_key(stem + ".public");
  EXPECT_EQ(net::public_key_of(net::read_secret_key(stem + ".secret")), key);
  const std::string line = "public " + net::to_hex(key);
  EXPECT_EQ(net::read_public_key(folder.write("bare", line)), key);
  EXPECT_THAT(folder.read("lab.public"), testing::StartsWith("# Epipole keys, version 1\n"));
  EXPECT_THAT(error_of([&] {
                net::read_public_key(folder.write("later", "# Epipole keys, version 2\n" + line));
              }),
              HasSubstr("later release"));
}

TEST_F(Keys, AreKeptSafeAndNotMixedUp) {
  EXPECT_EQ(std::filesystem::status(lab.secret_key).permissions(), std::filesystem::perms(0600));
  const std::string secret = folder.read("lab.secret");
  EXPECT_THAT(error_of([&] { make_keys(folder.path("lab")); }), HasSubstr("never replaced"));
  EXPECT_EQ(folder.read("lab.secret"), secret);
  EXPECT_THAT(error_of([&] {
                const Host host({any_port, lab.public_key, {wall.public_key}});
              }),
              HasSubstr("a secret one is needed"));
}

}  // namespace
}  // namespace epipole::test
