#pragma once

#include <cstdint>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace terrain {

/// The parts, joined. Reals keep enough digits for a coordinate.
template <class... Parts>
std::string text(Parts const&... parts) {
  std::ostringstream joined;
  joined.precision(12);
  (joined << ... << parts);
  return joined.str();
}

/// Ends the command with this message.
template <class... Parts>
[[noreturn]] void fail(Parts const&... parts) {
  throw std::runtime_error(text(parts...));
}

enum class Comma { is_decimal_point, is_refused };

/// The number that is the whole of `word`. "nan" and "inf" are numbers here.
std::optional<double> number_in(std::string_view word, Comma comma = Comma::is_decimal_point);

/// The shortest text from which `number_in` gives the same number.
std::string exact_text(double number);

std::string lower_case(std::string_view words);
std::string trimmed(std::string_view words);

/// As in "1,234,567".
std::string with_commas(std::int64_t number);

/// As in "1 cell" and "2,000 cells".
std::string count_of(std::int64_t number, std::string const& noun);

/// To about `digits` significant digits, as in "0.0123" and "12,310".
std::string rounded(double number, int digits = 3);

/// As in "2,500,000,000 bytes (2.5 GB)".
std::string bytes_text(double bytes);

/// In m² or km², whichever reads better.
std::string area_text(double square_metres);

inline std::string volume_text(double cubic_metres) { return rounded(cubic_metres) + " m³"; }

/// Valid UTF-8 on one line, with no control characters for a terminal to obey.
std::string printable(std::string const& raw);

}  // namespace terrain
