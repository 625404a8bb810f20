#include "live/osc.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "io/bytes.hpp"

namespace oriel {
namespace {

/// Every part of a packet fills a whole number of these.
constexpr std::size_t osc_word = 4;
constexpr int deepest_bundle = 8;

void append_text(std::string& packet, std::string_view text) {
  packet.append(text).append(osc_word - text.size() % osc_word, '\0');
}

// Each of these takes its part off the front of `rest`.

template <class Number>
std::optional<Number> take(std::string_view& rest) {
  if (rest.size() < sizeof(Number)) return std::nullopt;
  const auto number = load<Number>(rest, 0, std::endian::big);
  rest.remove_prefix(sizeof number);
  return number;
}

/// Requires whole words.
std::optional<std::string> take_text(std::string_view& rest) {
  const std::size_t length = rest.find('\0');
  if (length == std::string_view::npos) return std::nullopt;
  std::string text(rest.substr(0, length));
  rest.remove_prefix((length / osc_word + 1) * osc_word);
  return text;
}

template <class Number>
std::optional<OscValue> take_number(std::string_view& rest) {
  const std::optional<Number> stored = take<Number>(rest);
  const double number = stored ? static_cast<double>(*stored) : NAN;
  if (std::isnan(number) || std::abs(number) > std::numeric_limits<float>::max()) return std::nullopt;
  return static_cast<float>(number);
}

std::optional<OscValue> take_value(std::string_view& rest, char tag) {
  switch (tag) {
    case 'f':
      return take_number<float>(rest);
    case 'i':
      return take_number<std::int32_t>(rest);
    case 'd':
      return take_number<double>(rest);
    case 'h':
      return take_number<std::int64_t>(rest);
    case 'T':
      return 1.0f;
    case 'F':
      return 0.0f;
    case 's':
    case 'S':
      return take_text(rest);
    default:
      return std::nullopt;
  }
}

std::optional<OscMessage> message_in(std::string_view rest) {
  const std::optional<std::string> address = take_text(rest);
  // Old senders leave the tags out of a message with no values.
  const std::optional<std::string> tags = rest.empty() ? "," : take_text(rest);
  if (!address || !address->starts_with('/') || !tags || !tags->starts_with(',')) return std::nullopt;
  OscMessage message{.address = *address};
  for (const char tag : tags->substr(1)) {
    // An array counts as its members, and nil and a bang as nothing.
    if (std::string_view("[]NI").contains(tag)) continue;
    std::optional<OscValue> value = take_value(rest, tag);
    if (!value) return std::nullopt;
    message.values.push_back(*std::move(value));
  }
  return message;
}

bool read_packet(std::string_view packet, int depth, std::vector<OscMessage>& messages) {
  using namespace std::string_view_literals;
  constexpr std::string_view bundle = "#bundle\0"sv;
  if (packet.size() % osc_word != 0 || depth > deepest_bundle) return false;
  if (!packet.starts_with(bundle)) {
    std::optional<OscMessage> message = message_in(packet);
    if (!message) return false;
    messages.push_back(*std::move(message));
    return true;
  }
  packet.remove_prefix(bundle.size());
  if (const auto time_tag = take<std::uint64_t>(packet); !time_tag) return false;
  while (const auto size = take<std::uint32_t>(packet)) {
    if (*size > packet.size() || !read_packet(packet.substr(0, *size), depth + 1, messages)) return false;
    packet.remove_prefix(*size);
  }
  return true;
}

}  // namespace

std::string encode_osc(const OscMessage& message) {
  std::string tags = ",";
  std::string values;
  for (const OscValue& value : message.values) {
    tags += "fis"[value.index()];
    if (const auto* number = std::get_if<float>(&value)) values += big_endian(*number);
    if (const auto* whole = std::get_if<int>(&value)) values += big_endian32(*whole);
    if (const auto* text = std::get_if<std::string>(&value)) append_text(values, *text);
  }
  std::string packet;
  append_text(packet, message.address);
  append_text(packet, tags);
  return packet + values;
}

std::optional<std::vector<OscMessage>> decode_osc(std::string_view packet) {
  std::vector<OscMessage> messages;
  if (!read_packet(packet, 0, messages)) return std::nullopt;
  return messages;
}

Result<OscSender> OscSender::open(const std::vector<std::string>& addresses) {
  OscSender sender;
  for (const std::string& address : addresses) {
    ORIEL_TRY(sender.links_.emplace_back(), UdpLink::send_to(address, "OSC"));
  }
  return sender;
}

void OscSender::send(const OscMessage& message) {
  for (UdpLink& link : links_) link.send(encode_osc(message));
}

void OscSender::send_viewer(bool present, std::optional<vec3> eye_m) {
  send({.address = "/oriel/present", .values = {int{present}}});
  if (eye_m) send({.address = "/oriel/eye", .values = {eye_m->x, eye_m->y, eye_m->z}});
}

}  // namespace oriel
