#include "core/mailbox/folder_roles.h"

#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>

#include "core/text/ascii.h"

namespace nbmilter {
namespace {

// As mail programs name them, in lower case.
constexpr std::string_view kJunkNames =
    "junk|junk e-mail|junk email|junk mail|junk-e-mail|junkmail|spam|bulk mail|spamverdacht|"
    "courrier indésirable|indésirables|éléments indésirables|pourriel|pourriels|correo no deseado|no deseado|"
    "correo basura|posta indesiderata|indesiderata|lixo eletrônico|lixo eletrónico|lixo electrónico|"
    "ongewenste e-mail|ongewenst|skräppost|søppelpost|uønsket post|uønsket e-post|uønsket mail|roskaposti|"
    "wiadomości-śmieci|niechciane|nevyžádaná pošta|levélszemét|önemsiz e-posta|gereksiz|спам|"
    "нежелательная почта|небажана пошта|ανεπιθύμητα|迷惑メール|垃圾邮件|垃圾郵件|정크 메일|스팸|스팸메일함";
constexpr std::string_view kTrashNames =
    "trash|bin|deleted|deleted items|deleted messages|wastebasket|expunged|papierkorb|gelöschte elemente|"
    "gelöschte objekte|gelöscht|corbeille|éléments supprimés|papelera|elementos eliminados|cestino|"
    "posta eliminata|lixeira|itens excluídos|itens eliminados|prullenbak|prullenmand|verwijderde items|"
    "papperskorg|papperskorgen|borttagna objekt|borttaget|papirkurv|slettet post|slettede "
    "elementer|roskakori|"
    "poistetut|kosz|elementy usunięte|koš|odstraněná pošta|kuka|törölt elemek|çöp kutusu|silinmiş öğeler|"
    "корзина|удаленные|удалённые|кошик|видалені|διαγραμμένα|ゴミ箱|ごみ箱|削除済みアイテム|已删除邮件|已删除|"
    "废件箱|垃圾箱|垃圾桶|刪除的郵件|휴지통|지운 편지함";
constexpr std::string_view kArchiveNames =
    "archive|archives|archiv|archivo|archivados|archivio|arquivo|arquivo "
    "morto|archief|arkiv|arkisto|archiwum|"
    "archívum|arşiv|архив|архів|アーカイブ|存档|归档|封存|보관";
constexpr std::string_view kSentNames =
    "sent|sent items|sent messages|sent mail|sent-mail|gesendet|gesendete elemente|gesendete objekte|envoyés|"
    "éléments envoyés|messages envoyés|enviados|elementos enviados|itens enviados|posta inviata|inviata|"
    "verzonden|verzonden items|skickat|sendt|sendte elementer|lähetetyt|wysłane|elementy wysłane|"
    "odeslaná pošta|elküldött elemek|gönderilmiş öğeler|отправленные|надіслані|απεσταλμένα|送信済みアイテム|"
    "送信済みトレイ|已发送|已发送邮件|寄件備份|보낸 편지함";
// These matter inside an archive, which may mirror a user's whole tree.
constexpr std::string_view kDraftNames =
    "drafts|templates|entwürfe|brouillons|borradores|bozze|rascunhos|concepten|черновики|下書き|草稿";

// Such as "/inbox/junk/", so that finding a name among the levels is a search for a substring.
std::string levels_of(std::string_view name) {
  std::string levels = "/";
  icu::UnicodeString::fromUTF8(name).toLower(icu::Locale::getRoot()).toUTF8String(levels);
  std::ranges::replace(levels, '.', '/');
  return levels + '/';
}

bool has_level(const std::string& levels, std::string_view usual, std::span<const std::string> more = {}) {
  while (!usual.empty()) {
    if (levels.find('/' + std::string(take_until(usual, '|')) + '/') != std::string::npos) return true;
  }
  return std::ranges::any_of(
      more, [&](const std::string& name) { return levels.find(levels_of(name)) != std::string::npos; });
}

}  // namespace

std::string_view name_of(FolderRole role) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"inbox", "archive", "junk", "trash", "sent", "other"});
  return kNames[std::to_underlying(role)];
}

std::string decoded_folder_name(std::string_view name) {
  const icu::UnicodeString text(name.data(), static_cast<int32_t>(name.size()), "IMAP-mailbox-name");
  std::string decoded;
  return text.indexOf(u'\uFFFD') >= 0 ? std::string(name) : text.toUTF8String(decoded);
}

FolderRole role_of_folder(std::string_view name, const FolderNames& names) {
  const std::string levels = levels_of(decoded_folder_name(name));
  if (has_level(levels, {}, names.trash)) return FolderRole::trash;
  if (has_level(levels, {}, names.junk)) return FolderRole::junk;
  if (has_level(levels, kTrashNames)) return FolderRole::trash;
  if (has_level(levels, kJunkNames)) return FolderRole::junk;
  if (has_level(levels, kSentNames)) return FolderRole::sent;
  if (has_level(levels, kDraftNames)) return FolderRole::other;
  if (has_level(levels, kArchiveNames)) return FolderRole::archive;
  return levels == "/inbox/" ? FolderRole::inbox : FolderRole::other;
}

}  // namespace nbmilter
