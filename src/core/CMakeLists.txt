find_package(TBB REQUIRED)
oriel_module(core
  SOURCES
    arguments.cpp csv.cpp folder_listing.cpp formatted.cpp memory.cpp parallel.cpp staged_file.cpp staging_folder.cpp
    statistics.cpp text_file.cpp thread_pool.cpp yuv420.cpp
  PRIVATE TBB::tbb)
