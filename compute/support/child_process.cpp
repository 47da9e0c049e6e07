#include "support/child_process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <thread>

#include "support/error.h"
#include "support/stopwatch.h"

namespace larmor {

std::optional<std::string> outputOfChild(std::vector<std::string> command, const std::string& input, double seconds,
                                         const std::function<void()>& poll) {
    using Scratch = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;
    const Scratch in(std::tmpfile()), out(std::tmpfile());
    if (!in || !out || pwrite(fileno(in.get()), input.data(), input.size(), 0) != std::ssize(input))
        throw Error(std::string("cannot write a temporary file: ") + std::strerror(errno));
    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(in.get()), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(out.get()), STDOUT_FILENO);
    pid_t child = 0;
    const int failure = posix_spawn(&child, arguments[0], &files, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&files);
    if (failure != 0) throw Error("cannot start " + command[0] + ": " + std::strerror(failure));

    const auto end = [](const pid_t* id) {
        kill(*id, SIGKILL);
        waitpid(*id, nullptr, 0);
    };
    std::unique_ptr<const pid_t, decltype(end)> running(&child, end);
    for (const Stopwatch waited; waitpid(child, nullptr, WNOHANG) == 0;
         std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
        if (waited.seconds() > seconds) return std::nullopt;
        poll();
    }
    std::ignore = running.release();
    std::string output(std::size_t(std::max<off_t>(lseek(fileno(out.get()), 0, SEEK_END), 0)), ' ');
    return pread(fileno(out.get()), output.data(), output.size(), 0) == std::ssize(output) ? output : "";
}

}  // namespace larmor
