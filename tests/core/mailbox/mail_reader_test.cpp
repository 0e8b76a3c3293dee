#include "core/mailbox/mail_reader.h"
#include "core/mail/excerpter.h"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <zlib.h>

#include <fstream>
#include <thread>

#include "core/failure.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;
using Kind = MailInput::Kind;
using Texts = std::vector<std::string>;

const std::string kFromLine = "From ann@example.org Sat Jan  2 10:00:00 2027\n";

std::string message(const std::string& subject) {
  return "Subject: " + subject + "\n\nMade up.\n";
}

std::string mbox_of(const Texts& subjects) {
  std::string mbox;
  for (const std::string& subject : subjects) mbox += kFromLine + message(subject) + '\n';
  return mbox;
}

Texts numbers(size_t count) {
  Texts texts;
  for (size_t number = 0; number < count; ++number) texts.push_back(std::to_string(100000 + number));
  return texts;
}

// Each test works in a folder of its own.
class MailReader : public testing::Test {
 protected:
  void SetUp() override {
    std::string folder = fs::temp_directory_path() / "mail-reader-XXXXXX";
    fs::current_path(mkdtemp(folder.data()));
  }
  void TearDown() override {
    const fs::path folder = fs::current_path();
    fs::current_path(start_);
    fs::remove_all(folder);
  }

  static void write(const fs::path& path, const std::string& bytes) {
    fs::create_directories(fs::absolute(path).parent_path());
    std::ofstream(path) << bytes;
  }
  static void append_gzipped(const char* path, const std::string& bytes) {
    gzFile file = gzopen(path, "a");
    gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
    gzclose(file);
  }

  // Returns the subjects.
  Texts read(const std::vector<MailInput>& inputs) {
    mails.clear();
    summary =
        read_mail(inputs, {}, [this](const Mail& mail) { return [this, mail] { mails.push_back(mail); }; });
    EXPECT_EQ(summary.messages, mails.size());
    return each([](const Mail& mail) { return mail.record.excerpt.field("Subject"); });
  }
  Texts read_path(const char* path) { return read({{Kind::path, path, {}}}); }
  std::string failure_of(Kind kind, const char* path) {
    try {
      read({{kind, path, {}}});
    } catch (const Failure& failure) {
      return failure.what();
    }
    return "no failure";
  }

  template <class Property>
  Texts each(Property property) const {
    Texts texts;
    for (const Mail& mail : mails) texts.emplace_back(std::invoke(property, mail));
    return texts;
  }
  Texts labels() const {
    return each([](const Mail& mail) { return name_of(mail.label.value()); });
  }

  std::vector<Mail> mails;
  ReadSummary summary;

 private:
  fs::path start_ = fs::current_path();
};
using MailReaderThreads = MailReader;

TEST_F(MailReader, EveryWayToSaveAMessageGivesOneExcerpt) {
  const std::string plain = "Subject: a\n\nFrom me\n";
  write("m/plain", plain);
  write("m/crlf", "Subject: a\r\n\r\nFrom me\r\n");
  write("m/cr", "Subject: a\r\rFrom me\r");
  write("m/bom.eml", "\xEF\xBB\xBF" + plain);
  write("m/mbox", "\xEF\xBB\xBF\n" + kFromLine + "Subject: a\n\n>From me\n\n");
  append_gzipped("m/packed", plain);
  read_path("m");
  EXPECT_EQ(each([](const Mail& mail) { return mail.record.excerpt.bytes; }),
            Texts(6, make_record(plain).excerpt.bytes));
}

TEST_F(MailReader, NumbersTheMessagesOfAnMboxThatHasSeveral) {
  write("m/many", mbox_of({"a", "b"}));
  write("m/one", mbox_of({"c"}));
  read_path("m/");
  EXPECT_EQ(each(&Mail::source), (Texts{"m/many:1", "m/many:2", "m/one"}));
  EXPECT_EQ(each(&Mail::folder), (Texts{"m/many", "m/many", "m"}));
}

