/** Tells a command that destroys or publishes. A hint, not a guard: a script or an alias is not seen. */
import { type Call, type Calling, callingsIn, SHELL } from './shell-calls.ts';

const DELETES = 'deletes files for good';
const DISCARDS = 'discards uncommitted work';
const DROPS_COMMITS = 'may drop commits for good';
const OVERWRITES_REMOTE = 'overwrites or deletes history on a remote';
const PUBLISHES = 'publishes or withdraws a release';
const DESTROYS_DATA = 'destroys data or infrastructure';
const WIPES_DISK = 'overwrites a disk';
const AS_ROOT = "runs with another user's rights";
const RUNS_DOWNLOAD = 'runs a script straight from the network';

interface Rule {
  /** Of the program and its operands, with a space after each. */
  start: RegExp;
  danger: string;
  /** Of one argument. Short options are given singly: `-rf` is `-r` and `-f`. */
  when?: RegExp;
  unless?: RegExp;
}

const DRY = /^(-n|--dry-run)$/;

const RULES: Rule[] = [
  { start: /^rm /, when: /^(-[rR]|--r[ecursiv]*)$/, danger: DELETES },
  { start: /^rm /, when: /(^|\/)\*$/, danger: DELETES },
  { start: /^(shred|((yarn|pnpm|bun)( run)? )?rimraf|wipe|srm) /, danger: DELETES },
  { start: /^find /, when: /^-delete$/, danger: DELETES },
  { start: /^rsync /, when: /^--(del|delete.*|remove-source-files)$/, unless: DRY, danger: DELETES },
  { start: /^git clean /, unless: DRY, danger: DELETES },
  { start: /^git reset /, when: /^--ha(rd?)?$/, danger: DISCARDS },
  { start: /^git checkout /, when: /^(-f|--force|--|\.|\.\/.*)$/, danger: DISCARDS },
  { start: /^git switch /, when: /^(-f|--force|--discard-changes)$/, danger: DISCARDS },
  { start: /^git restore /, when: /^(-W|--worktree)$/, danger: DISCARDS },
  { start: /^git restore /, unless: /^(-S|--staged)$/, danger: DISCARDS },
  { start: /^git stash (drop|clear) /, danger: DISCARDS },
  {
    start: /^git (rm|worktree remove) /,
    when: /^(-f|--force)$/,
    unless: /^(-n|--cached)$/,
    danger: DISCARDS,
  },
  { start: /^git branch /, when: /^(-[Df]|--force)$/, danger: DROPS_COMMITS },
  {
    start: /^git (filter-branch|filter-repo|prune|reflog (expire|delete)) /,
    unless: DRY,
    danger: DROPS_COMMITS,
  },
  { start: /^git update-ref /, when: /^-d$/, danger: DROPS_COMMITS },
  { start: /^git gc /, when: /^--prune=(now|all)$/, danger: DROPS_COMMITS },
  {
    start: /^git push /,
    when: /^(-[fd]|--force(-with-lease.*)?|--delete|--mirror|--prune|[+:].+)$/,
    unless: DRY,
    danger: OVERWRITES_REMOTE,
  },
  { start: /^(npm|pnpm|bun|yarn( npm)?|lerna|changeset) (publish|unpublish|deprecate) /, danger: PUBLISHES },
  { start: /^(cargo|poetry|uv|flit|hatch|deno|jsr|vsce) (publish|yank) /, danger: PUBLISHES },
  { start: /^(twine upload|gem (push|yank)|(dotnet )?nuget push|mvn (\S+ )*deploy) /, danger: PUBLISHES },
  {
    start: /^((docker|podman)( image)? push|helm push|gh release (create|upload|delete)) /,
    danger: PUBLISHES,
  },
  { start: /^(gh repo delete|kubectl delete|helm uninstall|dropdb) /, danger: DESTROYS_DATA },
  { start: /^(terraform|tofu|pulumi|cdk) destroy /, danger: DESTROYS_DATA },
  { start: /^(terraform|tofu) apply /, when: /^--?(destroy|auto-approve)$/, danger: DESTROYS_DATA },
  { start: /^(docker|podman) (system prune|volume (rm|prune)) /, danger: DESTROYS_DATA },
  { start: /^docker[ -]compose down /, when: /^(-v|--volumes)$/, danger: DESTROYS_DATA },
  { start: /^(aws s3 r[mb]|gsutil rm|prisma migrate reset) /, danger: DESTROYS_DATA },
  {
    start: /^(psql|mysql|mariadb|sqlite3) /,
    when: /(^|[;=])\s*(drop\s+(table|database|schema)|truncate)\s/i,
    danger: DESTROYS_DATA,
  },
  { start: /^(mkfs(\.\w+)?|wipefs|blkdiscard) /, danger: WIPES_DISK },
  { start: /^dd /, when: /^of=\/dev\/(?!null$|std(out|err)$)/, danger: WIPES_DISK },
];

