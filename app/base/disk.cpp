#include "base/disk.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "base/text.hpp"

namespace terrain {
namespace {

GridsOnDisk const* present = nullptr;

}  // namespace

BinaryFile::BinaryFile(int descriptor, std::string cannot) : descriptor_(descriptor), cannot_(std::move(cannot)) {
  require(descriptor >= 0);
}

BinaryFile::~BinaryFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void BinaryFile::require(bool succeeded) const {
  if (!succeeded) fail(cannot_, ": ", std::generic_category().message(errno));
}

void BinaryFile::read(std::int64_t place, std::span<std::byte> bytes) const {
  for (ssize_t done = 0; !bytes.empty(); place += done, bytes = bytes.subspan(done)) {
    done = pread(descriptor_, bytes.data(), bytes.size(), place);
    if (done == 0) errno = EIO;
    require(done > 0);
  }
}

void BinaryFile::write(std::int64_t place, std::span<std::byte const> bytes) const {
  for (ssize_t done = 0; !bytes.empty(); place += done, bytes = bytes.subspan(done)) {
    done = pwrite(descriptor_, bytes.data(), bytes.size(), place);
    require(done > 0);
  }
}

std::int64_t BinaryFile::size() const {
  struct stat status{};
  require(fstat(descriptor_, &status) == 0);
  return status.st_size;
}

void BinaryFile::resize(std::int64_t bytes) const { require(ftruncate(descriptor_, bytes) == 0); }

void BinaryFile::close() { require(::close(std::exchange(descriptor_, -1)) == 0); }

GridsOnDisk::GridsOnDisk(std::string folder, std::string name, double bytes)
    : folder_(std::move(folder)), name_(std::move(name)) {
  if (auto const room = static_cast<double>(std::filesystem::space(folder_).available); room < bytes) {
    fail("working in parts needs ", bytes_text(bytes), " for scratch files in ", name_, ", whose disk has only ",
         bytes_text(room), " free");
  }
  present = this;
}

GridsOnDisk::~GridsOnDisk() { present = nullptr; }

std::shared_ptr<BinaryFile> GridsOnDisk::new_file() {
  if (present == nullptr) return nullptr;
  std::string const cannot = "cannot use a scratch file in " + present->name_;
  std::string path = present->folder_ + "/scratch-XXXXXX";
  auto file = std::make_shared<BinaryFile>(mkstemp(path.data()), cannot);
  unlink(path.c_str());
  return file;
}

}  // namespace terrain
