# Completes rundiff's command line in fish. `rundiff --complete` provides the candidates.

function __rundiff_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l token (commandline --current-token --cut-at-cursor)
    set -l typed (string unescape -- $token)
    set -l program (string replace --regex '^~' $HOME -- $words[1])
    set -l response ($program --complete $words[2..] "$typed" 2>/dev/null)
    string join \n -- $response[2..]

    switch "$response[1]"
        case files
            # A command that has no completions gets fish's own for files, which know about NAME=PATH.
            complete --do-complete "__rundiff_files $token"
        case folders
            complete --do-complete "__rundiff_files $token" | string match -- '*/'
        case command
            set -l first (math (contains --index -- -- $words) + 1)
            complete --do-complete (string join ' ' -- (string escape -- $words[$first..]) "$token")
    end
end

complete --command rundiff --no-files --arguments '(__rundiff_complete)'
