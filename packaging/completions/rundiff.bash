# shellcheck shell=bash
# Completes rundiff's command line in bash. `rundiff --complete` provides the candidates.

# Sets $words, and $quote to an unclosed quote. COMP_WORDS would be split at = and :, and eval would execute code.
_rundiff_split() {
    local index character escaped='' is_separated=''
    words=("") quote=''
    for ((index = 0; index < ${#1}; index++)); do
        character=${1:index:1}
        if [[ $escaped ]]; then
            words[-1]+=$character escaped=''
        elif [[ $character == \\ && $quote != \' ]]; then
            escaped=1
        elif [[ $character == "$quote" ]]; then
            quote=''
        elif [[ ! $quote && $character == [\'\"] ]]; then
            quote=$character
        elif [[ ! $quote && $character == [[:space:]] ]]; then
            [[ $is_separated ]] || words+=("")
            is_separated=1 && continue
        else
            words[-1]+=$character
        fi
        is_separated=''
    done
}

_rundiff() {
    local line=${COMP_LINE:0:COMP_POINT} words quote prefix response word special index
    # Readline replaces only $2, which is what follows the last =, : or opening quote.
    _rundiff_split "${line%"$2"}"
    prefix=${words[-1]}
    _rundiff_split "$line"
    mapfile -t response < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)

    COMPREPLY=()
    for word in "${response[@]:1}"; do
        word=${word%%$'\t'*}
        [[ $word == *[=.] ]] && compopt -o nospace
        word=${word#"$prefix"}
        # A run's name is untrusted input, and must not be interpreted as shell code.
        case $quote in
        \') word=${word//\'/\'\\\'\'} ;;
        \") for special in \\ \" \$ \`; do word=${word//"$special"/\\"$special"}; done ;;
        *) [[ ! $word ]] || printf -v word %q "$word" ;;
        esac
        COMPREPLY+=("$word")
    done

    case ${response[0]:-} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    command)
        compopt -o default
        for ((index = 1; index < COMP_CWORD; index++)); do
            if [[ ${COMP_WORDS[index]} == -- ]] && declare -F _command_offset >/dev/null; then
                _command_offset $((index + 1))
                break
            fi
        done
        ;;
    esac
}

complete -F _rundiff rundiff
