#pragma once

#include <cstddef>
#include <initializer_list>
#include <sstream>
#include <stdexcept>
#include <string>

#include "kokkos.hpp"

namespace thalweg::detail {

/// Refers to anything that a stream can print. With its type erased, all messages share one compiled function.
class MessagePart {
 public:
  MessagePart(char const* text)
      : value_(text), print_([](std::ostream& out, void const* value) { out << static_cast<char const*>(value); }) {}

  template <class T>
  MessagePart(T const& printable)
      : value_(static_cast<void const*>(&printable)),
        print_([](std::ostream& out, void const* value) { out << *static_cast<T const*>(value); }) {}

  [[gnu::noinline]] static std::string join(std::initializer_list<MessagePart> parts) {
    std::ostringstream text;
    for (MessagePart const& part : parts) part.print_(text, part.value_);
    return text.str();
  }

 private:
  void const* value_;
  void (*print_)(std::ostream&, void const*);
};

template <class... Parts>
std::string concatenate(Parts const&... parts) {
  return MessagePart::join({MessagePart(parts)...});
}

[[noreturn, gnu::noinline]] inline void throw_refusal(std::initializer_list<MessagePart> parts) {
  throw std::invalid_argument(MessagePart::join(parts));
}

/// Throws std::invalid_argument("<call>: <parts>").
template <class... Parts>
[[noreturn]] void refuse(char const* call, Parts const&... parts) {
  throw_refusal({MessagePart(call), MessagePart(": "), MessagePart(parts)...});
}

/// A View's extents. They print as in "300 x 200".
struct PrintedShape {
  int rank = 0;
  std::size_t extent[max_view_rank] = {};

  friend std::ostream& operator<<(std::ostream& out, PrintedShape const& shape) {
    for (int axis = 0; axis < shape.rank; ++axis) out << (axis > 0 ? " x " : "") << shape.extent[axis];
    return out;
  }
};

template <class View>
PrintedShape shape_of(View const& view) {
  PrintedShape shape{rank_of<View>};
  for (int axis = 0; axis < rank_of<View>; ++axis) shape.extent[axis] = view.extent(axis);
  return shape;
}

template <class View, class Model>
void require_same_shape(char const* call, char const* name, View const& view, char const* model_name,
                        Model const& model) {
  static_assert(rank_of<View> == rank_of<Model>, "thalweg: these Views must have the same rank");
  bool differ = false;
  for (int axis = 0; axis < rank_of<View>; ++axis) differ |= view.extent(axis) != model.extent(axis);
  if (differ) refuse(call, name, " is ", shape_of(view), ", ", model_name, " is ", shape_of(model));
}

}  // namespace thalweg::detail
