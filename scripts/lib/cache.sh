# shellcheck shell=bash
# Downloads are kept here, outside the checkout.
# shellcheck disable=SC2034 # Read by the scripts that source this file.
GCT_CACHE=${GCT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gct}
