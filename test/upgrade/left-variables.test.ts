import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createRegistry } from '../../src/agents/registry/registry.ts';
import { variablesLeft } from '../../src/supervisor/environment/left-variables.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

const AGENTS = createRegistry({})({ other: { command: ['other'], env: { OF_CONFIG: '1' }, asks: true } });
const HOME = { PATH: '/bin', HOME: '/home/me' };

function session(id: string, agent: string, cwd: string, more = {}) {
  return { id, agent, cwd, link: 'open', environment: HOME, ...more };
}

function left(sessions, byProcess) {
  return variablesLeft(sessions, ({ agent }) => AGENTS.find(({ name }) => name === agent), byProcess);
}

function repository(): string {
  const root = temporaryDirectory();
  mkdirSync(join(root, '.git'));
  return root;
}

test('a session has the variables of its own process, wherever it was started from, without what was added', () => {
  const [shop, blog] = [repository(), repository()];
  const own = { ...HOME, PWD: blog, DB: 'shop' };
  const marks = { REEVE_AGENT: '1', REEVE_PROCESS: 'mark' };
  const sessions = [session('a', 'claude', shop), session('b', 'other', shop), session('c', 'claude', shop)];
  expect(
    left(sessions, {
      'claude-a': { ...own, ...marks, CLAUDE_CODE_ENTRYPOINT: 'sdk-ts', REEVE_STARTED_BY: '/files' },
      'acp-b': { ...own, ...marks, OF_CONFIG: '1', OPENCODE_SERVER_PASSWORD: 'secret' },
    }),
  ).toEqual({ a: own, b: own });
});

test("a server's variables go to the open sessions of its home and of the project that started it", () => {
  const [shop, blog] = [repository(), repository()];
  const own = { ...HOME, PWD: shop, DB: 'shop' };
  const sessions = [
    session('first', 'codex', shop),
    session('second', 'codex', shop),
    session('closed', 'codex', shop, { link: 'closed' }),
    session('of-blog', 'codex', blog),
    session('of-another-account', 'codex', shop, { environment: { ...HOME, CODEX_HOME: '/work' } }),
  ];
  expect(left(sessions, { 'codex-1': { ...own, CODEX_MANAGED_BY_NPM: '1' } })).toEqual({
    first: own,
    second: own,
  });
});

test('between two servers that differ, nothing is guessed', () => {
  const shop = repository();
  const server = (DB: string) => ({ ...HOME, PWD: shop, DB });
  const sessions = [session('a', 'opencode', shop)];
  expect(left(sessions, { 'opencode-1': server('x'), 'opencode-2': server('x') })).toEqual({
    a: server('x'),
  });
  expect(left(sessions, { 'opencode-1': server('x'), 'opencode-2': server('y') })).toEqual({});
});

test("OpenCode's variables are as the person had them, with the restrictions in their inline config", () => {
  const shop = repository();
  const inline = { share: 'disabled', agent: { build: { permission: { webfetch: 'deny' } } } };
  const restore = { OPENCODE_PURE: '1', npm_config_fetch_retries: null };
  const content = {
    share: 'disabled',
    agent: {
      build: { permission: { webfetch: 'deny', 'bash *': { '*': 'ask' } } },
      plan: { permission: { 'edit *': { '*': 'deny' } } },
    },
    mcp: {},
    instructions: ['/files/opencode-1.md'],
    plugin: [['file:///files/opencode-1.js', { reeveShellGuard: 'named', restore }]],
    experimental: { continue_loop_on_deny: true },
  };
  const server = {
    ...HOME,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(content),
    OPENCODE_SERVER_PASSWORD: 'secret',
    OPENCODE_PURE: 'false',
    npm_config_fetch_retries: '0',
  };
  expect(left([session('a', 'opencode', shop)], { 'opencode-1': server })).toEqual({
    a: { ...HOME, OPENCODE_PURE: '1', OPENCODE_CONFIG_CONTENT: JSON.stringify(inline) },
  });
});
