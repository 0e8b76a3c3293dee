// A libmilter filter that receives every message whole, reads none of it and adds one header: the least
// that any content filter can cost. Usage: idle_filter SOCKET

#include <libmilter/mfapi.h>
#include <sys/stat.h>
#include <sysexits.h>

#include <string>

namespace {

constexpr unsigned long kOptions = SMFIP_NOHELO | SMFIP_NOUNKNOWN | SMFIP_NOEOH | SMFIP_NR_CONN |
                                   SMFIP_NR_MAIL | SMFIP_NR_RCPT | SMFIP_NR_HDR | SMFIP_NR_BODY;

template <typename... Ignored>
sfsistat stay_silent(SMFICTX* /*context*/, Ignored... /*event*/) {
  return SMFIS_NOREPLY;
}

sfsistat negotiate(SMFICTX* /*context*/, unsigned long /*offered_actions*/, unsigned long offered_options,
                   unsigned long /*unused*/, unsigned long /*unused*/, unsigned long* actions,
                   unsigned long* options, unsigned long* /*unused*/, unsigned long* /*unused*/) {
  *actions = SMFIF_ADDHDRS;
  *options = kOptions & offered_options;
  return SMFIS_CONTINUE;
}

sfsistat add_header(SMFICTX* context) {
  std::string name = "X-Spam";
  std::string value = "No";
  return smfi_addheader(context, name.data(), value.data()) == MI_SUCCESS ? SMFIS_CONTINUE : SMFIS_TEMPFAIL;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return EX_USAGE;
  smfiDesc filter{};
  filter.xxfi_name = argv[0];
  filter.xxfi_version = SMFI_VERSION;
  filter.xxfi_flags = SMFIF_ADDHDRS;
  filter.xxfi_negotiate = negotiate;
  filter.xxfi_connect = stay_silent;
  filter.xxfi_envfrom = stay_silent;
  filter.xxfi_envrcpt = stay_silent;
  filter.xxfi_data = [](SMFICTX* /*context*/) { return SMFIS_CONTINUE; };
  filter.xxfi_header = stay_silent;
  filter.xxfi_body = stay_silent;
  filter.xxfi_eom = add_header;
  umask(0);
  const bool served =
      smfi_setconn(argv[1]) == MI_SUCCESS && smfi_register(filter) == MI_SUCCESS && smfi_main() == MI_SUCCESS;
  return served ? EX_OK : EX_UNAVAILABLE;
}
