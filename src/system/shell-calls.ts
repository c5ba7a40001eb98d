/** Finds the programs that a command line may call, however it is built. For hints: it proves nothing. */
import { basename } from 'node:path';
import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';
import { parsableStart } from './shell-parse.ts';
import { looseCommands } from './shell-syntax.ts';

/** A program by its bare name, and its arguments. */
export type Call = [program: string, ...args: string[]];

interface Launcher {
  /** Its options that take the next word as their value. */
  valued?: RegExp;
  /** How many operands of its own come before the command. */
  operands?: number;
  /** It hands its words to a shell. */
  joins?: boolean;
}

const LAUNCHERS = new Map<string, Launcher>([
  ...['nohup', 'setsid', 'command', 'builtin', 'busybox', 'noglob', 'bunx', 'pnpx', 'uvx', 'corepack']
    .concat('pnpm exec', 'pnpm dlx', 'yarn exec', 'yarn dlx', 'bundle exec', 'poetry run', 'pipenv run')
    .map((name): [string, Launcher] => [name, {}]),
  ['env', { valued: /^(-[uC]|--unset|--chdir)$/ }],
  ['exec', { valued: /^-a$/ }],
  ['sudo', { valued: /^-[ugCDhp]$/ }],
  ['doas', { valued: /^-u$/ }],
  ['time', { valued: /^-[fo]$/ }],
  ['nice', { valued: /^-n$/ }],
  ['ionice', { valued: /^-[cn]$/ }],
  ['stdbuf', { valued: /^-[ioe]$/ }],
  ['timeout', { valued: /^(-[sk]|--signal|--kill-after)$/, operands: 1 }],
  ['flock', { valued: /^-[wE]$/, operands: 1 }],
  ['xargs', { valued: /^-[ILnPsdEa]$/ }],
  ['parallel', { valued: /^-[jnI]$/, joins: true }],
  ['npx', { valued: /^(-p|--package)$/ }],
  ['npm exec', { valued: /^(-[pw]|--package|--workspace)$/ }],
  ['uv run', { valued: /^--(with|python|project)$/ }],
  ['python -m', {}],
  ['python3 -m', {}],
  ['docker exec', { valued: /^-[euw]$/, operands: 1 }],
  ['git submodule foreach', { joins: true }],
  ['watch', { valued: /^-n$/, joins: true }],
  ['ssh', { valued: /^-[bcEeFiJLlmOopRSw]$/, operands: 1, joins: true }],
  ['eval', { joins: true }],
]);

export const SHELL = /^(ba|z|da|k|a|fi|c|tc)?sh$/;
const DEEPEST = 8;
const DEEPEST_NODE = 64;
/** In characters. A nested script is parsed again at each level, while the supervisor waits. */
const MOST_PARSED = 50_000;
/** Of a line that is not parsed whole. What follows a long document is at its end. */
const LOOSE_END = 2000;

/** A command of the line, with all that it calls: itself, and what it launches. */
export interface Calling {
  calls: Call[];
  /** What is called to make its input or its words: earlier in its pipeline, or in a substitution. */
  pipedFrom: Call[];
  substituted: Call[];
}

export function callingsIn(commandLine: string): Calling[] {
  const start = parsableStart(commandLine.slice(0, MOST_PARSED));
  const end = start === commandLine ? [] : looseCommands(commandLine.slice(-LOOSE_END));
  return [
    ...parsedCallings(start, 0, { left: MOST_PARSED }),
    ...end.map((words) => ({ calls: unfold(words, [], 0).calls, pipedFrom: [], substituted: [] })),
  ];
}

function parsedCallings(commandLine: string, depth: number, budget: { left: number }): Calling[] {
  if (depth > DEEPEST || budget.left <= 0) return [];
  const found = new Map<Command, Calling>();
  const launched = new Set<string>();

  /** Returns what is called in there. */
  function visit(node: SyntaxNode, level: number): Call[] {
    if (node.type === 'Script') budget.left -= node.end - node.pos;
    if (level > DEEPEST_NODE || (node.type === 'Word' && budget.left <= 0)) return [];
    const inner: Call[][] = [];
    forEachChild(node, (child) => inner.push(visit(child, level + 1)));
    if (node.type === 'Pipeline') {
      const earlier: Call[] = [];
      for (const stage of node.commands) {
        const calling = stage.type === 'Command' && found.get(stage);
        if (!calling) continue;
        calling.pipedFrom = earlier.slice(-DEEPEST);
        earlier.push(...calling.calls);
      }
    }
    if (node.type !== 'Command' || !node.name) return inner.flat();
    const words = [node.name, ...node.args].map((word) => (word.type === 'Word' ? word.value : word.text));
    const { calls, scripts } = unfold(words, inputOf(node), depth);
    for (const script of scripts) launched.add(script);
    found.set(node, { calls, pipedFrom: [], substituted: inner.flat() });
    return calls;
  }

  visit(parse(parsableStart(commandLine.slice(0, budget.left))), 0);
  return [...found.values(), ...[...launched].flatMap((script) => parsedCallings(script, depth + 1, budget))];
}

function inputOf({ redirects }: Command): string[] {
  return redirects.flatMap((redirect) => {
    if (redirect.type === 'HereDoc') return [redirect.body.text];
    return redirect.type === 'HereString' && redirect.target ? [redirect.target.value] : [];
  });
}

/** The call itself, those behind it, and the scripts that it gives to a shell. */
function unfold(words: string[], input: string[], depth: number): { calls: Call[]; scripts: string[] } {
  const [first, ...args] = words;
  if (first === undefined || depth > DEEPEST) return { calls: [], scripts: [] };
  const call: Call = [basename(first), ...args];
  const behind = launchedBy(call).map((next) =>
    typeof next === 'string' ? { calls: [], scripts: [next] } : unfold(next, input, depth + 1),
  );
  return {
    calls: [call, ...behind.flatMap(({ calls }) => calls)],
    scripts: [...(SHELL.test(call[0]) ? input : []), ...behind.flatMap(({ scripts }) => scripts)],
  };
}

/** Each as its words, or as a script. */
function launchedBy(call: Call): (string[] | string)[] {
  const [program, ...args] = call;
  if (SHELL.test(program)) {
    const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
    return flag < 0
      ? []
      : args
          .slice(flag + 1)
          .filter((arg) => !arg.startsWith('-'))
          .slice(0, 1);
  }
  if (program === 'find' || program === 'fd') {
    const runs = program === 'find' ? /^-(exec|ok)(dir)?$/ : /^(-[xX]|--exec(-batch)?)$/;
    const commands: string[][] = [];
    let open: string[] | undefined;
    for (const arg of args) {
      if (arg === ';' || arg === '+') open = undefined;
      else if (open) open.push(arg);
      else if (runs.test(arg)) {
        open = [];
        commands.push(open);
      }
    }
    return commands;
  }
  if (program === 'command' && /^-[vV]$/.test(args[0] ?? '')) return [];
  for (const length of [3, 2, 1]) {
    const launcher = LAUNCHERS.get(call.slice(0, length).join(' '));
    if (!launcher) continue;
    const words = afterOwnWords(call.slice(length), launcher);
    return [launcher.joins ? words.join(' ') : words];
  }
  return [];
}

function afterOwnWords(args: string[], { valued, operands = 0 }: Launcher): string[] {
  let left = operands;
  const start = args.findIndex((arg, index) => {
    const isOwn = /^-|^\w+=/.test(arg) || valued?.test(args[index - 1] ?? '');
    return !isOwn && left-- === 0;
  });
  return start < 0 ? [] : args.slice(start);
}
