#include "core/text/fold.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/uspoof.h>

#include <array>
#include <atomic>
#include <bit>
#include <stdexcept>
#include <utility>

#include "core/text/ascii.h"
#include "core/text/utf8.h"

namespace nbmilter {
namespace {

enum class Role : uint8_t { unknown, letter, word, mark };

// Eight bytes, so that the cache needs no lock.
struct Folded {
  Role role;
  uint8_t size;
  std::array<char, 6> bytes;
};

constexpr UChar32 kFirstScriptWithVowelMarks = 0x530;
constexpr UChar32 kCachedCharacters = 0x20000;

struct Icu {
  Icu() {
    if (U_FAILURE(status) != 0) throw std::runtime_error(u_errorName(status));
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* casefold = icu::Normalizer2::getNFKCCasefoldInstance(status);
  const icu::Normalizer2* decompose = icu::Normalizer2::getNFDInstance(status);
};

// The Latin letter that `character` passes for, or 0.
char look_alike(UChar32 character) {
  UErrorCode status = U_ZERO_ERROR;
  static const icu::LocalUSpoofCheckerPointer kChecker(uspoof_open(&status));
  // Both cases must fold alike, and often only the capital looks Latin.
  for (const UChar32 form : {character, u_toupper(character)}) {
    icu::UnicodeString skeleton;
    uspoof_getSkeletonUnicodeString(kChecker.getAlias(), 0, icu::UnicodeString(form), skeleton, &status);
    if (skeleton.length() == 1 && skeleton[0] < 0x80 && is_letter(static_cast<char>(skeleton[0]))) {
      return to_lower(static_cast<char>(skeleton[0]));
    }
  }
  return 0;
}

// The small capitals and enclosed letters that normalization leaves as they are; 0 for any other character.
char plain_letter(UChar32 character) {
  constexpr std::u32string_view kSmallCapitals = U"ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ";
  if (const size_t index = kSmallCapitals.find(static_cast<char32_t>(character));
      index < kSmallCapitals.size())
    return static_cast<char>('a' + index);
  // In parentheses, small and capital; white on a disc; white on a square.
  for (const UChar32 first : {0x249c, 0x1f110, 0x1f150, 0x1f170}) {
    if (character >= first && character - first <= 'z' - 'a')
      return static_cast<char>('a' + character - first);
  }
  return 0;
}

Role role_of(UChar32 character) {
  if (character < 0x80) return Role::letter;  // which the tokenizer then takes as it would have
  const uint32_t category = U_GET_GC_MASK(character);
  if ((category & U_GC_M_MASK) != 0) return Role::mark;
  if ((category & (U_GC_L_MASK | U_GC_N_MASK)) == 0) return Role::word;
  const auto line_break = u_getIntPropertyValue(character, UCHAR_LINE_BREAK);
  const bool has_no_spaces = line_break == U_LB_IDEOGRAPHIC || line_break == U_LB_COMPLEX_CONTEXT ||
                             line_break == U_LB_H2 || line_break == U_LB_H3 ||
                             line_break == U_LB_NONSTARTER || line_break == U_LB_CONDITIONAL_JAPANESE_STARTER;
  return has_no_spaces ? Role::word : Role::letter;
}

std::string stripped(const icu::UnicodeString& decomposed, Role role) {
  std::string bytes;
  for (int32_t at = 0; at < decomposed.length(); at = decomposed.moveIndex32(at, 1)) {
    const UChar32 character = decomposed.char32At(at);
    if (character < kFirstScriptWithVowelMarks && role_of(character) == Role::mark) continue;
    const bool may_look_latin = role == Role::letter && character >= 0x80 && u_isalpha(character) != 0;
    const char latin = may_look_latin ? look_alike(character) : '\0';
    append_character(bytes, latin != 0 ? latin : character);
  }
  return bytes;
}

Folded work_out(UChar32 character, Folding folding) {
  static const Icu kIcu;
  if (character == 0x2018 || character == 0x2019) return {Role::letter, 1, {'\''}};
  if (const char letter = plain_letter(character); letter != 0) return {Role::letter, 1, {letter}};
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString plain = kIcu.casefold->normalize(icu::UnicodeString(character), status);
  if (plain.length() == 0) return {Role::mark, 0, {}};

  Folded folded{role_of(plain.char32At(0)), 0, {}};
  std::string bytes;
  // Kana are decomposed, since half-width ones come that way; Hangul syllables stay whole.
  const bool is_hangul = uscript_getScript(plain.char32At(0), &status) == USCRIPT_HANGUL;
  if (folding == Folding::full && !is_hangul) {
    bytes = stripped(kIcu.decompose->normalize(plain, status), folded.role);
  } else {
    plain.toUTF8String(bytes);
  }
  if (bytes.size() > folded.bytes.size()) {
    bytes.clear();
    append_character(bytes, character);
  }
  folded.size = static_cast<uint8_t>(bytes.copy(folded.bytes.data(), bytes.size()));
  return folded;
}

Folded look_up(UChar32 character, Folding folding) {
  // Zero pages until they are used, so the program starts no slower.
  static constinit std::array<std::array<std::atomic<uint64_t>, kCachedCharacters>, 2> cache{};
  if (character >= kCachedCharacters) return work_out(character, folding);
  std::atomic<uint64_t>& entry = cache[std::to_underlying(folding)][static_cast<size_t>(character)];
  auto folded = std::bit_cast<Folded>(entry.load(std::memory_order_relaxed));
  if (folded.role == Role::unknown) {
    folded = work_out(character, folding);
    entry.store(std::bit_cast<uint64_t>(folded), std::memory_order_relaxed);
  }
  return folded;
}

// Copies some of the ASCII that `text` starts with, and returns how much. It may write a whole block.
size_t copy_ascii_in_lower_case(std::string_view text, char* out) {
  if (text.size() < sizeof(Block)) {
    *out = to_lower(text[0]);
    return 1;
  }
  const Block lower = lower_case(load_block(text.data()));
  std::memcpy(out, &lower, sizeof lower);
  return static_cast<size_t>(std::countr_zero(bits_of(lower >= 0x80) | 1U << sizeof(Block)));
}

}  // namespace

std::string fold(std::string_view text, Folding folding) {
  if (is_all_ascii(text)) return lower_case(text);
  // Two bytes may become six and two spaces.
  std::string result(text.size() * 4 + sizeof(Folded), '\0');
  char* out = result.data();
  for (size_t at = 0; at < text.size();) {
    if (is_ascii(text[at])) {
      const size_t size = copy_ascii_in_lower_case(text.substr(at), out);
      at += size;
      out += size;
      continue;
    }
    const bool follows_space = out != result.data() && out[-1] == ' ';
    if (const size_t end = at + leading_ideographs(text.substr(at)); end > at) {
      if (!follows_space) *out++ = ' ';
      for (; at < end; at += kIdeographBytes, out += kIdeographBytes + 1) {
        std::memcpy(out, &text[at], kIdeographBytes);
        out[kIdeographBytes] = ' ';
      }
      continue;
    }
    const UChar32 character = next_character(text, at);
    const Folded folded = character < 0 ? Folded{Role::letter, 1, {' '}} : look_up(character, folding);
    // A mark belongs to the character before it, even if that has been closed as a word.
    const bool rejoins = folded.role == Role::mark && folded.size > 0 && follows_space;
    if (rejoins) --out;
    if (folded.role == Role::word && !follows_space) *out++ = ' ';
    std::memcpy(out, folded.bytes.data(), folded.bytes.size());
    out += folded.size;
    if (folded.role == Role::word || rejoins) *out++ = ' ';
  }
  result.resize(static_cast<size_t>(out - result.data()));
  return result;
}

}  // namespace nbmilter
