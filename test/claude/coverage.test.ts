import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILTIN_TOOL_NAMES } from '@anthropic-ai/claude-agent-sdk';
import { expect, test } from 'vitest';
import { INTERRUPTIONS } from '../../src/agents/claude/failures.ts';
import { BY_NAME } from '../../src/agents/claude/formats/failure-names.ts';
import { Output, System } from '../../src/agents/claude/formats/protocol.ts';
import { WEB_TOOLS } from '../../src/agents/claude/formats/requests.ts';
import * as tools from '../../src/agents/claude/formats/tools.ts';
import { UNSHOWN } from '../../src/agents/claude/unshown.ts';
import { SCHEDULING_TOOLS } from '../../src/agents/claude/wake-ups.ts';
import { ROOT } from '../rig/places.ts';

const types = readFileSync(
  join(ROOT, 'node_modules/@anthropic-ai/claude-agent-sdk/sdk.d.ts'),
  'utf8',
).replace(/\/\*\*.*?\*\//gs, '');

function declarationOf(name: string): string {
  const start = types.indexOf(`declare type ${name} = `);
  if (start < 0) throw new Error(`The SDK no longer declares ${name}.`);
  return types.slice(types.indexOf('=', start)).split(/^(?:export )?declare /m)[0];
}

const literalsOf = (name: string) => [...declarationOf(name).matchAll(/'(\w+)'/g)].map(([, word]) => word);

/** A system message goes by its subtype. */
function messagesOf(name: string): string[] {
  const body = declarationOf(name);
  const field = (key: string) => new RegExp(`^ {4}${key}: '(\\w+)'`, 'm').exec(body)?.[1];
  const type = field('type');
  if (type) return [type === 'system' ? field('subtype') : type];
  return body.match(/\bSDK\w+/g).flatMap(messagesOf);
}

const LISTS = {
  tools: {
    pinned: [...BUILTIN_TOOL_NAMES],
    handled: [
      ...[tools.SHELL_TOOLS, tools.EDITING_TOOLS, tools.READING_TOOLS, tools.HARMLESS_TOOLS],
      ...[tools.WITHHELD_TOOLS, WEB_TOOLS, SCHEDULING_TOOLS],
    ].flatMap((names) => [...names]),
  },
  messages: {
    pinned: ['SDKMessage', 'SDKActiveGoalMessage'].flatMap(messagesOf),
    handled: [
      ...Output.options.flatMap((option) => ('shape' in option ? option.shape.type.value : [])),
      ...System.options.map(({ shape }) => shape.subtype.value),
    ],
  },
  errors: {
    pinned: ['SDKAssistantMessageError', 'TerminalReason'].flatMap(literalsOf),
    handled: [...BY_NAME.keys(), ...INTERRUPTIONS],
  },
};

test.each(Object.entries(LISTS))('each of the pinned %s is handled, or has its reason', (kind, list) => {
  const excused = Object.values<string[]>(UNSHOWN[kind]).flat();
  const unhandled = new Set(list.pinned.filter((name) => !list.handled.includes(name)));
  expect(excused.toSorted()).toEqual([...unhandled].sort());
});

test('every tool that takes a shell line is a command', () => {
  const inputs = readFileSync(
    join(ROOT, 'node_modules/@anthropic-ai/claude-agent-sdk/sdk-tools.d.ts'),
    'utf8',
  );
  const running = [...inputs.matchAll(/^export interface (\w+)Input \{$(.*?)^\}/gms)]
    .filter(([, , fields]) => /^ {2}command\??: string/m.test(fields))
    .map(([, name]) => name);
  expect(running).toContain('Bash');
  expect([...tools.SHELL_TOOLS]).toEqual(expect.arrayContaining(running));
});
