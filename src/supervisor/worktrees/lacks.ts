/** What the checkout has for building, and a worktree that has been set up does not. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Checkout } from '../../git/git.ts';
import { describeFew } from '../../model/format.ts';
import { quoted } from '../../system/command-line.ts';
import { namesIn } from '../../system/files.ts';
import { below, isInside } from '../../system/real-path.ts';

const SETTINGS = /^(\.env(\..+)?|.+\.env|\.envrc|\.npmrc|\.dev\.vars|local\.properties|master\.key)$/;
const MOST_SUGGESTED = 10;

const PYTHON = {
  'uv.lock': 'uv sync',
  'poetry.lock': 'poetry install',
  'requirements.txt': 'python3 -m venv FOLDER && FOLDER/bin/pip install -r requirements.txt',
};
/** Folders of dependencies, with what installs them by the file that lies beside them. */
const INSTALLERS: Record<string, Record<string, string>> = {
  node_modules: {
    'pnpm-lock.yaml': 'pnpm install',
    'yarn.lock': 'yarn install',
    'bun.lock': 'bun install',
    'bun.lockb': 'bun install',
    'package-lock.json': 'npm ci',
    'package.json': 'npm install',
  },
  '.venv': PYTHON,
  venv: PYTHON,
  vendor: { 'composer.json': 'composer install', Gemfile: 'bundle install', 'go.mod': 'go mod vendor' },
  deps: { 'mix.exs': 'mix deps.get' },
  Pods: { Podfile: 'pod install' },
};
const ONLY_FOR_DEPENDENCIES = ['node_modules', '.venv', 'venv'];

interface Configured {
  copy: string[] | undefined;
  setup: string | undefined;
}

/** Null if it lacks nothing. An empty `copy` or `setup` is the person's word that none is wanted. */
export async function describeLacks(source: Checkout, path: string, { copy, setup }: Configured) {
  const [ignored, submodules] = await Promise.all([
    source.list('ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'),
    setup === '' ? [] : emptySubmodules(source.at(path), source.path),
  ]);
  // One whose folder the tree lacks belongs to another commit, or is left out of a sparse checkout.
  const missing = ignored
    .filter((name) => !existsSync(join(path, name)) && existsSync(join(path, dirname(name))))
    .map((name) => name.replace(/\/$/, ''));
  const installs = (setup === '' ? [] : missing).flatMap((name) => installOf(name, path) ?? []);
  const toCopy = (copy?.length === 0 ? [] : missing).filter(
    (name) =>
      SETTINGS.test(basename(name)) ||
      (setup !== '' && ONLY_FOR_DEPENDENCIES.includes(name) && !installOf(name, path)),
  );
  // The packages of a workspace are installed from its root.
  const outermost = installs.filter(({ name }) => !installs.some((other) => name.endsWith(`/${other.name}`)));
  const commands = [
    ...(submodules.length > 0 ? ['git submodule update --init --recursive'] : []),
    ...(setup ? [setup] : []),
    ...outermost.slice(0, MOST_SUGGESTED).map(({ command }) => command),
  ];
  const toRun = [...submodules.map((name) => `the submodule ${name}`), ...outermost.map(({ name }) => name)];
  if (toCopy.length + toRun.length === 0) return null;
  const copied = [...(copy ?? []), ...toCopy.slice(0, MOST_SUGGESTED)];
  return [
    `This worktree lacks ${describeFew([...toCopy, ...toRun])}, which the checkout has. For the next one, put this in config.toml:`,
    `[worktrees.in.${JSON.stringify(fromHome(source))}]`,
    ...(toCopy.length > 0 ? [`copy = [${copied.map((name) => JSON.stringify(name)).join(', ')}]`] : []),
    ...(toRun.length > 0 ? [`setup = ${JSON.stringify([...new Set(commands)].join(' && '))}`] : []),
  ].join('\n');
}

function installOf(name: string, root: string): { name: string; command: string } | undefined {
  const [parent, folder] = [dirname(name), basename(name)];
  const installers = Object.entries(INSTALLERS[folder] ?? {});
  const found = installers.find(([file]) => existsSync(join(root, parent, file)));
  const command = found?.[1].replaceAll('FOLDER', folder);
  if (!command) return undefined;
  return { name, command: parent === '.' ? command : `(cd ${quoted(`./${parent}`)} && ${command})` };
}

/** Those that the checkout has filled. */
async function emptySubmodules(tree: Checkout, source: string): Promise<string[]> {
  if (!existsSync(join(tree.path, '.gitmodules'))) return [];
  const entries = await tree.list('ls-files', '--stage', '-z');
  return entries
    .flatMap((entry) => /^160000 .*?\t(.*)$/s.exec(entry)?.[1] ?? [])
    .filter((name) => existsSync(join(source, name, '.git')) && namesIn(join(tree.path, name)).length === 0);
}

function fromHome({ path, environment }: Checkout): string {
  const home = environment.HOME ?? homedir();
  return isInside(path, home) ? `~/${below(path, home)}` : path;
}
