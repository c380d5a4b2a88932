#!/usr/bin/env bash
# Usage: embed_bytes.sh HEADER FUNCTION <INPUT
# Prints C++ that defines FUNCTION, declared in HEADER, to return the bytes of INPUT.
set -euo pipefail

cat <<END
#include "$1"

absl::string_view $2() {
  static constexpr char kBytes[] =
END
od -An -v -to1 | sed 's/ /\\/g; s/.*/"&"/'
cat <<'END'
  ;
  return {kBytes, sizeof(kBytes) - 1};
}
END
