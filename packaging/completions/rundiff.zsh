#compdef rundiff
# Completes rundiff's command line in zsh. `rundiff --complete` provides the candidates.

local line word failed=1
local -a response whole open
response=("${(@f)$(${(Q)words[1]/#\~/$HOME} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")

for line in "${(@)response[2,-1]}"; do
    word=${line%%$'\t'*}
    line=${${word//\\/\\\\}//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}
    if [[ $word == *[=.] ]]; then open+=("$line"); else whole+=("$line"); fi
done
_describe rundiff whole -- open -S '' && failed=0

case $response[1] in
files | folders)
    [[ $PREFIX == -* || $words[CURRENT-1] == --set ]] && compset -P '*='
    if [[ $response[1] == files ]]; then _files; else _files -/; fi && failed=0
    ;;
command)
    local dashes=${words[(i)--]}
    shift $dashes words
    ((CURRENT -= dashes))
    _normal && failed=0
    ;;
esac
return failed
