find_package(onnxruntime REQUIRED)
find_package(CURL REQUIRED)
find_package(OpenSSL REQUIRED)

oriel_module(infer
  SOURCES depth_model.cpp hub.cpp inpainter.cpp model_store.cpp session.cpp sha256.cpp
  PUBLIC oriel_core
  PRIVATE onnxruntime::onnxruntime CURL::libcurl OpenSSL::Crypto)
