#include "daemon/commands/command.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <cstdio>

#include "config/loader.h"
#include "config/nearest_name.h"
#include "core/failure.h"
#include "core/os/files.h"
#include "daemon/console/output.h"
#include "daemon/site/privileges.h"

namespace nbmilter {
namespace {

struct Command {
  const char* name;
  const char* summary;
  Action (*declare)(Arguments&);
};

constexpr std::array kCommands = {
    Command{"serve", "Run the milter in the foreground", serve_command},
    Command{"train", "Add mail to the store, then build the model from the store", train_command},
    Command{"classify", "Score messages, one result a line", classify_command},
    Command{"explain", "Show what was read from a message and what weighed most", explain_command},
    Command{"learn", "Report messages as spam or ham, to correct later verdicts", learn_command},
    Command{"forget", "Remove messages from the store", forget_command},
    Command{"accept", "Use labels that training has set aside", accept_command},
    Command{"export", "Write the store's mail to mbox files", export_command},
    Command{"evaluate", "Measure accuracy on labelled mail and recommend thresholds", evaluate_command},
    Command{"terms", "List the words of a class", terms_command},
    Command{"status", "Show the store, the model and the daemon", status_command},
    Command{"history", "List what the daemon decided, by time, address or queue id", history_command},
    Command{"release", "Deliver a held message, and learn it as ham", release_command},
    Command{"stats", "Count mail, spam and corrections by day or domain", stats_command},
    Command{"rollback", "Return to the model before the current one", rollback_command},
    Command{"doctor", "Check a live installation and say how to fix each fault", doctor_command},
    Command{"check-config", "Check the config file", check_config_command},
};

int run_reporting_failure(const Action& action, const Invocation& invocation) {
  try {
    const int status = action(invocation);
    if (std::fflush(stdout) != 0) fail_on_file("write", "standard output");
    return status;
  } catch (const Failure& failure) {
    complain(failure.what());
    return failure.exit_status();
  } catch (const std::system_error& error) {
    complain(error.what());
    return error.code() == std::errc::permission_denied ? EX_NOPERM : EX_IOERR;
  } catch (const std::exception& error) {
    complain(fmt::format("internal error: {}", error.what()));
    return EX_SOFTWARE;
  }
}

std::string usage_complaint(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> strays = app.remaining();
  const bool has_command = !app.get_subcommands().empty();
  if (!has_command && !strays.empty() && !strays.front().starts_with('-')) {
    std::array<std::string_view, kCommands.size()> names;
    std::ranges::transform(kCommands, names.begin(), &Command::name);
    return fmt::format("unknown command \"{}\"; the nearest is \"{}\"\n`nbmilter --help` lists them all",
                       strays.front(), nearest_name(strays.front(), names));
  }
  if (!strays.empty() || !has_command) {
    return fmt::format("{}\nthe command comes first, then its options; see `nbmilter --help`", error.what());
  }
  return fmt::format("{}\n`nbmilter {} --help` lists the options", error.what(),
                     app.get_subcommands().front()->get_name());
}

}  // namespace

void Arguments::flag(const std::string& name, bool& target, const std::string& help) {
  app_.add_flag(name, target, help);
}

void Arguments::text(const std::string& name, const std::string& value_name, std::string& target,
                     const std::string& help) {
  app_.add_option(name, target, help)->type_name(value_name);
}

void Arguments::list(const std::string& name, const std::string& value_name, std::vector<std::string>& target,
                     const std::string& help) {
  // CLI11 would read a file named "[a,b]" as two values, so the raw words are taken.
  app_.add_option(
          name,
          [&target](const CLI::results_t& words) {
            target = words;
            return true;
          },
          help)
      ->type_name(value_name)
      ->expected(1, -1)
      ->take_all()
      ->allow_extra_args();
}

void Arguments::number(const std::string& name, size_t& target, size_t least, size_t most,
                       const std::string& help) {
  app_.add_option(name, target, help)->type_name("N")->check(CLI::Range(least, most).description(""));
}

void Arguments::choice(const std::string& name, std::string& target, const std::vector<std::string>& choices,
                       const std::string& help) {
  app_.add_option(name, target, help)->type_name("")->check(CLI::IsMember(choices));
}

void Arguments::examples(const std::string& text) {
  app_.footer(text);
}

Settings Invocation::settings() const {
  if (!config_was_named && !std::filesystem::exists(config_path)) return {};
  return load_settings(config_path);
}

int run_command_line(int argc, char** argv) {
  CLI::App app("A statistical spam filter for Postfix and Sendmail.", "nbmilter");
  app.set_version_flag("--version", "nbmilter " NBMILTER_VERSION);
  app.require_subcommand(0, 1);

  std::string named_config;
  std::vector<std::pair<CLI::App*, Action>> actions;
  for (const Command& command : kCommands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
    Arguments arguments(*subcommand);
    arguments.text("--config", "FILE", named_config,
                   fmt::format("Settings (default {})", kDefaultConfigPath));
    actions.emplace_back(subcommand, command.declare(arguments));
  }
  app.footer("`nbmilter COMMAND --help` lists a command's options; `man nbmilter` has the rest.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    complain(usage_complaint(app, error));
    return EX_USAGE;
  }

  const bool named = !named_config.empty();
  const Invocation invocation{named ? named_config : std::string(kDefaultConfigPath), named};
  for (const auto& [subcommand, action] : actions) {
    if (!subcommand->parsed()) continue;
    const int status = run_reporting_failure(action, invocation);
    stop_working_as_owner();
    return status;
  }
  fmt::print(stderr, "{}", app.help());
  return EX_USAGE;
}

}  // namespace nbmilter
