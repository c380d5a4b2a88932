#include "dynmsg/file/reader.h"

#include <memory>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/sink.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/record_decoder.h"
#include "dynmsg/file/internal/scan.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/type_resolver.h"
#include "dynmsg/schema/schema.h"

namespace dynmsg {
namespace internal {

struct MessageReaderState {
  explicit MessageReaderState(std::unique_ptr<TypedInput> opened)
      : input(std::move(opened)), cursor(*input, DecodeMode::kTopLevel) {}

  std::unique_ptr<TypedInput> input;
  RecordCursor cursor;
  bool has_ended = false;
  absl::Status status;
};

}  // namespace internal

absl::StatusOr<MessageReader> MessageReader::Open(
    const FileSource& source, const TypeResolver& types,
    const ReaderOptions& options) {
  ABSL_ASSIGN_OR_RETURN(auto input,
                        internal::TypedInput::Open(source, types, options));
  return MessageReader(
      std::make_unique<internal::MessageReaderState>(std::move(input)));
}

MessageReader::MessageReader(
    std::unique_ptr<internal::MessageReaderState> state)
    : state_(std::move(state)) {}
MessageReader::MessageReader(MessageReader&&) noexcept = default;
MessageReader& MessageReader::operator=(MessageReader&&) noexcept = default;
MessageReader::~MessageReader() = default;

const Type& MessageReader::type() const { return state_->input->type(); }
FileEncoding MessageReader::encoding() const {
  return state_->input->encoding();
}
const absl::Status& MessageReader::status() const { return state_->status; }

const DecodedRecord* MessageReader::Next() {
  if (state_->has_ended) return nullptr;
  const absl::StatusOr<const DecodedRecord*> record = state_->cursor.Next();
  if (record.ok() && *record != nullptr) return *record;
  state_->has_ended = true;
  state_->status = record.status();
  return nullptr;
}

absl::Status MessageReader::ProcessInParallel(
    absl::FunctionRef<DecodedRecordFunction()> make_function, Sink output) {
  if (!std::exchange(state_->has_ended, true)) {
    state_->status =
        internal::ScanRecords(*state_->input, {}, make_function, output);
  }
  return state_->status;
}

}  // namespace dynmsg
