/** A frame for a stream or a key leaves most of the tree alone, and still shows all that a new one would. */
import { stripVTControlCharacters } from 'node:util';
import { render as mount } from 'ink-testing-library';
import { createElement, Fragment } from 'react';
import { expect, onTestFinished, test, vi } from 'vitest';
import { render } from '../../components/App.tsx';
import * as headings from '../../components/list/headings.ts';
import * as heading from '../../src/dashboard/pane/heading.ts';
import * as reading from '../../src/dashboard/pane/reading.ts';
import * as errands from '../../src/dashboard/shell/errands.ts';
import { onLanguageLoaded } from '../../src/dashboard/transcript/highlight.ts';
import { inkFrame } from '../rig/ink-frame.ts';
import { openDashboard } from './rig/dashboard.tsx';
import { command, numbered, record, said, WORKING } from './rig/samples.ts';

const FRAME_MS = 40;

/** One tree that is kept from frame to frame, as in a terminal. */
async function openKept(size: [number, number] = [100, 24]) {
  const tree = mount(createElement(Fragment));
  onTestFinished(() => tree.unmount());
  const frames = [];
  const item = { ...said('one', 1, 'Words'), status: 'running' };
  const dashboard = await openDashboard([record('one', WORKING), record('two', WORKING)], {
    size,
    items: [item],
    render(scene) {
      tree.rerender(render(scene));
      frames.push({ scene, shown: tree.lastFrame() });
      return render(scene);
    },
  });
  async function stream(text: string) {
    dashboard.source.stream({ type: 'delta', seq: 1, text }, { session: 'one', subagent: null });
    await dashboard.wait(FRAME_MS);
  }
  return { ...dashboard, frames, item, stream };
}

test('each frame of a stream, of typing and of both is the one that would be drawn from nothing', async () => {
  const { press, type, send, stream, source, wait, frames, item } = await openKept();
  await press('s');
  await stream(' first');
  await type('a'.repeat(3));
  source.stream({ type: 'delta', seq: 1, text: ' between' });
  await type('b');
  send('ctrl+j');
  await stream(`\n\n${numbered(30, (number) => `- point ${number}`)}`);
  source.change({ type: 'request-opened', session: 'two', request: { ...command('ls'), session: 'two' } });
  await type('c');
  await press('ctrl+u', 'backspace', 'ctrl+u');
  await stream(' last');
  source.stream({ type: 'item', item: { ...item, text: 'All is said.', status: 'done' } });
  await wait();

  const plain = (frame: string) => stripVTControlCharacters(frame).replace(/ +$/gm, '');
  expect(frames.filter(({ scene }) => scene.settled).length).toBeGreaterThan(0);
  for (const { scene, shown } of frames)
    expect(plain(shown)).toBe(plain(inkFrame(render({ ...scene, settled: undefined }))));
  expect(frames.at(-1).shown).toContain('All is said.');
});

test('more of a text is shown without working out the list, the heading or the errands', async () => {
  const { stream, frames } = await openKept();
  await stream(' and');
  const others = [
    vi.spyOn(headings, 'titleLine'),
    vi.spyOn(heading, 'headingLines'),
    vi.spyOn(errands, 'errandsDue'),
  ];
  await stream(' more');
  expect(frames.at(-1).shown).toContain('Words and more');
  for (const spy of others) expect(spy).not.toHaveBeenCalled();
});

test('a key is shown without drawing the list or the transcript', async () => {
  const { press, type, frames } = await openKept();
  await press('s');
  await type('a');
  const others = [vi.spyOn(headings, 'titleLine'), vi.spyOn(reading, 'termsOf')];
  await type('b');
  expect(frames.at(-1).shown).toContain('ab');
  for (const spy of others) expect(spy).not.toHaveBeenCalled();
});

test('a tile follows its stream a few rows at a time, and is full again when that ends', async () => {
  const { press, stream, screen, source, wait, item } = await openKept([100, 25]);
  await press('W');
  const rows = () => screen().match(/row \d+/g);
  const text = `\n\n${numbered(30, (number) => `- row ${number}`)}`;
  await stream(text);
  const tops = new Set();
  for (let number = 31; number <= 38; number += 1) {
    await stream(`\n- row ${number}`);
    expect(rows().at(-1)).toBe(`row ${number}`);
    tops.add(rows()[0]);
  }
  expect(tops.size).toBeLessThanOrEqual(3);

  await stream('\n- row 39');
  const whileStreaming = rows().length;
  source.stream(
    { type: 'item', item: { ...item, text, status: 'done' } },
    { session: 'one', subagent: null },
  );
  await wait();
  expect(rows().length).toBeGreaterThan(whileStreaming);
});

test('code gets its colours when its language is loaded, also in the midst of typing', async () => {
  const { press, type, send, stream, frames } = await openKept();
  await press('s');
  await type('a');
  // Nothing is loaded before the key, as when the two meet by chance.
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  await stream('\n\n```ruby\ndef greet; end\n```');
  send('b');
  const loaded = new Promise((resolve) => onTestFinished(onLanguageLoaded(() => resolve(null))));
  const drawn = vi.spyOn(reading, 'termsOf');
  vi.runOnlyPendingTimers();
  await loaded;
  expect(frames.at(-1).shown).toContain('greet');
  expect(drawn).toHaveBeenCalled();
});
