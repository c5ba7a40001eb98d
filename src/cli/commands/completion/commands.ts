import { Argument, type Command } from 'commander';
import { define, printing } from '../../core/command.ts';
import { candidatesFor } from './candidates.ts';

/** Each asks `reeve completion SHELL -- WORDS`, and falls back on files. Names come from agents, so no shell expands them. */
const SCRIPTS: Record<string, string> = {
  bash: `_reeve() {
  local line=\${COMP_LINE:0:COMP_POINT} words word candidate
  read -a words <<<"$line"
  [[ $line == *[!\\\\]' ' ]] && words+=('')
  word=\${words[\${#words[@]}-1]}
  COMPREPLY=()
  while IFS= read -r candidate; do
    # Bash replaces only what follows a colon.
    [[ $word == *:* ]] && candidate=\${candidate#"\${word%:*}:"}
    COMPREPLY+=("$(printf %q "$candidate")")
  done < <(reeve completion bash -- "\${words[@]:1}" 2>/dev/null)
}
complete -o default -F _reeve reeve`,
  zsh: `#compdef reeve
_reeve() {
  local -a candidates
  candidates=(\${(f)"$(reeve completion zsh -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#candidates )); then compadd -- "$candidates[@]"; else _files; fi
}
if [[ $funcstack[1] == _reeve ]]; then _reeve "$@"; else compdef _reeve reeve; fi`,
  fish: `function __reeve_candidates
  set -l word (commandline --current-token --cut-at-cursor | string unescape)
  set -l candidates (reeve completion fish -- (commandline --tokenize --current-process --cut-at-cursor)[2..-1] "$word" 2>/dev/null)
  if set -q candidates[1]; printf '%s\\n' $candidates; else; __fish_complete_path "$word"; end
end
complete --command reeve --no-files --arguments '(__reeve_candidates)'`,
};

export function addCompletion(program: Command): void {
  define(program, {
    usage: 'completion',
    summary: "print the script that completes Reeve's commands, flags and sessions in a shell",
    example: 'reeve completion bash >> ~/.bashrc',
  })
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .argument('[words...]', 'used by the script: prints what the last of them could become')
    .action(
      printing(async (shell: string, words: string[]) => {
        if (words.length === 0) return { json: { script: SCRIPTS[shell] }, text: SCRIPTS[shell] ?? '' };
        const candidates = await candidatesFor(program, words);
        return { json: candidates, text: candidates.join('\n') };
      }),
    );
}
