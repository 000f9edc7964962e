#include "io/table.h"

#include "support/support.h"

namespace epipole::test {
namespace {

// Unreadable cells are -1.
std::vector<double> numbers_of(std::string_view text) {
  const Table table(text, [](const auto& names) {
    return std::ranges::count(names, "x") > 0 && names.size() > 1;
  });
  std::vector<double> numbers;
  table.for_each_row([&](std::size_t /*line*/, Table::Cells cells) {
    for (const std::string_view cell : cells) numbers.push_back(table.number(cell).value_or(-1));
    return true;
  });
  return numbers;
}

TEST(Tables, GiveTheSameNumbersHoweverTheyAreSaved) {
  for (const char* text :
       {"x,y\n1.5,2\n3,-4.25\n", "1.5,2\n3,-4.25", "1,5;2\r\n3;-4,25\r\n", "1,5 2\n  3 \t -4,25\n",
        "1.5, 2\n3, -4.25\n", "\"1,5\",\"2\"\n\"3\",\"-4,25\"\n",
        "Survey 7, north\nX|Y\n1.5|2\n\n3|\u22124.25\n", "# x y\n1.5,2\n# gap\n3,-4.25\n",
        "//X,Y\n1.5,2\n3,-4.25\n", "east\tnorth\n1.5\t2\t\n3\t-425e-2\t\n",
        "2\n1.5 2\r\r\n3 -4.25\r\r\n"})
    EXPECT_THAT(numbers_of(text), testing::ElementsAre(1.5, 2, 3, -4.25)) << text;
}

TEST(Tables, ReadThousandsOnlyWhereTheFileShowsItsMarks) {
  EXPECT_THAT(numbers_of("x;y\n1.234;2,5\n1.234.567,5;1,234"),
              testing::ElementsAre(1234, 2.5, 1234567.5, 1.234));
  EXPECT_THAT(numbers_of("x,y\n\"1,234\",2.5\n1.234,0"), testing::ElementsAre(1234, 2.5, 1.234, 0));
  EXPECT_THAT(error_of([] { numbers_of("x\ty\n1,234\t2\n"); }),
              HasSubstr("could be 1.234 or 1234"));
}

TEST(Tables, FollowQuotesOverLines) {
  EXPECT_THAT(numbers_of("name,x\n\"a\n# b, \"\"c\"\"\",7\nd,8"),
              testing::ElementsAre(-1, 7, -1, 8));
  EXPECT_THAT(error_of([] { numbers_of("name,x\na,1\n\"b,7\nd,8"); }),
              HasSubstr("line 3: a quote is never closed"));
}

}  // namespace
}  // namespace epipole::test
