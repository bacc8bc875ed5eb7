// Messages, progress and interrupt handling. All output goes to stderr, so that stdout contains only results.
#pragma once

#include "core/base/message.h"

#include <chrono>
#include <stop_token>
#include <string>
#include <thread>

namespace rundiff::cli {

void printNote(const std::string& text);
void printWarning(const Message& message);
void printError(const Message& message);

/// Rewrites one line on a terminal, and otherwise prints a new line every 2 s. Short tasks print nothing.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { clear(); }

    void show(const std::string& text);
    void clear();

private:
    std::chrono::steady_clock::time_point m_lastUpdateTime = std::chrono::steady_clock::now();
    bool m_isVisible = false;
};

/// During its lifetime, SIGINT, SIGTERM and SIGHUP request a stop instead of terminating the process.
class InterruptHandler {
public:
    InterruptHandler();
    InterruptHandler(const InterruptHandler&) = delete;
    InterruptHandler& operator=(const InterruptHandler&) = delete;
    ~InterruptHandler();

    std::stop_token getStopToken() const { return m_stopSource.get_token(); }

private:
    std::stop_source m_stopSource;
    std::jthread m_listener;
};

} // namespace rundiff::cli
