oriel_module(core SOURCES staged_file.cpp)