TEST_F(MailReader, ReadsAMaildirAndItsSubfoldersButNotTmp) {
  write("m/cur/1:2,S", kFromLine + message("read") + '\n' + mbox_of({"quoted in a body"}));
  write("m/new/2", message("unread"));
  write("m/tmp/3", message("half written"));
  write("m/.Lists/cur/4:2,S", message("list"));
  write("m/dovecot-uidlist", "3 V1 N2\n1 :1\n");
  write("m/dovecot.index.cache", std::string("\1\10\0\0", 4) + "\nSubject: read\n");
  EXPECT_EQ(read_path("m"), (Texts{"list", "read", "unread"}));
  EXPECT_EQ(each(&Mail::folder), (Texts{"m/.Lists", "m", "m"}));
  EXPECT_EQ(summary.not_mail.size(), 2U);
  EXPECT_EQ(read_path("m/cur"), Texts{"read"});
}

TEST_F(MailReader, AFolderWithALabelOfItsOwnIsNoPartOfTheOneAroundIt) {
  write("m/cur/1", message("wanted"));
  write("m/.Bad/cur/2", message("unwanted"));
  write("m/worse", mbox_of({"worse"}));
  EXPECT_EQ(read({{Kind::path, "m", Label::ham},
                  {Kind::path, "./m/.Bad", Label::spam},
                  {Kind::path, "m/worse", Label::spam}}),
            (Texts{"wanted", "unwanted", "worse"}));
  EXPECT_EQ(labels(), (Texts{"ham", "spam", "spam"}));
}

TEST_F(MailReader, JunkAndTrashAreNoPartOfAFolderOfHam) {
  write("m/.Junk/cur/1", message("junk"));
  write("m/Trash", mbox_of({"trash"}));
  write("m/spam.eml", message("on spam"));
  EXPECT_EQ(read({{Kind::path, "m", Label::ham}}), Texts{"on spam"});
  EXPECT_EQ(summary.not_ham, (Texts{"m/.Junk", "m/Trash"}));
  EXPECT_EQ(read({{Kind::path, "m/Trash", Label::ham}}), Texts{"trash"});
  EXPECT_EQ(read_path("m").size(), 3U);
}

TEST_F(MailReader, ReadsThunderbirdFolders) {
  write("m/Inbox",
        "From - Sat Jan 02 10:00:00 2027\r\nX-Mozilla-Status: 0009\r\nSubject: deleted\r\n\r\n"
        "From - Sat Jan 02 10:00:00 2027\r\nX-Mozilla-Status: 0001\r\nSubject: kept\r\n\r\n");
  write("m/Inbox.msf", "// <!-- <mdb:mork:z v=\"1.4\"/> -->\n");
  write("m/Inbox.sbd/Work", mbox_of({"work"}));
  EXPECT_EQ(read_path("m"), (Texts{"kept", "work"}));
  EXPECT_EQ(summary.not_mail, Texts{"m/Inbox.msf"});
}

TEST_F(MailReader, CountsWhatIsNotMailAndNamesWhatCannotBeRead) {
  write("m/config.yaml", "listen: here\nprior: 0.5\n");
  write("m/empty", "");
  write("m/letter", "From the desk of Ann\nDear all,\n");
  write("m/mail", message("a"));
  mkfifo("m/fifo", 0600);
  fs::create_directory_symlink(".", "m/loop");
  fs::create_symlink("nowhere", "m/broken");
  EXPECT_EQ(read_path("m"), Texts{"a"});
  EXPECT_EQ(summary.not_mail, (Texts{"m/fifo", "m/config.yaml", "m/empty", "m/letter"}));
  EXPECT_EQ(summary.errors, Texts{"cannot read m/broken: No such file or directory"});
}

