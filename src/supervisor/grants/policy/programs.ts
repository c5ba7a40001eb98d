/** Programs that a grant has to treat with more care than their words suggest. */
import { basename } from 'node:path';
import { looseWords } from '../../../system/shell-syntax.ts';

const wordSet = (words: string) => new Set(words.split(/\s+/));

/** They run whatever follows them. */
const LAUNCHERS = wordSet(`
  sh bash zsh dash ksh csh tcsh fish ash busybox pwsh powershell
  node nodejs deno bun tsx ts-node python pypy ruby perl php lua luajit tclsh rscript java osascript awk gawk
  env sudo doas su runuser pkexec xargs parallel nohup nice ionice time timeout watch stdbuf setsid flock script
  chroot nsenter unshare strace ltrace taskset chrt ssh exec eval command builtin source .
  npx pnpx bunx uvx pipx`);

/** The same in two words. */
const LAUNCHING_PAIRS = new Set([
  ...[
    'npm exec',
    'npm x',
    'pnpm exec',
    'pnpm dlx',
    'yarn exec',
    'yarn dlx',
    'bun x',
    'bun run',
    'deno run',
    'deno eval',
  ],
  ...[
    'uv run',
    'poetry run',
    'pipx run',
    'pipenv run',
    'conda run',
    'bundle exec',
    'docker run',
    'docker exec',
  ],
]);

/** Options after which the program or script itself comes. */
const TAKE_NO_VALUE = new Set(['python -m', 'java -jar', 'npx -y', 'npx --yes', 'node --test']);

/** They change what the later commands of a chain mean, or where they run. */
const SHELL_STATE = wordSet(`
  cd chdir pushd popd export declare typeset local readonly unset set setopt shopt alias unalias hash enable trap umask
  source . eval exec read mapfile readarray let getopts printf command builtin noglob nocorrect`);

function programOf(word: string): string {
  return basename(word)
    .toLowerCase()
    .replace(/(?<=\D)[\d.]+$/, '');
}

export function isLauncher([first = '', second]: string[]): boolean {
  return LAUNCHERS.has(programOf(first)) || LAUNCHING_PAIRS.has(`${programOf(first)} ${second}`);
}

export function changesShell([first = '']: string[]): boolean {
  return SHELL_STATE.has(first);
}

/** Whether a prefix ends before it names a real program or script, so that it would cover anything. */
export function onlyLaunches(words: string[]): boolean {
  if (!isLauncher(words)) return false;
  const [first = '', second] = words;
  const rest = words.slice(LAUNCHING_PAIRS.has(`${programOf(first)} ${second}`) ? 2 : 1);
  // The first word after `ssh` or `su` is a host or a user, and the word after an option may be its value.
  const takesName = ['ssh', 'su', 'runuser', 'chroot', 'flock', 'docker'].includes(programOf(first));
  const operands = rest.flatMap((word, index) => {
    const before = rest[index - 1] ?? '';
    const mayBeValue =
      /^-[^=]*$/.test(before) && !TAKE_NO_VALUE.has(`${programOf(first)} ${before}`) && before !== '--';
    return mayBeValue || /^-|=|^[\d.]+[smhd]?$/.test(word) ? [] : [index];
  });
  const start = operands[takesName ? 1 : 0];
  return start === undefined || onlyLaunches(rest.slice(start));
}

export function callsReeve(commandLine: string): boolean {
  return looseWords(commandLine).some((word) => /(^|[/=])reeve(\.js|@.*)?$/i.test(word));
}
