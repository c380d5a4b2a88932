// Records replacements in serialized bytes and updates the enclosing length
// prefixes. The input is not modified, and is copied at most once, on output.

#ifndef DYNMSG_EDIT_INTERNAL_WIRE_SPLICES_H_
#define DYNMSG_EDIT_INTERNAL_WIRE_SPLICES_H_

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>

#include "absl/base/attributes.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "dynmsg/base/limits.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/wire/internal/record.h"

namespace dynmsg::internal {

class Splices {
 public:
  explicit Splices(absl::string_view input) : input_(input) {}

  // A range of stored replacement bytes, which multiple splices may share.
  struct Replacement {
    uint32_t start = 0;
    uint32_t size = 0;
  };

  // Stores the bytes that `write` appends to its argument.
  template <typename WriteFunction>
  Replacement Store(WriteFunction&& write) {
    const size_t start = replacement_bytes_.size();
    // A result above kMaxMessageBytes is rejected, so skip building it.
    if (start <= kMaxMessageBytes) write(replacement_bytes_);
    return {static_cast<uint32_t>(start),
            static_cast<uint32_t>(replacement_bytes_.size() - start)};
  }

  // Replaces `old_bytes`, a substring of the input. Insertions at the same
  // position are output in call order.
  ABSL_ATTRIBUTE_ALWAYS_INLINE void Replace(absl::string_view old_bytes,
                                            Replacement replacement) {
    InitializeSplice(splices_.emplace_back(), old_bytes, replacement);
  }
  template <std::invocable<std::string&> WriteFunction>
  void Replace(absl::string_view old_bytes, WriteFunction&& write) {
    Replace(old_bytes, Store(write));
  }
  template <typename WriteFunction>
  void Insert(const char* position, WriteFunction&& write) {
    Replace({position, position}, write);
  }
  void Remove(absl::string_view old_bytes);

  // Calls `edit`, which adds splices within the payload of `record`, and then
  // updates the record's length prefix. Returns the result of `edit`.
  template <typename EditFunction>
  bool EditRecord(const Record& record, EditFunction&& edit) {
    // Reserving the length prefix's splice keeps `splices_` sorted.
    const size_t length_index = splices_.size();
    Splice& length_splice = splices_.emplace_back();
    length_splice.position = record.body;
    length_splice.depth = depth_++;
    const int64_t initial_size_delta = size_delta_;
    const bool ok = edit();
    --depth_;
    if (size_delta_ != initial_size_delta) {
      UpdateLengthPrefix(record, size_delta_ - initial_size_delta,
                         splices_[length_index]);
    }
    return ok;
  }

  // Like EditRecord, for `records`, in input order, that merge into one
  // message.
  bool EditMergedRecords(absl::Span<const Record> records,
                         absl::FunctionRef<bool()> edit);

  // Like EditRecord, but removes `record` if `edit` empties it.
  bool EditPackedRecord(const Record& record, absl::FunctionRef<bool()> edit);

  // Whether the result would be `bytes`. Call after the last splice.
  bool ResultEquals(absl::string_view bytes);

  // Call exactly one of these, once.
  //   ResourceExhausted: the result is too large.
  absl::Status WriteTo(Sink sink);
  absl::Status CopyTo(std::string& out);

 private:
  struct Splice {
    const char* position = nullptr;
    uint32_t removed_size = 0;
    uint32_t depth = 0;  // The number of enclosing records.
    Replacement replacement = {};
  };

  ABSL_ATTRIBUTE_ALWAYS_INLINE void InitializeSplice(
      Splice& splice, absl::string_view old_bytes, Replacement replacement) {
    splice.position = old_bytes.data();
    splice.removed_size = static_cast<uint32_t>(old_bytes.size());
    splice.depth = depth_;
    splice.replacement = replacement;
    size_delta_ +=
        int64_t{replacement.size} - static_cast<int64_t>(old_bytes.size());
  }
  void UpdateLengthPrefix(const Record& record, int64_t size_delta,
                          Splice& splice);

  size_t result_size() const { return input_.size() + size_delta_; }
  absl::Status ValidateAndSort();
  absl::Status WriteChunks(Sink sink) const;
  template <typename OnChunk>
  bool ForEachChunk(OnChunk on_chunk) const;

  absl::string_view input_;
  absl::InlinedVector<Splice, 16> splices_;
  std::string replacement_bytes_;  // Indexed by Replacement.
  int64_t size_delta_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace dynmsg::internal

#endif  // DYNMSG_EDIT_INTERNAL_WIRE_SPLICES_H_
