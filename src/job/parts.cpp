#include "job/parts.hpp"

#include <ranges>

#include "core/limits.hpp"

namespace oriel {
namespace {

/// A stroke may run off the photo, and an overlay off the frame.
constexpr Bounds part_places{-1, 2};
constexpr std::string_view places_hint = "; these are shares, and 0.5,0.5 is the middle";
constexpr Bounds part_times_s{0, 86'400};
/// What stands for pixels that are in memory.
constexpr const char* in_memory = "<pixels>";
constexpr std::string_view part_spaces = " \t\r\n";

const Choices<MarkShape>& shape_names() {
  static const Choices<MarkShape> names{{"stroke", MarkShape::stroke},
                                        {"box", MarkShape::box},
                                        {"ellipse", MarkShape::ellipse},
                                        {"polygon", MarkShape::polygon},
                                        {"mask", MarkShape::mask}};
  return names;
}

bool has_shape(const Mark& mark) { return !mark.points.empty() || !mark.mask.empty(); }

Result<std::vector<Vec2>> parse_points(const std::string& text) {
  std::vector<float> values;
  for (const auto piece : std::views::split(text, ',')) {
    std::string number(piece.begin(), piece.end());
    std::erase(number, ' ');
    ORIEL_TRY(const double value, parse_number(number, part_places, false, places_hint));
    values.push_back(static_cast<float>(value));
  }
  if (values.empty() || values.size() % 2 != 0)
    return fail(Errc::bad_option, "give an X and a Y for each point");
  std::vector<Vec2> points;
  for (std::size_t i = 0; i < values.size(); i += 2) points.push_back({values[i], values[i + 1]});
  return points;
}

std::string spell_points(const std::vector<Vec2>& points) {
  std::vector<std::string> words;
  words.reserve(points.size());
  for (const Vec2 point : points) words.push_back(formatted("{},{}", point.x, point.y));
  return joined(words, ',');
}

/// A file, or pixels that stand in for one.
template <class Pixels>
OptionValue file_or_pixels(Path& file, const Pixels& pixels) {
  OptionValue value = name(file, "FILE");
  value.text = [&] { return pixels && file.empty() ? in_memory : utf8(file); };
  return value;
}

OptionValue shape_value(Mark& mark, MarkShape shape) {
  const OptionValue place =
      shape == MarkShape::mask ? file_or_pixels(mark.mask.file, mark.mask.pixels) : points_value(mark.points);
  const auto read = [=, &mark](const std::string& text) -> Result<> {
    if (has_shape(mark)) return fail(Errc::bad_option, "a mark has one shape; put this in a mark of its own");
    mark.shape = shape;
    return place.read(text);
  };
  return {.form = place.form, .read = read, .text = [=, &mark] {
            return mark.shape == shape ? place.text() : "";
          }};
}

OptionValue any_text(std::string& member) {
  return spelt(
      member, "TEXT", [](const std::string& text) { return Result<std::string>(text); }, std::identity());
}

Result<> check_mark(const Mark& mark) {
  const std::size_t count = mark.points.size();
  if (!has_shape(mark)) return fail(Errc::bad_option, "a mark needs a stroke, box, ellipse, polygon or mask");
  if (mark.shape == MarkShape::mask ? count > 0 : !mark.mask.empty())
    return fail(Errc::bad_option, "a mark whose shape is a mask has no points, and any other has no mask");
  if ((mark.shape == MarkShape::box || mark.shape == MarkShape::ellipse) && count != 2)
    return fail(Errc::bad_option, "a box or an ellipse takes two opposite corners, as in 0.2,0.1,0.6,0.5");
  if (mark.shape == MarkShape::polygon && count < 3)
    return fail(Errc::bad_option, "a polygon takes three corners or more");
  if (mark.shape != MarkShape::stroke && mark.radius != Mark().radius)
    return fail(Errc::bad_option, "only a stroke has a radius");
  return {};
}

/// A NAME=VALUE, or a bare word, which has no value.
struct PartWord {
  std::string name;
  std::optional<std::string> value;
};
using PartWords = std::vector<PartWord>;

/// Takes a value off the front of `text`. Within quotes, a backslash may come before any of `escapes`.
Result<std::string> take_value(std::string_view& text, std::string_view escapes) {
  if (!text.starts_with('"')) {
    std::string value(text.substr(0, text.find_first_of(part_spaces)));
    text.remove_prefix(value.size());
    return value;
  }
  std::string value;
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '"') {
      text.remove_prefix(i + 1);
      return value;
    }
    const bool is_escape = text[i] == '\\' && i + 1 < text.size() && escapes.contains(text[i + 1]);
    if (is_escape) ++i;
    value += is_escape && text[i] == 'n' ? '\n' : text[i];
  }
  return fail(Errc::bad_option, "a double quote is not closed");
}

Result<std::vector<PartWords>> split_parts(std::string_view text) {
  std::vector<PartWords> parts(1);
  for (std::size_t start = 0; (start = text.find_first_not_of(part_spaces)) != std::string_view::npos;) {
    text.remove_prefix(start);
    PartWord word{.name =
                      std::string(text.substr(0, std::min(text.find('='), text.find_first_of(part_spaces))))};
    text.remove_prefix(word.name.size());
    std::ranges::replace(word.name, '_', '-');
    if (text.starts_with('=')) {
      text.remove_prefix(1);
      // In a path on Windows, \n does not end a line.
      ORIEL_TRY(word.value, take_value(text, word.name == "text" ? "\"\\n" : "\"\\"));
    }
    if (word.name == ";") {
      parts.emplace_back();
    } else {
      parts.back().push_back(std::move(word));
    }
  }
  return parts;
}

std::string quoted_value(const std::string& value) {
  if (value.find_first_of(" \t\r\n\"") == std::string::npos) return value;
  std::string text = "\"";
  for (const char letter : value) {
    if (letter == '"' || letter == '\\' || letter == '\n') text += '\\';
    text += letter == '\n' ? 'n' : letter;
  }
  return text + '"';
}

Result<> set_field(const std::vector<Field>& fields, const PartWord& word) {
  if (!word.value)
    return fail(Errc::bad_option,
                "{} is not of the form NAME=VALUE; put double quotes round a value with spaces", word.name);
  const auto field = std::ranges::find(fields, word.name, &Field::name);
  if (field == fields.end()) {
    std::vector<std::string> known;
    known.reserve(fields.size());
    for (const Field& each : fields) known.push_back(each.name);
    return fail(Errc::bad_option, "{}", not_one_of(word.name, joined(known, '|')));
  }
  if (const Result<> read = field->value.read(*word.value); !read)
    return fail(Errc::bad_option, "{}: {}", word.name, read.error().message);
  return {};
}

/// The fields in which a part differs from a blank one.
template <class Part>
std::vector<std::string> words_for(Part part) {
  Part blank;
  const std::vector<Field> usual = fields_of(blank);
  std::vector<std::string> words;
  for (std::size_t i = 0; const Field& field : fields_of(part))
    if (const std::string text = field.value.text(); text != usual[i++].value.text() || field.name == "make")
      words.push_back(field.name + "=" + quoted_value(text));
  return words;
}

std::string spell_part(const Overlay& overlay) { return joined(words_for(overlay), ' '); }

std::string spell_part(const Repair& repair) {
  std::vector<std::string> words = words_for(repair);
  for (const Mark& mark : repair.marks) words.append_range(words_for(mark));
  return joined(words, ' ');
}

Result<> read_part(const PartWords& words, Overlay& overlay) {
  for (const PartWord& word : words) ORIEL_CHECK(set_field(fields_of(overlay), word));
  return {};
}

Result<> read_part(PartWords words, Repair& repair) {
  if (!words.empty() && !words.front().value) words.front() = {.name = "make", .value = words.front().name};
  if (!std::ranges::contains(words, "make", &PartWord::name))
    return fail(Errc::bad_option, "begin with one of {}", fields_of(repair).front().value.form);
  repair.marks.emplace_back();
  for (const PartWord& word : words) {
    if (has_shape(repair.marks.back()) &&
        std::ranges::contains(shape_names(), word.name, &Choices<MarkShape>::value_type::first))
      repair.marks.emplace_back();
    std::vector<Field> fields = fields_of(repair);
    fields.append_range(fields_of(repair.marks.back()));
    ORIEL_CHECK(set_field(fields, word));
  }
  return {};
}

template <class Part>
Result<> add_part(std::vector<Part>& parts, Part part) {
  ORIEL_CHECK(check_part(part));
  if (std::ssize(parts) >= limits::parts)
    return fail(Errc::bad_option, "there are more than {}", limits::parts);
  parts.push_back(std::move(part));
  return {};
}

template <class Part>
OptionValue parts_value(std::vector<Part>& parts, const char* form) {
  const auto read = [&parts](const std::string& text) -> Result<> {
    ORIEL_TRY(const std::vector<PartWords> given, split_parts(text));
    for (const PartWords& words : given) {
      Part part;
      ORIEL_CHECK(read_part(words, part));
      ORIEL_CHECK(add_part(parts, std::move(part)));
    }
    return {};
  };
  const auto text = [&parts] {
    std::string all;
    for (const Part& part : parts) all += (all.empty() ? "" : " ; ") + spell_part(part);
    return all;
  };
  return {.form = form, .read = read, .text = text, .repeats = true};
}

}  // namespace

