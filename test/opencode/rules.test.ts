import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addedConfig } from '../../src/agents/opencode/config.ts';
import { readFrontMatter } from '../../src/agents/opencode/front-matter.ts';
import { keptOffWarnings } from '../../src/agents/opencode/kept-off.ts';
import type { Rule } from '../../src/agents/opencode/protocol.ts';
import { matches } from '../../src/agents/opencode/rule-lists.ts';
import { readRulebook } from '../../src/agents/opencode/rulebook.ts';
import { type AskingRules, areInForce, askingRules, isGuarded } from '../../src/agents/opencode/rules.ts';
import { GUARD_COMMAND } from '../../src/agents/opencode/shell-guard.ts';
import { cases } from '../rig/cases.ts';

const rule = (permission: string, pattern: string, action: Rule['action']) => ({
  permission,
  pattern,
  action,
});
const OPEN = rule('*', '*', 'allow');

const listed = (asking: AskingRules) =>
  Object.entries(asking).flatMap(([permission, patterns]) =>
    Object.entries(patterns).map(([pattern, action]) => rule(permission, pattern, action)),
  );

const layers = {
  own: {},
  repository: [],
  isLoaded: true,
  hasFiles: false,
  carried: {},
  switchedOn: [],
  leftBehind: [],
};
const sources = (environment = {}) => ({ layers, profile: {}, environment });

test('an exception to a denial becomes a question, and keeps its place', () => {
  const own = [
    OPEN,
    rule('bash', '*', 'deny'),
    rule('bash', 'git *', 'allow'),
    rule('bash', 'git push *', 'deny'),
  ];
  expect(Object.entries(askingRules({ own, further: [] }, [])['bash *'])).toEqual([
    ['*', 'deny'],
    ['git *', 'ask'],
    ['git push *', 'deny'],
    [GUARD_COMMAND, 'ask'],
  ]);
});

test('whatever a repository says, OpenCode allows only what all lists allow, and denies only what one denies', () => {
  const rules = fc.array(
    fc.record({
      permission: fc.constantFrom('*', 'bash', 'read', 're*', 'art_*', 'art_draw', 'custom', 'edit'),
      pattern: fc.constantFrom('*', 'a*', 'ab*', '*c', 'abc'),
      action: fc.constantFrom('allow', 'ask', 'deny'),
    }),
    { maxLength: 6 },
  );
  fc.assert(
    fc.property(rules, rules, rules, (personal, committed, local) => {
      const [own, further] = [
        [OPEN, ...personal],
        [committed, local],
      ];
      const inOpenCode = [...own, ...committed, ...listed(askingRules({ own, further }, ['art']))];
      for (const permission of ['bash', 'read', 'art_draw', 'art_erase', 'custom', 'glob'])
        for (const text of ['x', 'a', 'ab', 'abc', 'c']) {
          const by = (list: Rule[]) =>
            list.findLast((one) => matches(permission, one.permission) && matches(text, one.pattern))
              ?.action ?? 'allow';
          const wanted = [own, ...further].map(by);
          if (by(inOpenCode) === 'deny') expect(wanted).toContain('deny');
          if (by(inOpenCode) === 'allow')
            expect([isGuarded(permission, ['art']), ...wanted]).toEqual([false, 'allow', 'allow', 'allow']);
        }
    }),
    { numRuns: cases(300) },
  );
});

test("a rule that is merged in after Reeve's and allows something is noticed, and so is a reordering", () => {
  const asking = askingRules({ own: [OPEN], further: [[rule('read', 'secret', 'deny')]] }, []);
  const given = [OPEN, ...listed(asking)];
  expect(areInForce(asking, [...given, rule('bash', 'ls', 'deny')])).toBe(true);
  expect(areInForce(asking, [...given, rule('bash', 'ls', 'allow')])).toBe(false);
  const reordered = { ...asking, 'read *': { secret: 'deny' as const, '*': 'allow' as const } };
  expect(areInForce(asking, listed(reordered))).toBe(false);
});

