#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "config/settings.h"

namespace CLI {
class App;
}

namespace nbmilter {

// Declares a subcommand's arguments. It keeps CLI11's large headers out of every command's file.
// `name` is "--option", or "PATH" for a positional argument; `value_name` shows in the help.
class Arguments {
 public:
  explicit Arguments(CLI::App& app) : app_(app) {}

  void flag(const std::string& name, bool& target, const std::string& help);
  void text(const std::string& name, const std::string& value_name, std::string& target,
            const std::string& help);
  // May be repeated, and takes several values at a time.
  void list(const std::string& name, const std::string& value_name, std::vector<std::string>& target,
            const std::string& help);
  void number(const std::string& name, size_t& target, size_t least, size_t most, const std::string& help);
  void choice(const std::string& name, std::string& target, const std::vector<std::string>& choices,
              const std::string& help);
  // Text under the options in --help.
  void examples(const std::string& text);

 private:
  CLI::App& app_;
};

// What every command is given.
struct Invocation {
  std::filesystem::path config_path;
  bool config_was_named = false;

  // Throws Failure on a broken config. With no --config and no file at the default path, the defaults.
  Settings settings() const;
};

// Returns the exit status, or throws Failure.
using Action = std::function<int(const Invocation&)>;

// Each declares its arguments and returns what runs once they are parsed.
Action serve_command(Arguments& arguments);
Action train_command(Arguments& arguments);
Action classify_command(Arguments& arguments);
Action explain_command(Arguments& arguments);
Action learn_command(Arguments& arguments);
Action forget_command(Arguments& arguments);
Action accept_command(Arguments& arguments);
Action export_command(Arguments& arguments);
Action evaluate_command(Arguments& arguments);
Action terms_command(Arguments& arguments);
Action status_command(Arguments& arguments);
Action history_command(Arguments& arguments);
Action release_command(Arguments& arguments);
Action stats_command(Arguments& arguments);
Action rollback_command(Arguments& arguments);
Action doctor_command(Arguments& arguments);
Action check_config_command(Arguments& arguments);

// Parses the command line, runs the command and reports its failure. Returns the exit status.
int run_command_line(int argc, char** argv);

}  // namespace nbmilter
