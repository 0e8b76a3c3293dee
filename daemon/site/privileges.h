// Every switch between root and the owner of state_dir. Root works there as the owner, so that the service
// can rewrite what root leaves, and a link that the service user plants leads nowhere that this user could
// not go. Only the files that the command line names are opened as root. For any other user nothing here
// switches.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "core/mailbox/mail_reader.h"

namespace nbmilter {

// Makes state_dir if it is missing; root gives it to the user nbmilter if that user exists and can reach it.
void make_state_dir(const std::filesystem::path& state_dir);

// From now on this thread, and those that it starts, act as the owner. Call either before any thread starts.
void work_as_owner_of(const std::filesystem::path& state_dir);
// For the end of a command, since what runs at exit may need the caller's rights.
void stop_working_as_owner();
// As work_as_owner_of, with no way back.
void become_owner_of(const std::filesystem::path& state_dir);

// Runs `work` with the rights of whoever started the command.
void as_caller(const std::function<void()>& work);

// As read_mail. The mail is read with the caller's rights, and the steps that `work` returns run with the
// rights that this thread has now.
ReadSummary read_mail_as_caller(std::span<const MailInput> inputs, const SiteMarks& marks,
                                const MailWork& work);

}  // namespace nbmilter
