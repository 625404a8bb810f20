#include "infer/sha256.hpp"

#include <openssl/evp.h>

#include <array>
#include <fstream>
#include <memory>
#include <sstream>

#include "core/formatted.hpp"

namespace oriel {
namespace {

std::string sha256_of(std::istream& stream) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (!context || EVP_DigestInit(context.get(), EVP_sha256()) == 0) throw std::bad_alloc();
  for (std::string block(1 << 16, '\0'); stream;) {
    stream.read(block.data(), std::ssize(block));
    EVP_DigestUpdate(context.get(), block.data(), stream.gcount());
  }
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal(context.get(), digest.data(), nullptr);
  std::string digits;
  for (const unsigned char byte : digest) digits += formatted("{:02x}", byte);
  return digits;
}

}  // namespace

std::string sha256_of_text(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return sha256_of(stream);
}

Result<std::string> sha256_of_file(const Path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string digits = sha256_of(stream);
  if (!stream.eof())
    return fail(Errc::io_failed, "{}: cannot be read; check its name and permissions", utf8(file));
  return digits;
}

}  // namespace oriel