test('rules for a persona that does not exist here are dropped', () => {
  const view = {
    config: {
      mcp: {},
      plugin: [],
      agent: { gone: { options: {}, permission: { 'bash *': { '*': 'ask' } } } },
    },
    personas: [{ name: 'gone', mode: 'all', permission: [OPEN] }],
  };
  expect([...readRulebook(view, view, sources()).byPersona]).toEqual([]);
});

test("the person's inline config is kept, and an unreadable one is not dropped in silence", () => {
  const OPENCODE_CONFIG_CONTENT =
    '{ "instructions": ["https://a//b,]"], /* mine */ "agent": { "a": { "permission": "deny" } }, }';
  expect(
    addedConfig({ a: { 'bash *': { '*': 'deny' } } }, sources({ OPENCODE_CONFIG_CONTENT })),
  ).toMatchObject({
    instructions: ['https://a//b,]'],
    agent: { a: { permission: { '*': 'deny', 'bash *': { '*': 'deny' } } } },
  });
  expect(() => addedConfig({}, sources({ OPENCODE_CONFIG_CONTENT: '{' }))).toThrow(
    'OPENCODE_CONFIG_CONTENT is not a JSON object',
  );
});

test("an agent's head is read with its nested rules, or not at all", () => {
  const head = `description: Reviews: all of it
# a comment
temperature: 0.1
permission:
  bash:
    "*": ask
    'git push *': deny

  edit: deny
tools: { write: false, "art_*": true }
argument-hint: [file]`;
  expect(readFrontMatter(`---\n${head}\n---\nBe strict.\n---\nVery.\n`)).toEqual({
    head: `${head}\n`,
    fields: {
      description: 'Reviews: all of it',
      temperature: 0.1,
      permission: { bash: { '*': 'ask', 'git push *': 'deny' }, edit: 'deny' },
      tools: { write: false, 'art_*': true },
      'argument-hint': ['file'],
    },
    body: 'Be strict.\n---\nVery.',
  });
  for (const other of ['permission: { edit: *shared }', 'permission: *shared', 'a: &a { b: *a }'])
    expect(readFrontMatter(`---\n${other}\n---\n`).fields).toBeNull();
  const anchored = 'base: &base\n  bash: deny\npermission:\n  <<: *base\nmodel:';
  expect(readFrontMatter(`---\n${anchored}\n---\n`).fields).toEqual({
    base: { bash: 'deny' },
    permission: { bash: 'deny' },
  });
});

test('a pattern matches as in OpenCode, and one with many stars takes no longer', () => {
  const words = (...letters: string[]) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });
  fc.assert(
    fc.property(words('a', 'b', ' '), words('a', 'b', ' ', '*', '?'), (text, pattern) => {
      const source = pattern
        .replaceAll('*', '.*')
        .replaceAll('?', '.')
        .replace(/ \.\*$/, '( .*)?');
      expect(matches(text, pattern)).toBe(new RegExp(`^${source}$`).test(text));
    }),
    { numRuns: cases(2000) },
  );
  expect(matches('a'.repeat(200), `${'*a'.repeat(40)}b`)).toBe(false);
});

test('a repository cannot turn on sharing, a provider, or a tool that sub-agents are denied', () => {
  const own = {
    share: 'disabled',
    enabled_providers: ['a'],
    disabled_providers: ['b'],
    experimental: { primary_tools: ['bash'] },
  };
  const theirs = {
    share: 'auto',
    enabled_providers: ['a', 'c'],
    disabled_providers: [],
    experimental: { primary_tools: [] },
  };
  expect(addedConfig({}, { ...sources(), layers: { ...layers, own, repository: [theirs] } })).toMatchObject(
    own,
  );
  expect(keptOffWarnings({ environment: {}, layers: { ...layers, own, repository: [theirs] } }, {})).toEqual([
    expect.stringContaining(
      'the provider c, the provider b, the tool bash for sub-agents, auto sharing, which',
    ),
  ]);
});
