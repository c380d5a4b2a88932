#!/usr/bin/env bash
# Usage: pack.sh ARCHIVE COMMAND LIBRARY PREFIX TEMPLATES HEADER...
# Writes ARCHIVE. PREFIX holds the prebuilt dependencies, TEMPLATES is this
# directory, and each HEADER has a path that ends in its include path.
set -euo pipefail

archive=$1 command=$2 library=$3 prefix=$4 templates=$5
shift 5

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
root=$staging/dynmsg

# Usage: write_file PATH < CONTENT
write_file() { install -D -m 644 /dev/stdin "$root/$1"; }

for header in "$@"; do write_file "include/${header#*/_virtual_includes/*/}" <"$header"; done
cp -RL "$prefix"/include/{absl,google,utf8_*.h} "$root/include"

install -D -s "$command" "$root/bin/dynmsg"
install -D -s "$library" "$root/lib/libdynmsg.so"

# All of Abseil is packed, since a program that uses its headers may need any
# part.
LD_LIBRARY_PATH=$prefix/lib ldd "$command" "$library" "$prefix"/lib/libabsl_*.so |
  awk -v from="$prefix/" 'index($3, from) == 1 { print $1 }' >"$staging/needed"
for part in "$prefix"/lib/libabsl_*.so; do
  objdump -p "$part" | awk '$1 == "SONAME" { print $2 }'
done >>"$staging/needed"
sort -u "$staging/needed" | while read -r name; do
  install -s "$prefix/lib/$name" "$root/lib/$name"
  # The linker's name. For libgcc_s, the compiler's own is a script it needs.
  [[ $name == libgcc_s.* ]] || ln -s "$name" "$root/lib/${name%%.so*}.so"
done

mkdir "$root/share"
cp -RL "$prefix/share/licenses" "$root/share"

"$root/bin/dynmsg" completion bash | write_file share/bash-completion/completions/dynmsg
"$root/bin/dynmsg" completion zsh | write_file share/zsh/site-functions/_dynmsg
"$root/bin/dynmsg" manual | write_file share/man/man1/dynmsg.1

version=$("$root/bin/dynmsg" --version | grep -oE '[0-9]+(\.[0-9]+)+' | sed -n 1p)
abseil=$(basename -s .so "$root"/lib/libabsl_*.so | sed 's/^lib/-l/' | paste -sd ' ')
expand_template() { sed "s/@VERSION@/$version/; s/@ABSEIL@/$abseil/" "$templates/$1"; }
expand_template dynmsg.pc.in | write_file lib/pkgconfig/dynmsg.pc
expand_template dynmsgConfigVersion.cmake.in | write_file lib/cmake/dynmsg/dynmsgConfigVersion.cmake
write_file lib/cmake/dynmsg/dynmsgConfig.cmake <"$templates/dynmsgConfig.cmake"

tar --create --gzip --file "$archive" --directory "$staging" --sort=name \
  --owner=0 --group=0 --numeric-owner --mtime=2000-01-01 dynmsg
