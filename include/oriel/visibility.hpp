#pragma once

/// Marks what the shared libraries export. All else in them is hidden.
#if !defined(_WIN32)
#define ORIEL_API __attribute__((visibility("default")))
#elif defined(ORIEL_EXPORTING)
#define ORIEL_API __declspec(dllexport)
#else
#define ORIEL_API
#endif
