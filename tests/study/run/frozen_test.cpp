#include "study/run/frozen.h"

#include "epipole/version.h"
#include "platform/file.h"
#include "support/support.h"

namespace epipole::test {
namespace {

TEST(Frozen, APlanOfVersionOneKeepsItsDecisions) {
  Folder folder;
  std::filesystem::create_directory(folder.path("r.frozen"));
  folder.write("r.frozen/plan.json", read_file(EPIPOLE_SOURCE_DIR "/tests/samples/plan-1.json"));
  const study::Protocol protocol = study::read_protocol(
      {EPIPOLE_SOURCE_DIR "/tests/samples/protocol-1.json", {{"repetitions", "1"}}});
  study::Frozen frozen(folder.path("r.csv"), protocol, true);
  EXPECT_THAT(frozen.decision("\"automatic\" (auto)", [] { return "anew"; }),
              HasSubstr("proximity-luminance"));
  frozen.decision("another", [] { return "anew"; });
  EXPECT_EQ(study::Frozen(folder.path("r.csv"), protocol, true).drawn_by(), "0.1.0");
}

TEST(Frozen, ANewPlanNamesThisVersion) {
  const Folder folder;
  const study::Protocol protocol = study::read_protocol({"depth-estimation"});
  const study::Frozen first(folder.path("r.csv"), protocol, false);
  EXPECT_EQ(study::Frozen(folder.path("r.csv"), protocol, true).drawn_by(), version());
}

}  // namespace
}  // namespace epipole::test
