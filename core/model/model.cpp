#include "core/model/model.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unicode/uchar.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>

#include "core/classifiers/origins.h"
#include "core/codec/bytes.h"
#include "core/os/files.h"

namespace nbmilter {
namespace {

constexpr std::string_view kMagic = "NBMILTER";
constexpr uint32_t kFormatVersion = 2;
constexpr size_t kChecksumSize = sizeof(uint64_t);
constexpr off_t kMaxFileSize = 1 << 30;

uint64_t checksum(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

const Engine& engine_named(std::string_view name) {
  const Engine* engine = find_engine(name);
  if (engine == nullptr) throw Failure(EX_DATAERR, fmt::format("there is no classifier \"{}\"", name));
  return *engine;
}

void require_enough_mail(size_t ham, size_t spam) {
  std::string missing;
  for (const auto& [count, label] : {std::pair(ham, Label::ham), std::pair(spam, Label::spam)}) {
    if (count >= kMinMessagesToTrain) continue;
    missing += fmt::format("{}{} more {}", missing.empty() ? "" : " and ", kMinMessagesToTrain - count,
                           name_of(label));
  }
  if (missing.empty()) return;
  throw Failure(EX_DATAERR,
                fmt::format("no model built: it takes {} messages of each class, and there are {} "
                            "ham and {} spam; add {}",
                            kMinMessagesToTrain, ham, spam, missing));
}

}  // namespace

std::shared_ptr<const Model> Model::train(const Corpus& corpus, const TrainingSettings& settings) {
  const size_t spam = corpus.count(Label::spam);
  const size_t ham = corpus.size() - spam;
  require_enough_mail(ham, spam);
  const Engine& engine = engine_named(settings.classifier);
  const Training training = engine.train(corpus, settings);

  ByteWriter writer;
  for (const char c : kMagic) writer.put(c);
  writer.put(kFormatVersion);
  writer.put_text(engine.name);
  writer.put(engine.version);
  writer.put(unicode_version());
  writer.put(static_cast<uint32_t>(ham));
  writer.put(static_cast<uint32_t>(spam));
  const bool from_different_places = come_from_different_places(corpus);
  writer.put(from_different_places ? HeldOut() : training.held_out);
  writer.put(static_cast<uint32_t>(from_different_places));
  writer.put_array<char>(training.tables);
  writer.put_array<uint64_t>(SenderHabits::learn(corpus));
  std::string bytes = writer.take();
  writer = {};
  writer.put(checksum(bytes));
  bytes += writer.take();
  return from_bytes(bytes, "just trained");
}

std::shared_ptr<const Model> Model::from_bytes(std::string_view bytes, const std::string& name) {
  PageBuffer copy(bytes.size());
  std::ranges::copy(bytes, copy.span().begin());
  return std::make_shared<const Model>(std::move(copy), name);
}

std::shared_ptr<const Model> Model::from_file(const std::filesystem::path& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  struct stat status{};
  if (fstat(file.get(), &status) != 0) fail_on_file("read", path);
  if (status.st_size > kMaxFileSize) {
    throw UnusableModel(fmt::format("model {}: it is over 1 GB, so it is no model", path.string()));
  }
  // Read, not mapped: a file that someone truncates in place must not crash the daemon.
  PageBuffer bytes(static_cast<size_t>(status.st_size));
  read_up_to(file.get(), bytes.span(), path);
  return std::make_shared<const Model>(std::move(bytes), path.string());
}

Model::Model(PageBuffer bytes, const std::string& name) : bytes_(std::move(bytes)) {
  try {
    parse();
  } catch (const OutdatedModel& outdated) {
    throw OutdatedModel(fmt::format("model {}: {}", name, outdated.what()));
  } catch (const Failure& failure) {
    throw UnusableModel(
        fmt::format("model {}: {}; `nbmilter train` builds a new one from the store", name, failure.what()));
  }
}

void Model::parse() {
  const std::string_view file = bytes();
  if (!file.starts_with(kMagic) || file.size() < kMagic.size() + sizeof kFormatVersion + kChecksumSize) {
    throw Failure(EX_DATAERR, "it is truncated or not an nbmilter model");
  }
  const std::string_view content = file.substr(0, file.size() - kChecksumSize);
  ByteReader reader(content);
  reader.get<uint64_t>();  // the magic
  const auto format = reader.get<uint32_t>();
  if (format > kFormatVersion) {
    throw Failure(EX_DATAERR,
                  fmt::format("it has format version {} and this release reads version {}, so it is "
                              "from a newer release or damaged",
                              format, kFormatVersion));
  }
  const uint64_t sum = checksum(content);
  if (sum != ByteReader(file.substr(content.size())).get<uint64_t>()) {
    throw Failure(EX_DATAERR, "its checksum is wrong, so it is truncated or damaged");
  }

  if (format < kFormatVersion) throw OutdatedModel("it is from an older release; run `nbmilter train`");
  const Engine& engine = engine_named(reader.get_text());
  const auto version = reader.get<uint32_t>();
  if (version != engine.version) {
    const std::string cause =
        fmt::format("it has version {} of the {} features and this release has version {}", version,
                    engine.name, engine.version);
    if (version < engine.version) throw OutdatedModel(cause + "; run `nbmilter train`");
    throw Failure(EX_DATAERR, cause + ", so it is from a newer release");
  }
  info_.id = fmt::format("{:08x}", sum >> 32);
  info_.classifier = engine.name;
  info_.unicode = reader.get<uint32_t>();
  info_.ham = reader.get<uint32_t>();
  info_.spam = reader.get<uint32_t>();
  info_.held_out = reader.get<HeldOut>();
  info_.from_different_places = reader.get<uint32_t>() != 0;
  const auto tables = reader.get_array<char>();
  classifier_ = engine.load({tables.data(), tables.size()});
  habits_ = SenderHabits(reader.get_array<uint64_t>());
}

uint32_t unicode_version() {
  UVersionInfo version{};
  u_getUnicodeVersion(version);
  return version[0] * 100U + version[1];
}

std::filesystem::path live_model_path(const std::filesystem::path& state_dir) {
  return state_dir / "model";
}

std::shared_ptr<const Model> load_live_model(const std::filesystem::path& state_dir) {
  const std::filesystem::path path = live_model_path(state_dir);
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 && errno == ENOENT) return nullptr;
  return Model::from_file(path);
}

}  // namespace nbmilter
