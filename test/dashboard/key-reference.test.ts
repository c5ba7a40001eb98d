import { expect, test } from 'vitest';
import type { Action, ActionGroup } from '../../src/dashboard/actions/action.ts';
import { allKeys } from '../../src/dashboard/actions/key-label.ts';
import { ACTIONS } from '../../src/dashboard/actions/table.ts';

const INTRODUCTION = `# Keys

<!-- Generated from src/dashboard/actions/. Update it with: npx vitest run test/dashboard/key-reference -u -->

A key marked ¹ counts only when a short pause follows it. One marked ² also needs a pause before it.
[The dashboard](dashboard.md#stray-keys) gives the rules. Wherever text is typed, the readline keys edit it.
`;

const MARKS = { harmless: '', plain: '', last: ' ¹', second: ' ¹', alone: ' ²', decision: ' ²' };

function row(action: Action): string {
  const keys = allKeys(action).map((key) => `\`${key}\``);
  const title = action.title.replace(/\$[A-Z]+/, '`$&`');
  return `| ${keys.join(' ')}${MARKS[action.caution ?? 'plain']} | ${title} |`;
}

function section({ title, actions }: ActionGroup): string {
  return [`## ${title}`, '', '| Keys | Action |', '|---|---|', ...actions.map(row), ''].join('\n');
}

test('docs/keys.md is generated from the action table', async () => {
  await expect([INTRODUCTION, ...ACTIONS.map(section)].join('\n')).toMatchFileSnapshot('../../docs/keys.md');
});

test('every action has an id of its own', () => {
  const ids = ACTIONS.flatMap(({ actions }) => actions.map(({ id }) => id));
  expect(ids).toEqual([...new Set(ids)]);
});
