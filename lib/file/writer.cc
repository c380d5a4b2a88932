#include "dynmsg/file/writer.h"

#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "dynmsg/base/encoding.h"
#include "dynmsg/base/status.h"
#include "dynmsg/file/file_ref.h"
#include "dynmsg/file/internal/output_encoding.h"
#include "dynmsg/file/internal/record_encoder.h"
#include "dynmsg/file/internal/typed_input.h"
#include "dynmsg/file/output_file.h"
#include "dynmsg/schema/schema.h"
#include "dynmsg/source/view.h"

namespace dynmsg {

struct MessageWriter::State {
  Type type;
  OutputFile file;
  FileEncoding encoding;
  internal::RecordEncoder encoder;
  absl::Status status = absl::OkStatus();
};

absl::StatusOr<MessageWriter> MessageWriter::Create(
    const FileTarget& target, const Type& type, const WriterOptions& options) {
  ABSL_ASSIGN_OR_RETURN(const FileEncoding encoding,
                        internal::ChooseOutputEncoding(target, options, {}));
  ABSL_ASSIGN_OR_RETURN(OutputFile file,
                        OutputFile::Open(target, {}, type, options.file));
  ABSL_RETURN_IF_ERROR(file.SetEncoding(encoding));
  return MessageWriter(std::make_unique<State>(
      type, std::move(file), encoding,
      internal::RecordEncoder(type, encoding, options, /*is_display=*/false)));
}

MessageWriter::MessageWriter(std::unique_ptr<State> state)
    : state_(std::move(state)) {}
MessageWriter::MessageWriter(MessageWriter&&) noexcept = default;
MessageWriter& MessageWriter::operator=(MessageWriter&&) noexcept = default;
MessageWriter::~MessageWriter() = default;

FileEncoding MessageWriter::encoding() const { return state_->encoding; }

absl::Status MessageWriter::Write(const MessageView& message) {
  State& state = *state_;
  if (message.type().full_name() != state.type.full_name()) {
    state.status.Update(absl::InvalidArgumentError(
        absl::StrCat("expected a ", state.type.full_name(), ", got a ",
                     message.type().full_name())));
  }
  if (state.status.ok() && state.encoding.framing == Framing::kNone) {
    state.status = state.file.CountUnframedMessage();
  }
  if (state.status.ok()) {
    state.status = state.encoder.Write(message.ToBytes(), state.file);
  }
  return state.status;
}

absl::Status MessageWriter::Finish() {
  State& state = *state_;
  if (state.encoding.framing == Framing::kNone &&
      state.file.unframed_message_count() == 0) {
    state.status.Update(
        internal::MakeNoMatchError("there is no message to write"));
  }
  return state.file.Close(state.status);
}

}  // namespace dynmsg
