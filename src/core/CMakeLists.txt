find_package(TBB REQUIRED)
oriel_module(core SOURCES parallel.cpp result.cpp reuse.cpp staged_file.cpp statistics.cpp PRIVATE TBB::tbb)
