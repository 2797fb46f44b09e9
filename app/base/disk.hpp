#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace terrain {

/// A file that any threads read and write at any places. A failure's message is `cannot`, and then the system's reason.
class BinaryFile {
 public:
  /// Takes over what `open` has returned.
  BinaryFile(int descriptor, std::string cannot);
  BinaryFile(BinaryFile const&) = delete;
  BinaryFile& operator=(BinaryFile const&) = delete;
  ~BinaryFile();

  void read(std::int64_t place, std::span<std::byte> bytes) const;
  void write(std::int64_t place, std::span<std::byte const> bytes) const;
  [[nodiscard]] std::int64_t size() const;
  void resize(std::int64_t bytes) const;

  /// A network's file system may tell of a full disk only now.
  void close();

 private:
  void require(bool succeeded) const;

  int descriptor_;
  std::string cannot_;
};

/// While one lives, `Raster::stored` keeps its values in scratch files. Those lose their names at once, so they go with
/// the process, however that ends.
class GridsOnDisk {
 public:
  /// Fails if the `folder`, which messages call `name`, has no room for so many `bytes`.
  GridsOnDisk(std::string folder, std::string name, double bytes);
  GridsOnDisk(GridsOnDisk const&) = delete;
  GridsOnDisk& operator=(GridsOnDisk const&) = delete;
  ~GridsOnDisk();

  /// Null unless one lives.
  static std::shared_ptr<BinaryFile> new_file();

 private:
  std::string folder_;
  std::string name_;
};

}  // namespace terrain
