# Bash completion for ompi-hotfix. The verbs, options and ids come from the tool itself.
# shellcheck shell=bash

_ompi_hotfix_offer() {
    mapfile -t COMPREPLY < <(compgen "$@" -- "${COMP_WORDS[COMP_CWORD]}")
}

# Prints the position of the command that `run` is to start, if the line has reached it.
_ompi_hotfix_command_start() {
    local index
    for ((index = $1 + 1; index < COMP_CWORD; index++)); do
        case ${COMP_WORDS[index]} in
        --) echo $((index + 1)) && return ;;
        --ompi) ((index += 1)) ;;
        -*) ;;
        *) echo "$index" && return ;;
        esac
    done
    [[ ${COMP_WORDS[COMP_CWORD]} == -* ]] || ((index > COMP_CWORD)) || echo "$COMP_CWORD"
}

_ompi_hotfix() {
    local tool=${COMP_WORDS[0]/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} place=1 start=
    [[ ${COMP_WORDS[1]} != --ompi ]] || ((COMP_CWORD == 1)) || place=3
    local verb=${COMP_WORDS[place]:-} previous=${COMP_WORDS[COMP_CWORD - 1]}
    COMPREPLY=()
    [[ $verb != run ]] || ((COMP_CWORD <= place)) || start=$(_ompi_hotfix_command_start "$place")

    if [[ -n $start ]] && declare -F _command_offset >/dev/null; then
        _command_offset "$start"
    elif [[ $start == "$COMP_CWORD" || $previous == --launcher ]]; then
        _ompi_hotfix_offer -c
    elif [[ -n $start ]]; then
        compopt -o default 2>/dev/null
    elif [[ $previous == --ompi ]]; then
        compopt -o filenames 2>/dev/null
        _ompi_hotfix_offer -d
    elif [[ $previous == --ranks || $previous == --jobs ]]; then
        return
    elif ((COMP_CWORD == place)) && [[ $word == -* ]]; then
        _ompi_hotfix_offer -W "--help --version --ompi"
    elif ((COMP_CWORD == place)); then
        _ompi_hotfix_offer -W "$("$tool" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')"
    elif [[ $verb == check && $word != -* ]]; then
        _ompi_hotfix_offer -W "$("$tool" list | sed -n 's/^\([a-z0-9_]*\) (.*/\1/p')"
    else
        _ompi_hotfix_offer -W "$("$tool" "$verb" --help 2>/dev/null | sed -n 's/^  \(--[a-z-]*\).*/\1/p')"
    fi
}

complete -F _ompi_hotfix ompi-hotfix
