#include "epipole/options.h"

#include "epipole/view.h"
#include "support/support.h"

namespace epipole::test {
namespace {

TEST(OptionTable, KeywordsTakeTypedValuesInTheTablesOrder) {
  RenderArguments arguments;
  const OptionTable table = options_of(arguments);
  std::string error;
  ASSERT_TRUE(set_keywords(table,
                           {{"aa", 3.0},
                            {"culling", false},
                            {"no_reuse", true},
                            {"no_lod", false},
                            {"size", std::vector{64.0, 48.0}},
                            {"colour_map", std::string("magma")},
                            {"task", std::map<std::string, std::string>{{"shape", "0.5"}}}},
                           error));
  const RenderJob& job = arguments.settle();
  EXPECT_EQ(job.options.anti_aliasing, 3);
  EXPECT_FALSE(job.options.accelerations.culling || job.options.accelerations.reuse);
  EXPECT_EQ(job.options.accelerations.levels_of_detail, std::nullopt);
  EXPECT_EQ(job.display.view_size(), glm::ivec2(64, 48));
  EXPECT_EQ(job.scene.data.colour_map, "magma");
  EXPECT_EQ(job.options.cues.tasks, (TaskWeights{{"shape", 0.5}}));

  EXPECT_FALSE(set_keywords(table, {{"aa", 1.0}, {"turntabel", false}}, error));
  EXPECT_THAT(error, HasSubstr("did you mean 'turntable'"));
  EXPECT_EQ(job.options.anti_aliasing, 3);
  EXPECT_EQ(error_of([&] {
              set_keywords(table, {{"aa", 9.0}}, error);
            }),
            "--aa: anti-aliasing must be from 1 to 8, not 9");
  EXPECT_THAT(error_of([&] {
                set_keywords(table, {{"aa", true}}, error);
              }),
              HasSubstr("other than True or False"));
}

TEST(OptionTable, MessagesAreRespeltAsKeywords) {
  RenderArguments arguments;
  const OptionTable table = options_of(arguments);
  for (const auto& [before, after] :
       {std::pair{"add --turntable, or --cues auto,rocking",
                  R"(add turntable=True, or cues="auto,rocking")"},
        {"--depth is unused; use --renderer cpu", R"(depth is unused; use renderer="cpu")"},
        {"or --frames 1 (--key and --host-key)", "or frames=1 (key and host_key)"},
        {"--aa: no; try --no-sharing", "aa: no; try sharing=False"},
        {"'-o .mp4' names it so", R"('output=".mp4"' names it so)"},
        {"a--force, '--force', --force.glb and --xwayland",
         "a--force, '--force', --force.glb and --xwayland"}})
    EXPECT_EQ(with_keywords(before, table), after);
}

TEST(OptionTable, WhatAnOptionGivesSetsTheSameAgain) {
  WithDisplay<ViewJob> arguments;
  int checked = 0;
  for (const Option& option : options_of(arguments)) {
    if (!option.get || option.repeats || !(option.range || option.choices)) continue;
    const OptionValue value = option.range ? OptionValue(option.range->y) : option.choices().back();
    const std::vector<std::string> before = option.get();
    set_option(option, value);
    const std::vector<std::string> after = option.get();
    EXPECT_NE(after, before) << option.name;
    set_option(option, after.at(0));
    EXPECT_EQ(option.get(), after) << option.name;
    ++checked;
  }
  EXPECT_GT(checked, 20);
}

}  // namespace
}  // namespace epipole::test
