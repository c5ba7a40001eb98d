import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

function load(content?: string | Buffer) {
  const paths = resolvePaths({ REEVE_HOME: temporaryDirectory() });
  if (content !== undefined) writeFileSync(paths.config, content);
  const { fault, ...config } = loadConfig(paths);
  return config;
}

const SAMPLE =
  '[dashboard]\nmouse = false\n\n[alerts]\ncommand = ["say", "café"]\n\n[keys]\nsession.steer = "i"\n"session.compact" = ["C", "f2"]\n';

test('without a file, everything has its default', () => {
  expect(load()).toMatchObject({
    dashboard: { mouse: true },
    alerts: { bell: true, title: true, desktop: true },
    keys: {},
  });
});

test.each([
  ['plain', Buffer.from(SAMPLE)],
  ['with a byte-order mark and CRLF', Buffer.from(`\ufeff${SAMPLE.replaceAll('\n', ' \r\n')}`)],
  ['as UTF-16', Buffer.from(`\ufeff${SAMPLE}`, 'utf16le')],
  ['as big-endian UTF-16', Buffer.from(`\ufeff${SAMPLE}`, 'utf16le').swap16()],
])('a file saved %s reads the same', (_, bytes) => {
  expect(load(bytes)).toMatchObject({
    dashboard: { mouse: false },
    alerts: { command: ['say', 'café'] },
    keys: { 'session.steer': ['i'], 'session.compact': ['C', 'f2'] },
  });
});

test.each([
  ['[alerts]\n\nbel = true', 'config.toml:3: alerts.bel: there is no such key. Did you mean "bell"?'],
  ['[alert]', 'config.toml:1: alert: there is no such key. Did you mean "alerts"?'],
  [
    '[dashboard]\nmouse = "no"',
    'config.toml:2: dashboard.mouse: this must be true or false, without quotes.',
  ],
  ['[keys]\nsession.steer = 5', 'config.toml:2: keys.session: this must be a key, or a list of keys.'],
  ['[alerts]\ncommand = "unclosed', 'config.toml:2: '],
  [`# ${'x'.repeat(70_000)}`, 'it is larger than 64 KiB'],
])('a fault is given with its file, line and cause: %#', (content, expected) => {
  expect(() => load(content)).toThrow(expected);
});
