# SPDX-License-Identifier: BSD-3-Clause
# Bash completion for ompi-hotfix. The verbs, options and ids come from the tool itself.
# shellcheck shell=bash

_ompi_hotfix_offer() {
    mapfile -t COMPREPLY < <(compgen "$@" -- "${COMP_WORDS[COMP_CWORD]}")
}

# Prints what the help in $1 calls the value of the option $2, such as DIR, if it takes one.
_ompi_hotfix_value_of() {
    local option value
    while read -r option value _; do
        [[ $option != --* || $option != "$2" || $value != [[:upper:]]* ]] || echo "$value"
    done <<<"$1"
}

# Prints the position of the command that the tool is to start, if the line has reached it.
_ompi_hotfix_command_start() {
    local index
    for ((index = $2 + 1; index < COMP_CWORD; index++)); do
        case ${COMP_WORDS[index]} in
        --) echo $((index + 1)) && return ;;
        -*) [[ -z $(_ompi_hotfix_value_of "$1" "${COMP_WORDS[index]}") ]] || ((index += 1)) ;;
        *) echo "$index" && return ;;
        esac
    done
    [[ ${COMP_WORDS[COMP_CWORD]} == -* ]] || ((index > COMP_CWORD)) || echo "$COMP_CWORD"
}

# $2 is the help's name for the value. After a comma, another id may follow.
_ompi_hotfix_offer_value() {
    local word=${COMP_WORDS[COMP_CWORD]} ids indent=''
    case $2 in
    COMMAND) _ompi_hotfix_offer -c ;;
    PREFIX | DIR) compopt -o filenames 2>/dev/null; _ompi_hotfix_offer -d ;;
    PLACE) compopt -o filenames 2>/dev/null; _ompi_hotfix_offer -d -W "syslog none" ;;
    FILE) compopt -o filenames 2>/dev/null; _ompi_hotfix_offer -f ;;
    USER*) _ompi_hotfix_offer -u ;;
    FIX* | DEFECT)
        # The list indents the defects that have no fix.
        [[ $2 == FIX* ]] || indent=' \{0,2\}'
        ids=$("$1" list | sed -n "s/^$indent\([a-z0-9_]\{1,\}\) (.*/\1/p")
        mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*,}"}" -W "$ids" -- "${word##*,}")
        ;;
    esac
}

_ompi_hotfix() {
    local tool=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} place=1 start='' help value
    while [[ ${COMP_WORDS[place]:-} == --ompi ]] && ((COMP_CWORD > place)); do
        ((place += 2))
    done
    local verb=${COMP_WORDS[place]:-}
    COMPREPLY=()
    if ((COMP_CWORD < place)); then
        _ompi_hotfix_offer_value "$tool" PREFIX
        return
    elif ((COMP_CWORD == place)) && [[ $word == -* ]]; then
        _ompi_hotfix_offer -W "--help --version --ompi"
        return
    elif ((COMP_CWORD == place)); then
        _ompi_hotfix_offer -W "$("$tool" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')"
        return
    fi

    help=$("$tool" help "$verb" 2>/dev/null)
    value=$(_ompi_hotfix_value_of "$help" "${COMP_WORDS[COMP_CWORD - 1]}")
    [[ $help != *"-- COMMAND..."* ]] || start=$(_ompi_hotfix_command_start "$help" "$place")
    if [[ -n $start ]] && declare -F _command_offset >/dev/null; then
        _command_offset "$start"
    elif [[ $start == "$COMP_CWORD" ]]; then
        _ompi_hotfix_offer -c
    elif [[ -n $start ]]; then
        compopt -o default 2>/dev/null
    elif [[ -n $value ]]; then
        _ompi_hotfix_offer_value "$tool" "$value"
    elif [[ $word != -* && ($verb == check || $verb == explain) ]]; then
        _ompi_hotfix_offer_value "$tool" DEFECT
    elif [[ $word != -* && $verb == installs ]]; then
        _ompi_hotfix_offer_value "$tool" DIR
    elif [[ $word != -* && $verb == report ]]; then
        _ompi_hotfix_offer_value "$tool" FILE
    else
        _ompi_hotfix_offer -W "$(sed -n 's/^  \(--[a-z-]*\).*/\1/p' <<<"$help")"
    fi
}

complete -F _ompi_hotfix ompi-hotfix