std::vector<Field> fields_of(Repair& repair) {
  using enum RepairKind;
  return {{"make", choice(repair.make, {{"rigid", rigid},
                                        {"sky", sky},
                                        {"nearer", nearer},
                                        {"farther", farther},
                                        {"level", level},
                                        {"smooth", smooth},
                                        {"pinned", pinned}})},
          {"by", number(repair.by, {0, 1})},
          {"point", numbers(repair.point, "X,Y", {0, 1}, places_hint)},
          {"snap", choice(repair.snap, {{"on", true}, {"off", false}})}};
}

std::vector<Field> fields_of(Mark& mark) {
  std::vector<Field> fields;
  for (const auto& [called, shape] : shape_names()) fields.push_back({called, shape_value(mark, shape)});
  fields.push_back({"radius", number(mark.radius, {1e-4, 0.5})});
  fields.push_back({"erase", choice(mark.erases, {{"on", true}, {"off", false}})});
  return fields;
}

std::vector<Field> fields_of(Overlay& overlay) {
  return {{"text", any_text(overlay.text)},
          {"picture", file_or_pixels(overlay.picture, overlay.pixels)},
          {"at", numbers(overlay.at, "X,Y", part_places, places_hint)},
          {"size", number(overlay.size, {0.001, 4})},
          {"stand", choice(overlay.stand, {{"behind-subject", Stand::behind_subject},
                                           {"in-front", Stand::in_front},
                                           {"on-frame", Stand::on_frame}})},
          {"distance", number(overlay.distance_m, {1e-3, INFINITY}, "METRES|inf")},
          {"font", any_text(overlay.font)},
          {"colour", colour(overlay.colour)},
          {"align", choice(overlay.align,
                           {{"left", Align::left}, {"centre", Align::centre}, {"right", Align::right}})},
          {"opacity", number(overlay.opacity, {0, 1})},
          {"start", number(overlay.start_s, part_times_s, "SECONDS")},
          {"end", number(overlay.end_s, part_times_s, "SECONDS")},
          {"fade-in", number(overlay.fade_in_s, part_times_s, "SECONDS")},
          {"fade-out", number(overlay.fade_out_s, part_times_s, "SECONDS")}};
}

