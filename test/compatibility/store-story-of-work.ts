/** The part of the stored story that is about work in a repository: rewinds, reviews, landings and children. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { modeFrom } from '../../src/model/session.ts';
import { digestOf } from '../../src/system/files.ts';
import { COMPLETED, OPENED } from '../rig/agent-events.ts';

const URL = 'https://example.invalid/shop/pull/1';
const head = 'a'.repeat(40);

/** What only a forge, a second agent or an ability that the puppet lacks would bring about. */
const BY_HAND = {
  pullRequests: [URL],
  pullRequest: {
    url: URL,
    number: 1,
    state: 'closed',
    head,
    checks: 'failing',
    review: 'approved',
    hasConflicts: false,
  },
  pullRequestHandling: {
    url: URL,
    followUps: 1,
    head,
    sent: ['checks'],
    sentReviews: ['1'],
    reviewCount: 1,
    hasLanded: false,
  },
  pullRequestWishes: { checks: ['make'], handBack: true, keep: true },
  lastPushed: head,
  fallbacks: [{ from: 'other', to: 'puppet', at: 1, resetsAt: 2 }],
  leftConversations: ['earlier'],
  clearedBy: 'notice',
  editedCommands: [{ item: 'command', command: 'make all' }],
  partialCost: { unpricedTokens: 5 },
  lostVariables: ['TOKEN'],
  billing: { payer: 'API key in KEY', warning: 'You also subscribe.' },
  watch: { limitResumes: 1 },
};

const says = (text: string) => ({
  type: 'item',
  item: { kind: 'text', id: 'answer', subagent: null, status: 'done', text },
});

const runs = (status: string) => ({
  type: 'item',
  item: {
    kind: 'command',
    id: 'command',
    subagent: null,
    status,
    text: './write',
    output: '',
    exitCode: 0,
    durationMs: null,
  },
});

export async function storeWork({ puppet, cwd, git, create, recordOf, takeMessage, endTurn }) {
  const { handle } = puppet;
  const sessionOf = (id: string) => recordOf(id).session;
  async function workOn(name: string, settings = {}, ...gitCommands: string[]) {
    const session = await create(name, { text: `Write ${name}`, worktree: true, settings });
    await takeMessage(session);
    await puppet.emitOn(session, runs('running'));
    writeFileSync(join(sessionOf(session).cwd, `${name}.txt`), `${name}\n`);
    git(sessionOf(session).cwd, gitCommands);
    await endTurn(session, runs('done'), COMPLETED);
    return session;
  }
  async function land(session: string, check: string) {
    await handle('land/start', { session, wishes: { checks: [check], handBack: false } });
    return (await handle('land/wait', { session })).outcome;
  }

  const standing = {
    name: 'docs',
    cover: { type: 'domain', domain: 'example.com' },
    repo: cwd,
    always: true,
  };
  await handle('grant/add', { ...standing, cover: { type: 'prefix', command: 'npm run' } });
  const file = join(puppet.cwd, 'followed.toml');
  writeFileSync(file, '[[grants]]\ndomain = "example.com"\nrepo = "shop"\nalways = true\n', { mode: 0o600 });
  const version = { path: file, sha256: digestOf(file) };
  await handle('grant/load', { file, drafts: [standing], version, follow: true });

  const rewound = await workOn('rewound', {}, 'add .', 'commit -m rewound');
  await handle(
    'rewind/apply',
    { session: rewound, scope: 'both', otherwise: 'restore' },
    { callId: 'rewind' },
  );
  await handle('rewind/apply', { session: rewound, to: 'undo', otherwise: 'restore' });
  await handle('shell/run', { session: rewound, command: 'echo hi' });
  await expect.poll(() => sessionOf(rewound).untold.at(-1)?.isRunning).toBe(false);
  await handle('session/pin', { session: rewound, pinned: true });
  await handle('draft/save', { key: rewound, text: '' });
  expect(await land(rewound, 'false')).toBe('check-failed');

  const landed = await workOn('landed');
  const isReviewer = (id: string) => id.startsWith('review-');
  const readOnly = { type: 'mode', mode: modeFrom({ access: 'read-only' }, 'model') };
  puppet.openEachWith((id) => (isReviewer(id) ? [OPENED, readOnly] : [OPENED]));
  await handle('review/start', { session: landed, wishes: { agent: 'puppet' } });
  await expect.poll(() => String(puppet.received)).toContain('Review its work');
  await puppet.emitOnLatest(says('{"findings":[]}'), COMPLETED);
  await handle('review/wait', { session: landed });
  expect(await land(landed, 'true')).toBe('landed');
  await expect.poll(() => sessionOf(landed).archived).toBe(true);
  puppet
    .supervisor()
    .runner(landed)
    .apply((step) => step.update(BY_HAND));

  await handle('session/remove', { session: await workOn('discarded'), discard: true });

  puppet.openEachWith(() => [
    { type: 'mode', mode: modeFrom(puppet.opens.at(-1).settings, 'model') },
    OPENED,
  ]);
  const parent = await workOn('parent', { delegate: 2 });
  const { REEVE_PROOF: proof } = puppet.opens.findLast(({ session }) => session === parent).profile.mcp.reeve
    .env;
  await handle('child/start', { session: parent, proof, id: 'child', prompt: 'Help' });
  const child = () =>
    puppet
      .supervisor()
      .sessions()
      .find((session) => session.parent === parent);
  await expect.poll(child).toBeDefined();
  await takeMessage(child().id);
  writeFileSync(join(child().cwd, 'child.txt'), 'child\n');
  await endTurn(child().id, says('Helped.'), COMPLETED);
  await takeMessage(parent);
  await endTurn(parent, COMPLETED);
  puppet.openWith(OPENED);
}
