import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { loadConfig } from '../../src/config/config.ts';
import { parseDuration } from '../../src/config/duration.ts';
import { readGrantFile } from '../../src/config/grant-file.ts';
import { loadHosts } from '../../src/config/hosts.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import { parseSchemaFile, readTaskFile } from '../../src/config/task-file.ts';
import { readUserFile } from '../../src/config/user-file.ts';
import { answerReader } from '../../src/supervisor/runs/schema/answer.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

const SAMPLES = {
  'config.toml':
    '[profiles.work]\nagent = "codex"\nhome = "~/mes comptes/é"\n[store]\nkeep = "90d"\n' +
    '[landing]\nchecks = "make é"\n[pull_requests]\nfollow_up = ["checks"]\n[backlog]\nmax_parallel = 4\n',
  'grants.toml': '[[grants]]\ncommand = "make é"\ndir = "~/a b"\nexpires = 2028-02-29T10:00:00Z\n',
  'task.toml': 'access = "read-only"\ntimeout = "1h30m"\n[[turns]]\nprompt = "café"\nmode = "plan"\n',
  'schema.json': '{\n  "type": "string",\n  "description": "café"\n}\n',
  'hosts.json': '{\n  "hosts": [{ "name": "box", "target": "me@box" }]\n}\n',
};

function read(name: string, content: string | Buffer) {
  const home = temporaryDirectory();
  const path = join(home, name);
  writeFileSync(path, content, { mode: 0o600 });
  const paths = resolvePaths({ REEVE_HOME: home });
  return {
    'config.toml': () => ({ ...loadConfig(paths), fault: undefined }),
    'grants.toml': () => readGrantFile(path),
    'task.toml': () => readTaskFile(path),
    'schema.json': () => parseSchemaFile(readUserFile(path)),
    'hosts.json': () => loadHosts(paths),
  }[name]();
}

test.each(Object.entries(SAMPLES))('%s reads the same however it was saved', (name, text) => {
  const marked = `\ufeff${text.replaceAll('\n', ' \t\r\n')}`;
  const utf16 = () => Buffer.from(marked, 'utf16le');
  for (const saved of [marked, utf16(), utf16().swap16(), text.trimEnd(), text.replaceAll('\n', '\r')])
    expect(read(name, saved)).toEqual(read(name, text));
});

test('a choice may be in any letter case, in a file and in a flag', () => {
  const shouted = SAMPLES['task.toml'].replace('read-only', 'Read-Only ').replace('plan', 'PLAN');
  expect(read('task.toml', shouted)).toEqual(read('task.toml', SAMPLES['task.toml']));
  expect(read('config.toml', '[profiles.work]\nagent = "Codex"').profiles.work.agent).toBe('codex');

  const command = createProgram([], () => import('../../components/App.tsx')).commands.find(
    (each) => each.name() === 'new',
  );
  command.parseOptions(['--access', 'Read-Only']);
  expect(command.opts()).toEqual({ access: 'read-only' });
  expect(() => command.parseOptions(['--access', 'all'])).toThrow('Allowed choices are read-only');
});

test.each(['90m', '1h30m', '1H 30M', '1.5 hours', ' 1 hour and 30 minutes ', '1 hr, 30 min'])(
  '"%s" is an hour and a half',
  (text) => expect(parseDuration(text)).toBe(5_400_000),
);

test.each(['90', '1,5h', '-1h', '1:30', '1h30', '2 months', '1h and', '9'.repeat(60_000)])(
  'what is no duration is refused: %#',
  (text) => expect(() => parseDuration(text)).toThrow('is not a duration'),
);

const deep = (open: string, close: string) => `${open.repeat(5000)}1${close.repeat(5000)}`;

test.each([
  ['grants.toml', SAMPLES['grants.toml'].replace('2028-02-29', '2027-02-30'), ':4: invalid date'],
  ['grants.toml', '[[grants]]\ntool = "x"\nexpires = "2027-02-30T10:00:00Z"', ':3: grants[1].expires: '],
  ['task.toml', '[[turns]]\npromt = "x"', ':2: turns[1].promt: there is no such key. Did you mean "prompt"?'],
  ['task.toml', '\naccess = "readonly"', ':2: access: there is no such choice. Did you mean "read-only"?'],
  ['task.toml', Buffer.from(SAMPLES['task.toml'], 'latin1'), ':4: this is not UTF-8 text'],
  ['task.toml', Buffer.from(SAMPLES['task.toml'], 'utf16le'), ':1: this is not UTF-8 text'],
  ['config.toml', '[store]\nkeep =\u00a0"9d"', ':2: invalid value. That line has a no-break'],
  ['schema.json', '{\n“type”: 1}', 'That line has curly quotes'],
  ['config.toml', '[store]\nkeep = "6m"', ':2: store.keep: "6m" could be minutes or months'],
  ['config.toml', '[store]\nkeep = "2h"', ':2: store.keep: this must be a time of at least a day'],
  ['hosts.json', '{\n"hosts": [\n{"name": "a", "target": "b"},\n]\n}', ':4: this is not valid JSON'],
  ['hosts.json', '{\n"host": []\n}', ':2: host: there is no such key. Did you mean "hosts"?'],
  ['schema.json', '{\n"a": true,\n"b": True\n}', ':3: this is not valid JSON'],
  ['schema.json', '{\n"a": 1\n"b": 2\n}', ':3: this is not valid JSON'],
  ['schema.json', '{"a": [1,\n]}', 'Remove the comma before the ].'],
  ['schema.json', '{"a": 1\n"b": 2}', 'Put a comma after the value before'],
  ['schema.json', '{\n// why\n"a": 1}', 'JSON has no comments'],
  ['schema.json', "{'a': 1}", 'in double quotes'],
  ['schema.json', '{"a": text}', 'in double quotes'],
  ['schema.json', '{"a": "one\ntwo"}', 'write a line break as'],
  ['schema.json', '{"a": "C:\\dir"}', 'Write a backslash as'],
  ['schema.json', '{"a": [1}', 'does not match the bracket'],
  ['schema.json', '{"a": 1\n', 'It ends too soon'],
  ['schema.json', deep('{"not":', '}'), 'nested more than 100 levels'],
  ['config.toml', `keys = ${deep('[', ']')}`, ':1: this is nested more than 100 levels'],
  ['config.toml', `[keys${'.a'.repeat(20_000)}]`, 'nested more than 100 levels'],
])('a fault in %s is given with its line and cause: %#', (name, content, expected) => {
  expect(() => read(name, content)).toThrow(expected);
});

test('a date that does not exist is only text in a string or a comment', () => {
  const task = read('task.toml', '# 2027-02-31\n[[turns]]\nprompt = "Refuse 2027-02-30"');
  expect(task.turns).toEqual([{ prompt: 'Refuse 2027-02-30' }]);
});

test('a schema whose references go round, or on and on, is refused in plain words', () => {
  const link = (_: unknown, index: number) => [index, { items: { $ref: `#/$defs/${index + 1}` } }];
  const $defs = { ...Object.fromEntries(Array.from({ length: 1500 }, link)), 1500: { type: 'string' } };
  const round = { $ref: '#/$defs/a', $defs: { a: { $ref: '#/$defs/b' }, b: { $ref: '#/$defs/a' } } };
  for (const schema of [{ $ref: '#/$defs/0', $defs }, round])
    expect(() => answerReader(schema)).toThrow('Its references go round');
});
