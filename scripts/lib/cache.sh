# shellcheck shell=bash
# Downloads are kept here, outside the checkout.
# shellcheck disable=SC2034 # Read by the scripts that source this file.
GCT_CACHE=${GCT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gct}

# unpack_kernel_source PACKAGE FOLDER PATH... takes those paths from a linux-source package.
unpack_kernel_source() {
	local paths=("${@:3}")
	dpkg-deb --fsys-tarfile "$1" | tar -xO --wildcards '*/linux-source-*.tar.xz' |
		tar -xJ -C "$2" --strip-components=1 --wildcards "${paths[@]/#/*/}"
}
