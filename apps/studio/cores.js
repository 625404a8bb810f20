// The studio runs several instances at once, and tells each how many cores it may use.
addToLibrary({ emscripten_num_logical_cores: () => Module["cores"] });
