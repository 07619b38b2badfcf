# shellcheck shell=bash
# Completion for gct and gct-vm. The words come from the programs' own help.

_gct_offer() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "${COMP_WORDS[COMP_CWORD]}")
}

_gct_help_words() {
	"${@:2}" --help 2>/dev/null | grep -oP -- "$1"
}

_gct() {
	local options='(?<= )--[a-z][a-z-]+' commands='^  \K[a-z]+(?= )'
	local command=("${COMP_WORDS[@]:0:COMP_CWORD < 2 ? 1 : 2}")

	COMPREPLY=()
	if [ "${command[1]:-}" = metrics ] && ((COMP_CWORD > 2)); then
		command+=("${COMP_WORDS[2]}")
	fi
	if [[ $2 == -* ]]; then
		_gct_offer "$(_gct_help_words "$options" "${command[@]}")"
	elif ((COMP_CWORD == 1)) || [[ $3 == metrics || $3 == amd ]]; then
		_gct_offer "$(_gct_help_words "$commands" "${command[@]}" | grep -vx gct)"
	fi
}

_gct_vm() {
	COMPREPLY=()
	if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
		return
	elif [[ $3 == --gpu || $3 == --fault ]]; then
		_gct_offer "$("$1" "--list-${3#--}s" | cut -d ' ' -f 1)"
	elif [[ $2 == -* ]]; then
		_gct_offer "$(_gct_help_words '(?<= )--[a-z][a-z-]+' "$1")"
	fi
}

complete -o default -F _gct gct
complete -o default -F _gct_vm gct-vm
