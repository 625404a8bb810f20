find_package(onnxruntime REQUIRED)
find_package(CURL REQUIRED)
find_package(OpenSSL REQUIRED)

oriel_module(infer
  SOURCES depth_network.cpp http.cpp hub.cpp inpainter.cpp network_store.cpp session.cpp sha256.cpp
  PUBLIC oriel_core
  PRIVATE onnxruntime::onnxruntime CURL::libcurl OpenSSL::Crypto)

oriel_test(infer SOURCES infer/fallback_test.cpp infer/inpainter_test.cpp LINK oriel_infer)
if(ORIEL_TESTS)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  set(generator ${PROJECT_SOURCE_DIR}/tests/cli/fake_models.py)
  set(fake_lama ${CMAKE_CURRENT_BINARY_DIR}/fake_lama.onnx)
  add_custom_command(OUTPUT ${fake_lama} COMMAND Python::Interpreter ${generator} ${fake_lama} DEPENDS ${generator})
  target_sources(infer_test PRIVATE ${fake_lama})
  target_compile_definitions(infer_test PRIVATE FAKE_LAMA="${fake_lama}")
endif()
