#pragma once
#include <chrono>
#include <cstdio>
#include <cstdlib>
#define TUNE(name, value) ([] { static const float v = std::getenv(#name) ? (float)std::atof(std::getenv(#name)) : (float)(value); return v; }())
inline void lap(const char* name) { static auto last = std::chrono::steady_clock::now(); auto now = std::chrono::steady_clock::now(); if (TUNE(LAPS, 0) > 0) std::fprintf(stderr, "%-16s %.1f\n", name, std::chrono::duration<double, std::milli>(now - last).count()); last = now; }
