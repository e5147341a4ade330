// Each script passes the words up to the cursor to "drover __complete", so an upgrade needs no new script.
// The answer's first line is words, files or folders. Each other line is a candidate, a space and its description.

const BASH = `_drover() {
  local line=\${COMP_LINE:0:COMP_POINT} words=('') piece type value
  line=\${line#"\${line%%[![:space:]]*}"}
  # Bash also splits at = and :, so pieces with no space between them are joined again.
  for piece in "\${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    [[ $line == [[:space:]]* ]] && words+=('')
    line=\${line#"\${line%%[![:space:]]*}"}
    words[\${#words[@]}-1]+=\${line:0:\${#piece}}
    line=\${line:\${#piece}}
  done
  COMPREPLY=()
  {
    read -r type
    while read -r value piece; do COMPREPLY+=("$value"); done
  } < <("\${words[0]/#\\~/$HOME}" __complete -- "\${words[@]:1}" 2>/dev/null)
  # Bash 3 has no compopt, and offers files wherever there is nothing else.
  case $type in
    words) compopt +o default 2>/dev/null ;;
    folders) compopt +o default -o dirnames 2>/dev/null ;;
  esac
  return 0
}
complete -o default -F _drover drover`;

const ZSH = `#compdef drover
_drover() {
  local -a answer candidates
  answer=("\${(@f)$(\${~words[1]} __complete -- "\${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
  compset -P 1 '--*='
  case $answer[1] in
    files) _files ;;
    folders) _files -/ ;;
    *)
      candidates=("\${(@)\${(@)answer[2,-1]//:/\\\\:}/ /:}")
      _describe drover candidates
      ;;
  esac
}
# From a folder of fpath, this file is the function's body.
if [[ $funcstack[1] == _drover ]]; then _drover "$@"; else compdef _drover drover; fi`;

const FISH = `function __drover_complete
    set -l words (commandline -opc)
    set -l begun (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    set -e words[1]
    set -l answer ($program __complete -- $words "$begun" 2>/dev/null)
    set -l flag (string match -r -- '^--[^=]+=' "$begun")
    set -l path (string replace -r -- '^--[^=]+=' '' "$begun")
    set -l candidates
    switch "$answer[1]"
        case files
            set candidates (__fish_complete_path "$path")
        case folders
            set candidates (__fish_complete_directories "$path")
        case words
            set -e answer[1]
            set candidates (string replace -- ' ' \\t $answer)
    end
    string join \\n -- "$flag"$candidates
end
complete -c drover -f -a '(__drover_complete)'`;

export const SCRIPTS = { bash: BASH, zsh: ZSH, fish: FISH };

export type Shell = keyof typeof SCRIPTS;
