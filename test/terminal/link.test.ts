import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Link } from '../../src/terminal/tty/link.ts';

const STATUS = '\x1b[5n';
const ATTRIBUTES = '\x1b[c';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** A link that buffers without limit, to a terminal that answers what has reached it. */
function connect({ bytesPerSecond = 1e9, delayMs = 1, answers = true }) {
  const far = { answers, freeAt: 0, received: '' };
  const wire = {
    backlog: 0,
    write(text: string) {
      far.received += text;
      far.freeAt = Math.max(far.freeAt, Date.now()) + (text.length * 1000) / bytesPerSecond;
      if (!far.answers) return;
      const after = far.freeAt + delayMs - Date.now();
      if (text.endsWith(STATUS)) setTimeout(() => link.answered('status'), after);
      if (text.endsWith(ATTRIBUTES)) setTimeout(() => link.answered('attributes'), after);
    },
  };
  const link: Link = new Link(wire, () => {});
  link.write('modes');
  vi.advanceTimersByTime(1000);
  return { link, wire, far };
}

/** Offers 300 frames in ten seconds. */
function stream({ link, far }: ReturnType<typeof connect>, frameBytes: number) {
  let frames = 0;
  let worstLagMs = 0;
  for (let tick = 0; tick < 300; tick++) {
    if (link.hasRoom()) {
      link.write('x'.repeat(frameBytes));
      frames++;
    }
    worstLagMs = Math.max(worstLagMs, far.freeAt - Date.now());
    vi.advanceTimersByTime(33);
  }
  return { frames, worstLagMs };
}

test('a link of 64 kbit/s is kept busy, yet never a second behind', () => {
  const { frames, worstLagMs } = stream(connect({ bytesPerSecond: 8000, delayMs: 150 }), 2000);
  expect(frames).toBeGreaterThan(30);
  expect(worstLagMs).toBeLessThan(1000);
});

test('a fast link with a long delay gets nearly every frame', () => {
  expect(stream(connect({ delayMs: 150 }), 3000).frames).toBeGreaterThan(280);
});

test('typing and idleness cost no queries', () => {
  const { link, far } = connect({});
  for (const key of 'hello') if (link.hasRoom()) link.write(key);
  vi.advanceTimersByTime(600_000);
  expect(far.received).toBe(`modes${STATUS}hello`);
});

test('bytes count as shown only once the terminal has answered after them', () => {
  const { link } = connect({ delayMs: 150 });
  link.write('request');
  expect(link.hasShown(link.position)).toBe(false);
  vi.advanceTimersByTime(151);
  expect(link.hasShown(link.position)).toBe(true);
});

test('a terminal that never answers is asked once, and judged by the backlog', () => {
  const connection = connect({ answers: false });
  expect(stream(connection, 3000).frames).toBe(300);
  expect(connection.far.received.split(STATUS)).toHaveLength(2);
  connection.wire.backlog = 1;
  expect(connection.link.hasRoom()).toBe(false);
});

test('lost answers do not freeze the screen for good', () => {
  const connection = connect({});
  connection.far.answers = false;
  expect(stream(connection, 3000).frames).toBe(1);
  connection.far.answers = true;
  vi.advanceTimersByTime(30_000);
  expect(stream(connection, 3000).frames).toBe(300);
});
