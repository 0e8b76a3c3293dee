#include "core/text/charset.h"

#include <algorithm>
#include <stdexcept>

#include "core/text/ascii.h"
#include "core/text/utf8.h"

namespace nbmilter {
namespace {

struct Superset {
  const char* label;
  const char* converter;
};

// Compared by ucnv_compareNames, which passes over case and punctuation.
// clang-format off
constexpr auto kSupersets = std::to_array<Superset>({
    {"us-ascii", "windows-1252"}, {"ascii", "windows-1252"}, {"ansi_x3.4-1968", "windows-1252"},
    {"iso-8859-1", "windows-1252"}, {"latin1", "windows-1252"},
    {"cp819", "windows-1252"}, {"ibm819", "windows-1252"}, {"csisolatin1", "windows-1252"}, {"l1", "windows-1252"},
    {"iso-ir-100", "windows-1252"}, {"iso_8859-1:1987", "windows-1252"}, {"x-user-defined", "windows-1252"},
    {"csisolatin5", "windows-1254"}, {"iso-ir-148", "windows-1254"}, {"iso_8859-9:1989", "windows-1254"},
    {"l5", "windows-1254"}, {"dos-874", "windows-874"},
    {"x-cp1250", "windows-1250"}, {"x-cp1251", "windows-1251"}, {"x-cp1252", "windows-1252"},
    {"x-cp1253", "windows-1253"}, {"x-cp1254", "windows-1254"}, {"x-cp1255", "windows-1255"},
    {"x-cp1256", "windows-1256"}, {"x-cp1257", "windows-1257"}, {"x-cp1258", "windows-1258"},
    {"csiso88596e", "iso-8859-6"}, {"csiso88596i", "iso-8859-6"}, {"csiso88598e", "iso-8859-8"},
    {"csiso88598i", "iso-8859-8"}, {"visual", "iso-8859-8"}, {"logical", "iso-8859-8"},
    {"koi", "koi8-r"}, {"koi8-ru", "koi8-u"}, {"x-mac-ukrainian", "x-mac-cyrillic"},
    {"csiso58gb231280", "gb18030"}, {"iso-ir-58", "gb18030"}, {"csbig5", "big5-hkscs"}, {"cseuckr", "windows-949"},
    {"utf-16", "utf-16le"}, {"ucs-2", "utf-16le"}, {"unicode", "utf-16le"}, {"csunicode", "utf-16le"},
    {"iso-10646-ucs-2", "utf-16le"}, {"unicodefeff", "utf-16le"}, {"unicodefffe", "utf-16be"},
    {"utf-16le", "utf-16le"}, {"utf-16be", "utf-16be"},
    {"iso-8859-9", "windows-1254"}, {"latin5", "windows-1254"},
    {"iso-8859-11", "windows-874"}, {"tis-620", "windows-874"},
    {"gb2312", "gb18030"}, {"gb_2312-80", "gb18030"}, {"csgb2312", "gb18030"}, {"chinese", "gb18030"},
    {"gbk", "gb18030"}, {"x-gbk", "gb18030"}, {"cp936", "gb18030"}, {"euc-cn", "gb18030"},
    {"big5", "big5-hkscs"}, {"cn-big5", "big5-hkscs"}, {"x-x-big5", "big5-hkscs"},
    {"euc-kr", "windows-949"}, {"ks_c_5601-1987", "windows-949"}, {"ks_c_5601-1989", "windows-949"},
    {"ks_c_5601", "windows-949"}, {"korean", "windows-949"}, {"cp949", "windows-949"},
    {"shift_jis", "windows-31j"}, {"sjis", "windows-31j"}, {"x-sjis", "windows-31j"},
    {"cp932", "windows-31j"}, {"ms932", "windows-31j"},
    {"iso-2022-jp", "jis7"}, {"csiso2022jp", "jis7"}, {"cp50221", "jis7"},
    {"iso-8859-8-i", "iso-8859-8"}, {"unicode-1-1-utf-7", "utf-7"},
});
// clang-format on

// ICU has no table for it. These are the bytes from 0xa0 on; those below are as in Unicode.
constexpr std::u16string_view kIso885916 =
    u"\u00a0ĄąŁ€„Š§š©Ș«Ź\u00adźŻ°±ČłŽ”¶·žčș»ŒœŸżÀÁÂĂÄĆÆÇÈÉÊËÌÍÎÏ"
    u"ĐŃÒÓÔŐÖŚŰÙÚÛÜĘȚßàáâăäćæçèéêëìíîïđńòóôőöśűùúûüęțÿ";

bool is_iso_8859_16(const std::string& label) {
  return ucnv_compareNames(label.c_str(), "iso-8859-16") == 0;
}

const char* converter_name(const std::string& label) {
  if (label.empty() || label == "utf-8") return "utf-8";
  // Comparing names is slow, and the first letter rules out most.
  const char initial =
      label[static_cast<size_t>(std::ranges::find_if(label, is_alphanumeric) - label.begin())];
  for (const Superset& superset : kSupersets) {
    if (superset.label[0] == initial && ucnv_compareNames(label.c_str(), superset.label) == 0)
      return superset.converter;
  }
  // Asked for a name that is no alias, ICU would look for a file of that name.
  UErrorCode status = U_ZERO_ERROR;
  const char* known = ucnv_getAlias(label.c_str(), 0, &status);
  return known != nullptr ? known : "utf-8";
}

// In UTF-7, UTF-16, UTF-32, HZ and ISO 2022, bytes under 128 need not stand for themselves.
bool may_extend_ascii(std::string_view label) {
  constexpr std::array<std::string_view, 9> kSigns = {"utf-7",   "utf7", "16",  "32", "ucs",
                                                      "unicode", "hz",   "022", "cp5"};
  return label == "utf-8" || label.empty() ||
         std::ranges::none_of(kSigns, [&](auto sign) { return label.contains(sign); });
}

}  // namespace

void CharsetDecoder::restart(std::string_view label, bool heeds_byte_order_mark) {
  label_ = label;
  ascii_so_far_ = may_extend_ascii(label);
  awaits_mark_ = heeds_byte_order_mark ||
                 (!ascii_so_far_ && std::string_view(converter_name(label_)).starts_with("utf-16"));
  start_.clear();
  from_.adoptInstead(nullptr);
}

// Returns what follows the mark, or nothing while it is too soon to tell.
std::string_view CharsetDecoder::take_mark(std::string_view bytes, bool is_last) {
  constexpr auto kMarks = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\xef\xbb\xbf", "utf-8"}, {"\xff\xfe", "utf-16le"}, {"\xfe\xff", "utf-16be"}});
  bytes = start_.append(bytes);
  if (bytes.size() < 3 && !is_last) return {};
  awaits_mark_ = false;
  for (const auto& [mark, label] : kMarks) {
    if (!bytes.starts_with(mark)) continue;
    label_ = label;
    ascii_so_far_ = may_extend_ascii(label);
    return bytes.substr(mark.size());
  }
  return bytes;
}

std::string_view CharsetDecoder::decode_iso_8859_16(std::string_view bytes) {
  decoded_.clear();
  for (const char c : bytes) {
    const auto byte = static_cast<uint8_t>(c);
    append_character(decoded_, byte < 0xa0 ? byte : kIso885916[byte - 0xa0]);
  }
  return decoded_;
}

void CharsetDecoder::open() {
  UErrorCode status = U_ZERO_ERROR;
  from_.adoptInstead(ucnv_open(converter_name(label_), &status));
  if (from_.isNull()) {  // an alias whose table ICU was built without
    status = U_ZERO_ERROR;
    from_.adoptInstead(ucnv_open("utf-8", &status));
  }
  if (to_utf8_.isNull()) to_utf8_.adoptInstead(ucnv_open("utf-8", &status));
  if (U_FAILURE(status) != 0) throw std::runtime_error(u_errorName(status));
  ucnv_reset(to_utf8_.getAlias());
  pivot_read_ = pivot_write_ = pivot_.data();
}

std::string_view CharsetDecoder::decode(std::string_view bytes, bool is_last) {
  if (awaits_mark_) bytes = take_mark(bytes, is_last);
  if (ascii_so_far_ && is_all_ascii(bytes)) return bytes;
  if (bytes.empty() && from_.isNull()) return {};
  ascii_so_far_ = false;
  if (from_.isNull() && is_iso_8859_16(label_)) return decode_iso_8859_16(bytes);
  if (from_.isNull()) open();

  const char* source = bytes.empty() ? "" : bytes.data();
  const char* source_end = source + bytes.size();
  size_t size = 0;
  for (UErrorCode status = U_BUFFER_OVERFLOW_ERROR; status == U_BUFFER_OVERFLOW_ERROR;) {
    decoded_.resize(std::max(decoded_.size(), size + bytes.size() * 2 + 64));
    char* target = decoded_.data() + size;
    status = U_ZERO_ERROR;
    ucnv_convertEx(to_utf8_.getAlias(), from_.getAlias(), &target, decoded_.data() + decoded_.size(), &source,
                   source_end, pivot_.data(), &pivot_read_, &pivot_write_, pivot_.data() + pivot_.size(), 0,
                   static_cast<UBool>(is_last), &status);
    size = static_cast<size_t>(target - decoded_.data());
  }
  return {decoded_.data(), size};
}

std::string to_utf8(std::string_view bytes, std::string_view label) {
  CharsetDecoder decoder;
  decoder.restart(label);
  return std::string(decoder.decode(bytes, true));
}

}  // namespace nbmilter