Result<> check_part(const Repair& repair) {
  using enum RepairKind;
  if (repair.marks.empty()) return check_mark({});
  std::ptrdiff_t points = 0;
  for (const Mark& mark : repair.marks) {
    ORIEL_CHECK(check_mark(mark));
    points += std::ssize(mark.points);
  }
  if (std::ssize(repair.marks) > limits::parts || points > limits::repair_points)
    return fail(Errc::bad_option, "a repair has at most {} marks and {} points", limits::parts,
                limits::repair_points);
  if (repair.by && repair.make != nearer && repair.make != farther)
    return fail(Errc::bad_option, "only nearer and farther take a by");
  if (repair.point.has_value() != (repair.make == level))
    return fail(Errc::bad_option, "level needs the point whose depth it takes, and no other repair has one");
  return {};
}

Result<> check_part(const Overlay& overlay) {
  const std::array given{!overlay.text.empty(), !overlay.picture.empty(), overlay.pixels != nullptr};
  if (std::ranges::count(given, true) != 1) return fail(Errc::bad_option, "give either a text or a picture");
  if (std::ssize(overlay.text) > limits::title_bytes)
    return fail(Errc::bad_option, "the text is longer than {} bytes", limits::title_bytes);
  if (overlay.text.empty() && (!overlay.font.empty() || overlay.colour || overlay.align != Align::centre))
    return fail(Errc::bad_option, "only text has a font, a colour and an align");
  if (overlay.stand && overlay.distance_m)
    return fail(Errc::bad_option, "give only one of stand and distance");
  if (overlay.end_s && *overlay.end_s <= overlay.start_s)
    return fail(Errc::bad_option, "its end must come after its start");
  return {};
}

OptionValue repairs_value(std::vector<Repair>& repairs) {
  return parts_value(repairs, "'KIND SHAPE=X,Y,...'");
}

OptionValue overlays_value(std::vector<Overlay>& overlays) {
  return parts_value(overlays, "'NAME=VALUE ...'");
}

OptionValue title_value(std::vector<Overlay>& overlays) {
  return {.form = "TEXT",
          .read = [&overlays](const std::string& text) { return add_part(overlays, {.text = text}); },
          .text = [] { return std::string(); },
          .repeats = true};
}

OptionValue points_value(std::vector<Vec2>& points) {
  return spelt(points, "X,Y,...", &parse_points, &spell_points);
}

OptionValue mask_value(MaskImage& mask) { return file_or_pixels(mask.file, mask.pixels); }

}  // namespace oriel