/** Options that may come before a subcommand, and take the next word as their value. */
const VALUED: Record<string, RegExp> = {
  git: /^(-[Cc]|--(git-dir|work-tree|namespace))$/,
  npm: /^(-w|--(workspace|prefix|registry|tag|access|otp))$/,
  pnpm: /^(-[CF]|--(filter|dir))$/,
  yarn: /^--cwd$/,
  docker: /^(-[fpH]|--(file|context))$/,
  kubectl: /^(-n|--(namespace|context|kubeconfig))$/,
  aws: /^--(profile|region)$/,
};

/** Completes "this command …", or is undefined for an ordinary one. */
export function dangerOf(commandLine: string): string | undefined {
  const callings = callingsIn(commandLine);
  const calls = callings.flatMap((calling) => calling.calls);
  if (callings.some(runsDownload)) return RUNS_DOWNLOAD;
  // What it does says more than as whom.
  const danger = calls.map(dangerOfCall).find(Boolean) ?? (callings.some(removesFound) ? DELETES : undefined);
  return danger ?? (calls.some(([program]) => /^(sudo|doas|su|pkexec)$/.test(program)) ? AS_ROOT : undefined);
}

function dangerOfCall([program, ...args]: Call): string | undefined {
  const valued = Object.hasOwn(VALUED, program) ? VALUED[program] : undefined;
  const operands = args.filter((arg, index) => !/^[-+]/.test(arg) && !valued?.test(args[index - 1] ?? ''));
  const start = `${[program, ...operands.slice(0, 8)].join(' ')} `;
  const end = args.indexOf('--');
  const given = args.flatMap((arg, index) => {
    if (end >= 0 && index > end && arg.startsWith('-')) return [];
    return /^-[a-z]+$/i.test(arg) ? [arg, ...[...arg.slice(1)].map((letter) => `-${letter}`)] : [arg];
  });
  const has = (pattern: RegExp) => given.some((arg) => pattern.test(arg));
  if (has(/^--(help|dry-run(=(true|client|server))?|dryrun)$/)) return undefined;
  return RULES.find(
    (rule) => rule.start.test(start) && (!rule.when || has(rule.when)) && !(rule.unless && has(rule.unless)),
  )?.danger;
}

/** `find … -exec rm` and `… | xargs rm` need no `-r` to empty a tree. */
function removesFound({ calls }: Calling): boolean {
  const programs = calls.map(([program]) => program);
  return programs.includes('rm') && programs.some((program) => /^(find|fd|xargs)$/.test(program));
}

function runsDownload({ calls, pipedFrom, substituted }: Calling): boolean {
  const downloads = ([program]: Call) => /^(curl|wget|fetch|http|https)$/.test(program);
  return (
    (pipedFrom.some(downloads) && calls.some(runsInput)) ||
    (substituted.some(downloads) && calls.some(runsSubstitution))
  );
}

const isInterpreter = (program: string) =>
  SHELL.test(program) || /^(python[\d.]*|node|ruby|perl|php|eval|source|\.)$/.test(program);

/** With a script of its own, as in `curl … | python3 -m json.tool`, the download is only data. */
function runsInput([program, ...args]: Call): boolean {
  if (!isInterpreter(program)) return false;
  if (SHELL.test(program) && args.some((arg) => /^-[a-z]*s[a-z]*$/.test(arg))) return true;
  const script = args.find((arg) => !/^-./.test(arg));
  return script === undefined || script === '-' || script === '/dev/stdin';
}

function runsSubstitution([program, ...args]: Call): boolean {
  const script = args.find((arg) => !arg.startsWith('-'));
  return isInterpreter(program) && (script === undefined || /^([$<]\(|`)/.test(script));
}
