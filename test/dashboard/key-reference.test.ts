import { expect, test } from 'vitest';
import type { Action, ActionGroup } from '../../src/dashboard/core/action.ts';
import { ANYWHERE } from '../../src/dashboard/core/anywhere.ts';
import { allKeys } from '../../src/dashboard/core/key-label.ts';
import { ACTIONS, KEYMAPS } from '../../src/dashboard/shell/keys.ts';

const INTRODUCTION = `# Keys

<!-- Generated from src/dashboard/shell/keys.ts. Update it with: npx vitest run test/dashboard/key-reference -u -->

A key marked ¹ counts only when a short pause follows it. One marked ² also needs a pause before it.
[The dashboard](dashboard.md#stray-keys) gives the rules. Wherever text is typed, the readline keys edit it.

## Your own keys

In [config.toml](config.md), give an action's id the key or keys that replace its own:

\`\`\`toml
[keys]
session.steer = ["s", "i"]
session.interrupt = "ctrl+x"
session.remove = []          # only through the palette
\`\`\`

A key is a character, or one of \`space enter tab escape backspace delete insert up down left right home end
pageup pagedown f1\` to \`f12\`, after any of \`ctrl+\`, \`alt+\` and \`shift+\`. Alt needs kitty keys or
[extended keys](tmux.md): other terminals send it as Esc and then the key.

The dashboard does not open if two actions in one place would share a key, if a character would be taken from a
place where text is typed, if Esc would do anything but go back, or if an action marked ² would be on Enter, Tab or
Space. Such an action needs its pauses on any key.

Your own key wins over a default that came later. That action then gets a spare key, which the screen names.
The earlier ids \`landing.…\` and \`landing-text.…\` still work, for \`merge.…\` and \`merge-text.…\`.
`;

const MARKS = { harmless: '', plain: '', last: ' ¹', alone: ' ²', decision: ' ²' };

function row(action: Action): string {
  const keys = allKeys(action).map((key) => `\`${key}\``);
  const title = action.title.replace(/\$[A-Z]+/, '`$&`');
  const id = action.sameKeysAs ? `as \`${action.sameKeysAs}\`` : `\`${action.id}\``;
  return `| ${keys.join(' ') || 'palette'}${MARKS[action.caution ?? 'plain']} | ${title} | ${action.fixed ? 'fixed' : id} |`;
}

function section({ title, actions }: ActionGroup): string {
  return [`## ${title}`, '', '| Keys | Action | Id |', '|---|---|---|', ...actions.map(row), ''].join('\n');
}

test('docs/keys.md is generated from the action table', async () => {
  await expect([INTRODUCTION, ...ACTIONS.map(section)].join('\n')).toMatchFileSnapshot('../../docs/keys.md');
});

test('every action has an id of its own', () => {
  const ids = ACTIONS.flatMap(({ actions }) => actions.map(({ id }) => id));
  expect(ids).toEqual([...new Set(ids)]);
});

test('no action loses a key, wherever it is offered, to another that comes before it', () => {
  const all = KEYMAPS.map(({ groups }) => [...groups, ANYWHERE].flatMap(({ actions }) => actions));
  const getsKey = (action: Action, key: string) =>
    all.some(
      (inReach) =>
        inReach.find((other) => other === action || (other.keys.includes(key) && !other.applies)) === action,
    );
  const lost = ACTIONS.flatMap(({ actions }) => actions).flatMap((action) =>
    action.keys.filter((key) => !getsKey(action, key)).map((key) => `${action.id} never gets ${key}`),
  );
  expect(lost).toEqual([]);
});
