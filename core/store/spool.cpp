#include "core/store/spool.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <random>

#include "core/codec/bytes.h"
#include "core/codec/packing.h"
#include "core/mail/excerpter.h"
#include "core/mail/version1/former_id.h"
#include "core/os/files.h"
#include "core/store/migration.h"
#include "core/text/escape.h"

namespace nbmilter {
namespace {

namespace fs = std::filesystem;

// Each format has a suffix of its own.
constexpr std::string_view kReports = ".records";
constexpr std::string_view kVersion1Reports = ".reports";
constexpr std::string_view kDamaged = ".damaged";
constexpr off_t kMaxFileSize = 16 * kSpoolBatchBytes;
constexpr size_t kMaxMailInFile = 512 << 20;  // unpacked
// The service user must read what Dovecot's user wrote. The folder keeps everyone else out.
constexpr mode_t kFileMode = 0644;

std::vector<fs::path> files_in(const fs::path& folder) {
  if (!fs::exists(folder)) return {};
  return {fs::directory_iterator(folder), fs::directory_iterator()};
}

bool holds_reports(const fs::path& file) {
  return file.extension() == kReports || file.extension() == kVersion1Reports;
}

std::string encode(std::span<const Lesson> reports) {
  ByteWriter writer;
  writer.put(static_cast<uint32_t>(reports.size()));
  for (const auto& [entry, packed_record, former_id] : reports) {
    writer.put(entry.label);
    writer.put(entry.seen_at);
    writer.put_text(entry.user);
    writer.put_text(packed_record);
    writer.put_text(former_id);
  }
  return pack(writer.take());
}

template <class T>
T checked(std::optional<T> unpacked) {
  if (!unpacked) throw Failure(EX_DATAERR, "it is damaged, or larger than any that `learn` writes");
  return std::move(*unpacked);
}

// The writer is less trusted than we are, so each excerpt is made again and its id is worked out here.
std::vector<Lesson> decode(std::string_view bytes, bool is_version1) {
  ByteReader reader(bytes);
  std::vector<Lesson> reports;
  size_t mail_bytes = 0;
  for (auto count = reader.get<uint32_t>(); count > 0; --count) {
    const Label label = reader.get<uint8_t>() != 0 ? Label::spam : Label::ham;
    const Timestamp at = std::min(reader.get<Timestamp>(), current_time());
    const std::string user = user_name(reader.get_text());
    const Record claimed = is_version1 ? Record{{checked(unpack(reader.get_text(), kMaxRecordBytes))}, {}}
                                       : checked(unpack_record(reader.get_text()));
    mail_bytes += claimed.excerpt.bytes.size();
    if (mail_bytes > kMaxMailInFile) throw Failure(EX_DATAERR, "it holds more mail than `learn` writes");
    Record remade = is_version1 ? record_from_version1(claimed.excerpt) : make_record(claimed.excerpt.bytes);
    remade.arrival = claimed.arrival;
    Lesson& report = reports.emplace_back(Lesson::of(remade, label, user, true, at));
    report.former_id =
        is_version1 ? version1::former_id(claimed.excerpt) : printable(reader.get_text().substr(0, 32));
  }
  return reports;
}

// Empty if another process has delivered the file.
std::vector<Lesson> read_reports(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  if (!file && errno == ENOENT) return {};
  const bool is_foreign = !file && (errno == ELOOP || errno == EACCES || errno == ENXIO);
  struct stat status{};
  if (!is_foreign && (!file || fstat(file.get(), &status) != 0)) fail_on_file("read", path);
  if (!S_ISREG(status.st_mode)) throw Failure(EX_DATAERR, "it is not a file that `learn` wrote");
  std::string packed(static_cast<size_t>(std::min(status.st_size, kMaxFileSize)), '\0');
  read_up_to(file.get(), packed, path);

  return decode(checked(unpack(packed, kMaxFileSize)), path.extension() == kVersion1Reports);
}

}  // namespace

void Spool::add(std::span<const Lesson> reports) const {
  if (mkdir(folder_.c_str(), 0700) != 0 && errno != EEXIST) fail_on_file("create", folder_);
  const std::string name = fmt::format("{}-{:08x}{}", current_time(), std::random_device()(), kReports);
  replace_file(folder_ / name, encode(reports), kFileMode);
}

bool Spool::has_reports() const {
  return std::ranges::any_of(files_in(folder_), holds_reports);
}

void Spool::deliver(Database& store, const std::function<void(const std::string&)>& warn) const {
  std::vector<fs::path> files = files_in(folder_);
  std::erase_if(files, std::not_fn(holds_reports));
  std::ranges::sort(files);
  for (const fs::path& file : files) {
    std::vector<Lesson> reports;
    try {
      reports = read_reports(file);
    } catch (const Failure& failure) {
      // Our own trouble, such as a lack of descriptors, says nothing of the file.
      if (failure.exit_status() != EX_DATAERR) throw;
      const fs::path aside = fs::path(file).replace_extension(kDamaged);
      std::ignore = rename(file.c_str(), aside.c_str());
      warn(fmt::format("set aside {}: {}", aside.string(), failure.what()));
      continue;
    }
    record_reports(store, reports);
    fs::remove(file);
  }
}

void Spool::remove_debris() const {
  for (const fs::path& file : files_in(folder_)) {
    if (file.extension() == kDamaged) fs::remove_all(file);
  }
  remove_stale_temporaries(folder_);
}

void remove_stale_temporaries(const fs::path& folder) {
  const auto stale = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  for (const fs::path& file : files_in(folder)) {
    std::error_code gone;
    if (file.extension().string().starts_with(".tmp-") && fs::last_write_time(file, gone) < stale) {
      fs::remove(file, gone);
    }
  }
}

}  // namespace nbmilter
