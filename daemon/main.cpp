#include "daemon/commands/command.h"

int main(int argc, char** argv) {
  return nbmilter::run_command_line(argc, argv);
}