TEST_F(MailReader, SaysWhenMailOrAnIndexIsUtf16) {
  std::string wide = "\xFF\xFE";
  for (const char c : message("a")) wide += {c, '\0'};
  write("wide", wide);
  EXPECT_EQ(read({{Kind::path, "wide", {}}, {Kind::maildir_entry, "wide", {}}}), Texts{});
  EXPECT_EQ(summary.unread["it is UTF-16; save it as UTF-8"], Texts(2, "wide"));
  EXPECT_EQ(failure_of(Kind::index, "wide"), "wide is UTF-16; save it as UTF-8");
}

TEST_F(MailReader, ReadsEveryMemberOfAGzipFile) {
  append_gzipped("m.gz", mbox_of({"a"}));
  append_gzipped("m.gz", mbox_of({"b"}));
  EXPECT_EQ(read_path("m.gz"), (Texts{"a", "b"}));
}

TEST_F(MailReader, NamesATruncatedGzipFileAndGivesNoHalfMessage) {
  append_gzipped("one.gz", message("a"));
  fs::resize_file("one.gz", fs::file_size("one.gz") - 10);
  EXPECT_EQ(read_path("one.gz"), Texts{});
  EXPECT_EQ(summary.errors, Texts{"cannot read one.gz: its gzip data is truncated"});

  append_gzipped("many.gz", mbox_of(numbers(5000)));
  fs::resize_file("many.gz", fs::file_size("many.gz") / 2);
  const Texts subjects = read_path("many.gz");
  EXPECT_GT(subjects.size(), 1000U);
  EXPECT_EQ(subjects, numbers(subjects.size()));
  EXPECT_EQ(summary.errors.size(), 1U);
}

TEST_F(MailReader, EachLineOfAnIndexIsOneMessage) {
  write("m/a b", mbox_of({"a", "quoted"}));
  write("m/odd", "no header\n");
  write("lists/index", "\xEF\xBB\xBFspam ../m/a b \r\n\r\n# note\r\nHam\t\"../m/odd\"\rham " +
                           fs::absolute("m/a b").string() + "\nham gone");
  EXPECT_EQ(read({{Kind::index, "lists/index", {}}}), (Texts{"a", "", "a"}));
  EXPECT_EQ(labels(), (Texts{"spam", "ham", "ham"}));
  EXPECT_EQ(summary.errors, Texts{"cannot read lists/gone: No such file or directory"});
}

TEST_F(MailReader, RefusesABadInputBeforeAnyWork) {
  write("a", message("a"));
  write("index", "ham a\r\n\r\njunk a\r\n");
  EXPECT_EQ(failure_of(Kind::index, "index"),
            R"(index:3: expected "spam PATH" or "ham PATH", found "junk a")");
  EXPECT_TRUE(mails.empty());
  EXPECT_EQ(failure_of(Kind::path, "gone"), "cannot read gone: No such file or directory");
}

TEST_F(MailReaderThreads, KeepsTheOrderOfManyFilesAndLargeMboxes) {
  const Texts files = numbers(300);
  const Texts large = numbers(20000);
  for (const std::string& name : files) write("m/" + name, message(name));
  write("m/large", mbox_of(large));
  write("m/last", message("last"));
  Texts all = files;
  all.insert(all.end(), large.begin(), large.end());
  all.emplace_back("last");
  EXPECT_EQ(read_path("m"), all);
}

TEST_F(MailReaderThreads, ReadsANamedPipe) {
  mkfifo("pipe", 0600);
  const std::jthread writer([] { write("pipe", mbox_of(numbers(20000))); });
  EXPECT_EQ(read_path("pipe"), numbers(20000));
}

TEST_F(MailReaderThreads, PassesOnWhatTheWorkThrows) {
  write("large", mbox_of(numbers(20000)));
  const MailWork work = [](const Mail& mail) -> std::function<void()> {
    if (mail.source == "large:777") throw Failure(EX_IOERR, "no room");
    return {};
  };
  EXPECT_THROW(read_mail(std::vector<MailInput>{{Kind::path, "large", {}}}, {}, work), Failure);
}

}  // namespace
}  // namespace nbmilter
