#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/mailbox/unpacker.h"

struct gzFile_s;

namespace nbmilter {

inline constexpr std::string_view kStandardInputName = "-";

inline std::string name_for_users(const std::string& path) {
  return path == kStandardInputName ? "standard input" : path;
}

// A file's bytes, block by block, unpacked if it is compressed, and with LF for the lone CRs of old Mac
// programs.
class FileStream {
 public:
  static constexpr size_t kBlockSize = 64 * 1024;

  // `path` must outlive it.
  FileStream(const std::string& path, bool is_standard_input);

  // Valid until the next call. Full but for the last; empty at the end and after an error.
  std::string_view next_block();
  // Names the file and the cause; empty while all is well.
  const std::string& error() const { return error_; }
  // Whether there may be more than `size` bytes in all. Ask after the first block.
  bool may_exceed(size_t size) const;

 private:
  std::span<char> read_stored();
  std::span<char> read_unpacked();
  void note_end();
  void fail(std::string_view cause);

  const std::string& path_;
  int fd_;  // closed with file_
  // zlib undoes gzip, since libarchive does not verify its checksum.
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string error_;
  bool at_start_ = true;
  bool ended_ = false;
  bool lines_end_in_cr_ = false;
  std::array<char, kBlockSize> block_;
  std::unique_ptr<Unpacker> unpacker_;
  std::vector<char> unpacked_;
};

}  // namespace nbmilter
