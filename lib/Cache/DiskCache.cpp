//===- DiskCache.cpp - Results that outlast the process -------------------===//

#include "weft/Cache/DiskCache.h"
#include "weft/Cache/Envelope.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <atomic>
#include <fcntl.h>
#include <link.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;
using namespace weft;
namespace fs = llvm::sys::fs;

static constexpr EnvelopeFormat EntryFormat = {"WEFTCACH", 1};
/// pruneCache deletes only files whose names begin like this.
static constexpr StringLiteral FilePrefix = "llvmcache-";
static constexpr uint64_t DefaultMegabytes = 1024;

/// The linker defines this as the start of the library or program being made.
extern "C" [[gnu::visibility("hidden")]] const ElfW(Ehdr) __ehdr_start;

CacheKey::CacheKey(StringRef Purpose) {
  // The notes hold the linker's build id, which any change to Weft changes.
  const auto *Image = reinterpret_cast<const char *>(&__ehdr_start);
  for (const ElfW(Phdr) &Segment : ArrayRef(
           reinterpret_cast<const ElfW(Phdr) *>(Image + __ehdr_start.e_phoff),
           __ehdr_start.e_phnum))
    if (Segment.p_type == PT_NOTE)
      add(StringRef(Image + Segment.p_offset, Segment.p_filesz));
  add(Purpose);
}

CacheKey &CacheKey::add(StringRef Bytes) {
  add(Bytes.size());
  Hasher.update(Bytes);
  return *this;
}

CacheKey &CacheKey::add(uint64_t Number) {
  Hasher.update(
      ArrayRef(reinterpret_cast<const uint8_t *>(&Number), sizeof(Number)));
  return *this;
}

std::string CacheKey::str() const {
  return toHex(BLAKE3(Hasher).final<20>(), /*LowerCase=*/true);
}

static uint64_t getCapacity() {
  unsigned Megabytes = DefaultMegabytes;
  if (const char *Setting = std::getenv("WEFT_CACHE_MB"))
    to_integer(Setting, Megabytes, 10);
  return uint64_t(Megabytes) << 20;
}

static std::string findFolder() {
  SmallString<128> Folder;
  if (!sys::path::cache_directory(Folder))
    return "";
  // The XDG specification has an empty or relative setting ignored.
  if (!sys::path::is_absolute(Folder)) {
    if (!sys::path::home_directory(Folder))
      return "";
    sys::path::append(Folder, ".cache");
  }
  sys::path::append(Folder, "weft");
  return std::string(Folder);
}

DiskCache::DiskCache()
    : Capacity(getCapacity()), Folder(Capacity ? findFolder() : "") {}

/// It is not, if it is off or others could plant code in it.
bool DiskCache::isUsable(bool Create) const {
  if (Folder.empty() ||
      (Create && fs::create_directories(Folder, true, fs::owner_all)))
    return false;
  fs::file_status Status;
  return !fs::status(Folder, Status) && Status.getUser() == geteuid() &&
         !(Status.permissions() & (fs::group_write | fs::others_write));
}

static std::string getPath(StringRef Folder, StringRef Name) {
  return (Folder + "/" + FilePrefix + Name).str();
}

std::optional<DiskCache::Fields> DiskCache::load(const CacheKey &Key) const {
  if (!isUsable(/*Create=*/false))
    return std::nullopt;
  std::string Name = Key.str();
  // A mapped file that another process truncated would raise SIGBUS.
  auto File = MemoryBuffer::getFile(getPath(Folder, Name), /*IsText=*/false,
                                    /*RequiresNullTerminator=*/true,
                                    /*IsVolatile=*/true);
  if (!File)
    return std::nullopt;
  auto Named = expectedToOptional(unseal(EntryFormat, (*File)->getBuffer()));
  if (!Named || Named->empty() || Named->front() != Name)
    return std::nullopt;
  return Fields(Named->begin() + 1, Named->end());
}

/// Readers see all of \p Bytes at \p Path, or none. LLVM's TempFile would do,
/// but it installs signal handlers in the host.
static bool writeAtomically(const std::string &Path, StringRef Bytes) {
  // Writing past this limit would end the process with SIGXFSZ.
  rlimit Limit;
  if (getrlimit(RLIMIT_FSIZE, &Limit) || Bytes.size() > Limit.rlim_cur)
    return false;
  std::string Temporary = Path + ".XXXXXX";
  int FD = mkostemp(Temporary.data(), O_CLOEXEC);
  if (FD < 0)
    return false;
  bool Written = write(FD, Bytes.data(), Bytes.size()) == ssize_t(Bytes.size());
  if (!close(FD) && Written && !fs::rename(Temporary, Path))
    return true;
  unlink(Temporary.c_str());
  return false;
}

/// Deletes the entries that were used longest ago. Listing the folder is slow,
/// so it is done once a minute, or sooner if the cache grows quickly.
static void prune(StringRef Folder, uint64_t Capacity, uint64_t BytesAdded) {
  static std::atomic<uint64_t> Growth;
  CachePruningPolicy Policy;
  Policy.MaxSizeBytes = Capacity;
  Policy.MaxSizeFiles = 20000;
  Policy.Expiration = std::chrono::days(30);
  Policy.Interval = std::chrono::minutes(1);
  if ((Growth += BytesAdded) > Policy.MaxSizeBytes / 16) {
    Growth = 0;
    Policy.Interval = std::chrono::seconds(0);
  }
  pruneCache(Folder, Policy);
}

void DiskCache::store(const CacheKey &Key, ArrayRef<StringRef> Entry) const {
  if (!isUsable(/*Create=*/true))
    return;
  std::string Name = Key.str();
  SmallVector<StringRef> Named = {Name};
  append_range(Named, Entry);
  std::string Bytes = seal(EntryFormat, Named);
  if (Bytes.size() <= Capacity && writeAtomically(getPath(Folder, Name), Bytes))
    prune(Folder, Capacity, Bytes.size());
}
