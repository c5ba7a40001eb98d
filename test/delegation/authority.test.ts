import { expect, test } from 'vitest';
import { LIMITS } from '../../src/model/limits.ts';
import { proofOf } from '../../src/supervisor/delegation/proof.ts';
import { runs } from '../rig/agent-events.ts';
import { startFamily } from './rig.ts';

test("only a session with --delegate has the tools, and they reach only that session's children", async () => {
  const { puppet, parent, add, delegate, proof, tool, crash } = await startFamily();
  const child = await delegate('a', { readOnly: true });
  const [plain, other] = [await add('plain'), await add('other', { settings: { delegate: 1 } })];
  const toolsOf = ({ id }) => puppet.opens.findLast(({ session }) => session === id).profile.mcp?.reeve;
  expect([toolsOf(plain), toolsOf(child)]).toEqual([undefined, undefined]);

  const refusal = 'Only the tools of a session with --delegate';
  await expect(tool('child/list', { proof: '' })).rejects.toThrow(refusal);
  await expect(tool('child/list', { session: other.id })).rejects.toThrow(refusal);
  const asChild = { session: child.id, proof: proofOf(child.id, 'made-up'), prompt: 'Go deeper' };
  await expect(tool('child/start', asChild)).rejects.toThrow(refusal);
  const asOther = { session: other.id, proof: toolsOf(other).env.REEVE_PROOF };
  await expect(tool('child/cancel', { ...asOther, child: 'a' })).rejects.toThrow('You have no child "a"');
  await expect(tool('child/send', { child: plain.id, text: 'Hi' })).rejects.toThrow('Yours are a.');

  const earlier = proof();
  await crash();
  expect(await tool('child/list', { proof: earlier })).toMatchObject({
    children: [{ id: 'a' }],
    agents: ['puppet'],
  });
  await parent.call('session/set', { settings: { delegate: 0 } });
  await expect(tool('child/list', { proof: earlier })).rejects.toThrow(refusal);

  await plain.call('session/set', { settings: { delegate: 2 } });
  await plain.call('message/send', { text: 'Go', mode: 'follow-up' });
  await expect.poll(() => toolsOf(plain)).toBeDefined();
});

test('neither a profile nor a setting widens a child, and narrowing its parent narrows it', async () => {
  const config = `[profiles.careful]\nagent = "puppet"\nforbid_tools = ["db.drop"]
[profiles.wide]\nagent = "puppet"\naccess = "full"\napprovals = "never"\n`;
  const { puppet, parent, delegate, call, tool } = await startFamily({ config, agent: 'careful' });
  const child = await delegate('a', { agent: 'wide' });
  const held = { access: 'workspace', approvals: 'ask', network: false, addDirs: [], delegate: 0 };
  expect(puppet.opens.at(-1)).toMatchObject({ settings: held, profile: { forbidTools: ['db.drop'] } });

  await expect(call('session/set', { session: child.id, settings: { access: 'full' } })).rejects.toThrow(
    'A child has no more than its parent',
  );
  await parent.call('session/set', { settings: { access: 'read-only', approvals: 'never' } });
  await parent.call('session/set', { settings: { access: 'workspace' } });
  await child.answers('Done');
  await tool('child/send', { child: 'a', text: 'Go on' });
  await child.reads();
  expect(child.session().applied.settings).toMatchObject({ access: 'read-only', approvals: 'never' });
});

test('a child in the middle of a turn goes on with what is left to its parent', async () => {
  const { puppet, parent, delegate } = await startFamily({ settings: { access: 'full' } });
  const child = await delegate('a');
  await parent.call('session/set', { settings: { access: 'workspace' } });
  await expect.poll(() => puppet.received).toContainEqual(['interrupt']);
  await child.emit({ type: 'turn-ended', outcome: { status: 'interrupted' } });
  expect(await child.reads()).toContain('go on from there');
  expect(child.session().applied.settings.access).toBe('workspace');
  await child.answers('Done');
  expect(await parent.reads()).toContain('Your child a (puppet) is done');
});

test("a child gets only those of its profile's MCP servers that its parent has", async () => {
  const config = `[profiles.plain]\nagent = "puppet"\nmcp.docs.command = "docs"\nmcp.db.command = "test-db"
[profiles.ops]\nagent = "puppet"\nmcp.docs.command = "docs"\nmcp.db.command = "live-db"\nmcp.pay.command = "pay"\n`;
  const { puppet, delegate } = await startFamily({ config, agent: 'plain' });
  const { id } = await delegate('a', { agent: 'ops', readOnly: true });
  expect(Object.keys(puppet.opens.at(-1).profile.mcp)).toEqual(['docs']);
  expect(puppet.store().items.byId(id, 'mcp-beyond-parent').text).toMatch(/MCP servers: db.* pay/);
});

test("a parent's deny grants hold for its child's commands and checks", async () => {
  const { puppet, parent, delegate, call, tool } = await startFamily();
  const child = await delegate('a', { readOnly: true });
  const cover = { type: 'prefix', command: 'git push' };
  await call('grant/add', { session: parent.id, cover, deny: true, forMs: 60_000 });
  await child.emit(runs('git push'));
  expect(puppet.received.at(-1)).toMatchObject(['answer', 'k', { type: 'deny' }]);
  await expect(tool('child/start', { prompt: 'Ship', checks: ['git push'] })).rejects.toThrow(
    'a deny grant forbids it',
  );
  await parent.call('session/set', { settings: { approvals: 'strict' } });
  await expect(tool('child/start', { prompt: 'Ship', checks: ['true'] })).rejects.toThrow(
    'a check asks nobody',
  );
});

test('checks that had full access no longer run once the parent is narrowed', async () => {
  const { parent, delegate } = await startFamily({ settings: { access: 'full' } });
  const child = await delegate('a', { checks: ['touch ran.txt'] });
  await parent.call('session/set', { settings: { access: 'workspace' } });
  await child.answers('GOAL: done');
  await expect.poll(() => child.session().goal.reason).toContain('there is no sandbox to run it in');
  expect(child.files().read('ran.txt')).toBeNull();
});

test('a parent has only so many children in all, even if it asks for them at once', async () => {
  const { tool } = await startFamily({ settings: { delegate: 1 } });
  const asked = Array.from({ length: LIMITS.children + 1 }, () =>
    tool('child/start', { prompt: 'Look', readOnly: true }),
  );
  const refused = (await Promise.allSettled(asked)).filter(({ status }) => status === 'rejected');
  expect(refused).toMatchObject([{ reason: { message: expect.stringContaining('at most 50 children') } }]);
  expect(await tool('child/list')).toMatchObject({ left: 0 });
});
