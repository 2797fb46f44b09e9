#include "base/text.hpp"

#include <cpl_string.h>

#include <array>
#include <charconv>
#include <cmath>

namespace terrain {

std::optional<double> number_in(std::string_view word, Comma comma) {
  if (comma == Comma::is_decimal_point && word.find(',') != std::string_view::npos) {
    return number_in(CPLString(std::string(word)).replaceAll(',', '.'), Comma::is_refused);
  }
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double number = 0;
  auto const [end, error] = std::from_chars(std::to_address(word.begin()), std::to_address(word.end()), number);
  if (error == std::errc::invalid_argument || end != std::to_address(word.end())) return {};
  return error == std::errc::result_out_of_range ? CPLAtof(std::string(word).c_str()) : number;
}

std::string exact_text(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

std::string lower_case(std::string_view words) { return CPLString(std::string(words)).tolower(); }

std::string trimmed(std::string_view words) { return CPLString(std::string(words)).Trim(); }

std::string with_commas(std::int64_t number) {
  std::string digits = std::to_string(number);
  std::size_t const sign = number < 0 ? 1 : 0;
  for (std::size_t end = digits.size(); end > sign + 3; end -= 3)
    digits.insert(digits.begin() + static_cast<std::ptrdiff_t>(end) - 3, ',');
  return digits;
}

std::string count_of(std::int64_t number, std::string const& noun) {
  return text(with_commas(number), " ", noun, number == 1 ? "" : "s");
}

std::string rounded(double number, int digits) {
  double const size = std::abs(number);
  bool const is_whole = size >= std::pow(10, digits) - 0.5 || size == std::floor(size);
  if (is_whole && size < 1e15) return with_commas(std::llround(number));
  return CPLSPrintf("%.*g", digits, number);
}

std::string bytes_text(double bytes) {
  return text(rounded(bytes), " bytes (", bytes < 1e9 ? rounded(bytes / 1e6) + " MB" : rounded(bytes / 1e9) + " GB",
              ")");
}

std::string area_text(double square_metres) {
  return square_metres < 1e4 ? rounded(square_metres) + " m²" : rounded(square_metres / 1e6) + " km²";
}

std::string printable(std::string const& raw) {
  bool const is_utf8 = CPLIsUTF8(raw.c_str(), -1) != 0;
  std::string clean = raw;
  for (char& letter : clean) {
    auto const byte = static_cast<unsigned char>(letter);
    if (byte < 0x20 || byte == 0x7f) letter = ' ';
    if (byte > 0x7f && !is_utf8) letter = '?';
  }
  return clean;
}

}  // namespace terrain
