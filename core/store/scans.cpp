#include "core/store/scans.h"

#include "core/codec/packing.h"

namespace nbmilter {

std::vector<uint64_t> read_scan(Database& store, std::string_view mailbox) {
  std::vector<uint64_t> files;
  store.query("SELECT files FROM scans WHERE mailbox = $1", {mailbox}, [&](const Row& row) {
    auto keys = unpack_keys(row.bytes(0));
    if (!keys) store.fail_as_damaged("a list of the files already read is corrupt");
    files = std::move(*keys);
  });
  return files;
}

void write_scan(Database& store, std::string_view mailbox, std::span<const uint64_t> files) {
  store.execute("INSERT INTO scans VALUES ($1, $2) ON CONFLICT (mailbox) DO UPDATE SET files = $2",
                {mailbox, Blob{pack_keys(files)}});
}

void copy_scans(Database& from, Database& to) {
  from.query("SELECT mailbox FROM scans", {},
             [&](const Row& row) { write_scan(to, row.bytes(0), read_scan(from, row.bytes(0))); });
}

}  // namespace nbmilter
