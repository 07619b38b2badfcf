# shellcheck shell=bash
GCT_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# configure FOLDER [-DOPTION=VALUE...] sets up a build folder, or brings its options up to date.
configure() {
	local folder=$GCT_ROOT/$1
	shift
	if [ ! -f "$folder/build.ninja" ]; then
		meson setup "$folder" "$GCT_ROOT" "$@"
	elif [ $# -gt 0 ]; then
		meson configure "$folder" "$@"
	fi
}

# compile FOLDER [TARGET...]
compile() {
	local folder=$1
	shift
	echo "== Building in $folder"
	ninja -C "$GCT_ROOT/$folder" "$@"
}
