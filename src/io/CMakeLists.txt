add_subdirectory(video)
