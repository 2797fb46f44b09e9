#pragma once

namespace thalweg::test {

/// While it lives, this process's `operator new` grants only so many large blocks. The next fails, once. With -1,
/// none does.
class Scarcity {
 public:
  explicit Scarcity(int large_blocks);
  Scarcity(Scarcity const&) = delete;
  Scarcity& operator=(Scarcity const&) = delete;
  ~Scarcity();
};

}  // namespace thalweg::test
