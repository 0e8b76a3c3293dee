#include <gtest/gtest.h>

#include "core/evaluation/chart.h"
#include "core/evaluation/structures.h"
#include "core/evaluation/table.h"
#include "core/mail/excerpter.h"

namespace nbmilter {
namespace {

Table table_of(std::vector<std::vector<std::string>> rows) {
  return {{{"term", false}, {"n"}}, std::move(rows)};
}

TEST(Table, AlignsWideCharactersAndEscapesControls) {
  EXPECT_EQ(table_of({{"发票", "10"}, {"a\tb", "2"}}).text(), "term     n\n发票    10\na\\x09b   2\n");
}

TEST(Table, CsvRunsNoFormula) {
  EXPECT_EQ(table_of({{"=1+1", "-1"}, {"@a", "2"}, {" +a", "3"}, {"a,\"b\"", "4"}, {"a;=b", "5"}}).csv(),
            "term,n\n'=1+1,-1\n'@a,2\n\"' +a\",3\n\"a,\"\"b\"\"\",4\n\"a;=b\",5\n");
}

TEST(Table, HtmlAndJsonKeepTextAsText) {
  EXPECT_NE(table_of({{"<b>", "1"}}).html().find("<td>&#60;b&#62;</td>"), std::string::npos);
  EXPECT_EQ(table_of({{"\"", "1"}}).json(), "{\"term\":\"\\\"\",\"n\":1}\n");
}

TEST(Axis, CoversItsRangeWithRoundTicks) {
  const Axis axis = Axis::linear("", -13, 21);
  EXPECT_EQ(axis.ticks.front().label, "-15");
  EXPECT_EQ(axis.ticks.back().label, "25");
  EXPECT_DOUBLE_EQ(axis.position(5), 0.5);
  EXPECT_DOUBLE_EQ(axis.position(1000), 1);
  EXPECT_EQ(Axis::linear("", 2, 2).ticks.size(), 2U);
}

TEST(Structures, NestAsTheMessageDoes) {
  const auto structure = [](std::string_view text) {
    return mime_structure(read_message(make_record(text)));
  };
  EXPECT_EQ(structure("Subject: a\n\nhello\n"), "text/plain");
  EXPECT_EQ(structure("Content-Type: multipart/mixed; boundary=a\n\n"
                      "--a\nContent-Type: multipart/alternative; boundary=b\n\n"
                      "--b\n\nhello\n--b\nContent-Type: text/html\n\nhello\n--b--\n"
                      "--a\nContent-Type: image/png\n\nxyz\n--a--\n"),
            "multipart(multipart(text/plain, text/html), image/png)");
}

}  // namespace
}  // namespace nbmilter
