import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { modeFrom } from '../../src/model/session.ts';
import { asks, runs, STARTED } from '../rig/agent-events.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { startPuppet } from '../rig/puppet.ts';

const edits = (path, more = {}, extras = []) =>
  asks({
    kind: 'edit',
    extras,
    files: [{ path, change: 'update', movedTo: null, diff: '', added: 0, removed: 0, ...more }],
  });
const fetches = () => asks({ kind: 'tool', tool: 'fetch', input: '', onlyReadsWeb: true });
const sandboxed = (sandbox, more = {}) =>
  asks({ kind: 'command', command: 'ls', cwd: '/', sandbox, ...more });

const REQUESTS = {
  'an edit inside': (cwd) => edits(join(cwd, 'new/a.ts')),
  'an edit in an added directory': (_, extra) => edits(join(extra, 'a')),
  'an edit outside': () => edits('/elsewhere/a'),
  'an edit beside the directory': (cwd) => edits(`${cwd}-twin/a`),
  'an edit through ..': (cwd) => edits(`${cwd}/missing/../../a`),
  'an edit through a link': (cwd) => edits(join(cwd, 'link/a')),
  'an edit of a dangling link': (cwd) => edits(join(cwd, 'dangling')),
  'a move to outside': (cwd) => edits(join(cwd, 'a'), { movedTo: '/elsewhere/a' }),
  'an edit of .git': (cwd) => edits(join(cwd, '.git/hooks/pre-commit')),
  "an edit of an agent's settings": (cwd) => edits(join(cwd, '.claude/settings.json')),
  "an edit in another account's home": (_, extra) => edits(join(extra, 'account/settings.json')),
  "an edit of Reeve's config": (cwd) => edits(join(cwd, 'config.toml')),
  'an edit with an unknown field': (cwd) => edits(join(cwd, 'a'), {}, ['asRoot: true']),
  'a command': () => runs('ls'),
  'a confined command': () => sandboxed('inside'),
  'a confined command with an unknown field': () => sandboxed('inside', { extras: ['asRoot: true'] }),
  'a confined command that a rule asks about': () => {
    const event = sandboxed('inside');
    return { ...event, request: { ...event.request, askedByRule: true } };
  },
  'leaving the sandbox': () => sandboxed('outside'),
  'a host': () => asks({ kind: 'domain', domain: 'example.com' }),
  'a fetch': fetches,
  'an unknown kind': () => asks({ kind: 'unknown', method: 'm', raw: '' }),
  'a question': () => asks({ kind: 'question', questions: [{ text: '?', options: [] }] }),
};

async function outcomeOf(settings, what, enforcement = 'asking') {
  const [outside, extra] = [temporaryDirectory(), temporaryDirectory()];
  const config = `[profiles.other]\nagent = "puppet"\nhome = "${extra}/account"`;
  const puppet = await startPuppet({ enforcement }, { config });
  mkdirSync(join(puppet.cwd, '.git'));
  symlinkSync(outside, join(puppet.cwd, 'link'));
  symlinkSync(join(outside, 'nothing'), join(puppet.cwd, 'dangling'));
  const mode = modeFrom({ addDirs: [extra], ...settings }, 'm');
  await puppet.emit({ type: 'mode', mode }, STARTED, REQUESTS[what](puppet.cwd, extra));
  if (puppet.record().requests.length > 0) return 'asked';
  expect(puppet.alerts).toEqual([]);
  expect(puppet.store().ledger.latestForKey(puppet.session, 'k').by).toBe('mode');
  return puppet.received[0][2].type;
}

test.each(Object.keys(REQUESTS))(
  'with workspace access, only what stays inside goes unasked: %s',
  async (what) => {
    const isInside = ['an edit inside', 'an edit in an added directory', 'a confined command'].includes(what);
    expect(await outcomeOf({}, what)).toBe(isInside ? 'approve' : 'asked');
  },
);

test.each([
  [{ access: 'read-only' }, 'an edit inside', 'asked'],
  [{ access: 'read-only', approvals: 'never' }, 'an edit inside', 'deny'],
  [{ approvals: 'strict' }, 'an edit inside', 'asked'],
  [{ approvals: 'never' }, 'an edit inside', 'approve'],
  [{ approvals: 'never' }, 'a command', 'deny'],
  [{ approvals: 'never' }, 'a question', 'asked'],
  [{ plan: true }, 'an edit inside', 'asked'],
  [{ network: true }, 'a fetch', 'approve'],
  [{ network: true }, 'a command', 'asked'],
  [{ access: 'read-only' }, 'a confined command', 'approve'],
  [{ approvals: 'never' }, 'a confined command', 'approve'],
  [{ approvals: 'strict' }, 'a confined command', 'asked'],
  [{ plan: true }, 'a confined command', 'asked'],
  [{ plan: true, access: 'read-only' }, 'a confined command', 'approve'],
  [{ approvals: 'never' }, 'leaving the sandbox', 'deny'],
  [{ access: 'full' }, 'leaving the sandbox', 'asked'],
  [{ network: true }, 'a host', 'approve'],
  [{ approvals: 'never' }, 'a host', 'deny'],
  [{ access: 'full' }, 'a command', 'approve'],
  [{ access: 'full' }, 'an edit with an unknown field', 'asked'],
  [{ access: 'full' }, 'an unknown kind', 'asked'],
  [{ access: 'full', approvals: 'strict' }, 'a command', 'asked'],
])('%j, %s: %s', async (settings, what, outcome) => {
  expect(await outcomeOf(settings, what)).toBe(outcome);
});

test('what an agent with a sandbox of its own asks is approved only if it stays confined', async () => {
  expect(await outcomeOf({}, 'a confined command', 'sandbox')).toBe('approve');
  expect(await outcomeOf({ access: 'full' }, 'a command', 'sandbox')).toBe('asked');
});

test('what an agent cannot enforce is refused at the start, with the nearest that it can', async () => {
  await expect(startPuppet({ enforcement: 'none' })).rejects.toThrow(
    'The nearest is --access full --approvals ask.',
  );
  await expect(startPuppet({ plan: false }, { settings: { plan: true } })).rejects.toThrow(
    'The nearest is --access read-only.',
  );
  await expect(startPuppet({}, { settings: { effort: 'high' } })).rejects.toThrow(
    'puppet has no setting for effort.',
  );
  const puppet = await startPuppet({ enforcement: 'none' }, { settings: { access: 'full' } });
  await expect(puppet.call('session/set', { settings: { access: 'read-only' } })).rejects.toThrow(
    'The nearest is',
  );
  await expect(puppet.call('session/review', { target: { type: 'uncommitted' } })).rejects.toThrow(
    'read-only',
  );
});
