import { expect, test } from 'vitest';
import { modeFrom } from '../../src/model/session.ts';
import { OPENED } from '../rig/agent-events.ts';
import { SYSTEM_PATH } from '../rig/places.ts';
import { startPuppet } from '../rig/puppet.ts';
import { testWithSandbox } from '../rig/sandbox.ts';

const OPTIONAL = { enforcement: 'asking', optionalSandbox: true } as const;
const WITHOUT = { enforcement: 'asking' } as const;
const ON = '[sessions]\nsandbox = true\n';
const OFF = '[sessions]\nsandbox = false\n';
const equipped = { PATH: SYSTEM_PATH };
const bare = { PATH: '/nowhere' };

async function sandboxOf(capabilities, params) {
  const puppet = await startPuppet(capabilities, { environment: equipped, ...params });
  return puppet.opens[0].settings.sandbox;
}

testWithSandbox.each([
  ['a command gets none by default', OPTIONAL, {}, undefined],
  ['the config gives it one', OPTIONAL, { config: ON }, true],
  ['a flag outranks the config', OPTIONAL, { config: ON, settings: { sandbox: false } }, false],
  [
    'so does a profile',
    OPTIONAL,
    { config: `${ON}[profiles.puppet]\nagent = "puppet"\nsandbox = false` },
    false,
  ],
  ['the config passes over full access', OPTIONAL, { config: ON, settings: { access: 'full' } }, undefined],
  ['and over an agent that has none', WITHOUT, { config: ON }, undefined],
  ['the form gets one where it works', OPTIONAL, { prefersSandbox: true }, true],
  ['and none where it does not', OPTIONAL, { prefersSandbox: true, environment: bare }, undefined],
  ['nor where the config says no', OPTIONAL, { prefersSandbox: true, config: OFF }, undefined],
])('%s', async (_, capabilities, params, expected) => {
  expect(await sandboxOf(capabilities, params)).toBe(expected);
});

test.each([
  [OPTIONAL, { settings: { sandbox: true }, environment: bare }, /bubblewrap.*--no-sandbox/],
  [OPTIONAL, { config: ON, prefersSandbox: true, environment: bare }, /bubblewrap/],
  [OPTIONAL, { settings: { sandbox: true, access: 'full' } }, /Full access has no sandbox/],
  [WITHOUT, { settings: { sandbox: true } }, /cannot confine/],
  [WITHOUT, { settings: { approvals: 'auto' } }, /no reviewer of its own/],
])('what cannot hold is refused: %j %j', async (capabilities, params, cause) => {
  await expect(sandboxOf(capabilities, params)).rejects.toThrow(cause);
});

test('asked for during a turn where it does not work, it is refused at once and the session goes on', async () => {
  const puppet = await startPuppet(OPTIONAL, { environment: bare });
  await puppet.emit({ type: 'turn-started' });
  await expect(puppet.call('session/set', { settings: { sandbox: true } })).rejects.toThrow('bubblewrap');
  const { records } = await puppet.call('overview/read', {});
  expect(records[0].session).toMatchObject({ state: 'working', failure: null });
  expect(records[0].session.settings.sandbox).toBeUndefined();
});

test('a session that failed for want of one can do without it, also right after a refused change', async () => {
  const puppet = await startPuppet({}, { settings: { sandbox: true } });
  await puppet.emit({ type: 'lost', reason: 'It ended.' });
  puppet.openEachWith(() => {
    if (puppet.opens.at(-1).settings.sandbox) throw new Error('No bubblewrap.');
    return [OPENED];
  });
  await expect(puppet.commit('session/set', { settings: { network: true } })).rejects.toThrow('bubblewrap');
  await puppet.call('session/set', { settings: { sandbox: false } });
  expect(puppet.record().session).toMatchObject({ link: 'open', failure: null });
});

test('full access sets the sandbox aside, which the session says, and it cannot be asked for meanwhile', async () => {
  const puppet = await startPuppet({}, { settings: { sandbox: true } });
  await puppet.call('session/set', { settings: { access: 'full' } });
  await puppet.emit({ type: 'mode', mode: modeFrom({ sandbox: true, access: 'full' }, 'model') });
  const { items } = await puppet.call('transcript/page', { subagent: null });
  expect(items.at(-1).text).toContain('its commands are not confined');
  await expect(puppet.call('session/set', { settings: { sandbox: true } })).rejects.toThrow('Full access');
});
