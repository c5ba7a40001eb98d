import fc from 'fast-check';
import { expect, test } from 'vitest';
import { followText, mergeTexts } from '../../src/dashboard/writing/merge.ts';
import { createEditor, edit, editorText, insertText, textInSight } from '../../src/terminal/editor/editor.ts';

test.each([
  ['edits in different places', 'fix the bug', 'please fix the bug', 'fix the bugs', 'please fix the bugs'],
  ['edits around another', 'a b c', 'A b C', 'a B c', 'A B C'],
  ['additions at one place', 'Note: ', 'Note: mine', 'Note: theirs', 'Note: mine theirs'],
  ['two replacements of a word', 'use red', 'use blue', 'use pink', 'use blue pink'],
  ['the same edit, and another', 'a b c', 'A b c', 'A b C', 'A b C'],
  ['an addition inside a removal', 'a b c d', 'a b new c d', 'a d', 'a new d'],
  ['an addition to a cleared text', 'sent. ', 'sent. More', '', 'More'],
  ['two texts with no common past', '', 'mine', 'theirs', 'theirs\nmine'],
  ['emoji that share their first half', '😀', '😁', '😂', '😁 😂'],
])('merges %s', (_, base, mine, theirs, merged) => {
  expect(mergeTexts(base, mine, theirs)).toBe(merged);
});

test('no added word is lost, whatever both sides remove, and however much they add', () => {
  const changes = fc.array(fc.constantFrom('keep', 'keep', 'remove', 'add'), { maxLength: 400, size: 'max' });
  const words = Array.from({ length: 400 }, (_, index) => `w${index}`);
  const edited = (how: string[], mark: string) =>
    words.flatMap((word, at) =>
      how[at] === 'remove' ? [] : how[at] === 'add' ? [`${mark}${at}${mark}`, word] : word,
    );
  fc.assert(
    fc.property(changes, changes, (own, others) => {
      const [mine, theirs] = [edited(own, 'M'), edited(others, 'T')];
      const merged = mergeTexts(words.join(' '), mine.join(' '), theirs.join(' '));
      expect([...mine, ...theirs].filter((word) => !words.includes(word) && !merged.includes(word))).toEqual(
        [],
      );
    }),
    { numRuns: 50, seed: 1 },
  );
});

test.each([
  ['one |two', 'zero one two three', false, 'zero one |two three'],
  ['one two| three', 'one three', false, 'one t|hree'],
  ['one two|', '', false, '|'],
  ['one|', 'one two', false, 'one two|'],
  ['one|', 'one two', true, 'one| two'],
])('the cursor of %j, as it becomes %j (typing: %s)', (before, text, isTyping, after) => {
  const editor = { ...createEditor(before.replace('|', '')), cursor: before.indexOf('|') };
  expect(editorText(insertText(followText(editor, text, isTyping), '|'))).toBe(after);
});

test('a paste stays folded while the text around it changes', () => {
  const paste = 'line\n'.repeat(50);
  const editor = edit(createEditor('See '), { type: 'paste', text: paste, at: 0 }) ?? createEditor();
  const followed = insertText(followText(editor, `Now: See ${paste} soon`, true), '|');
  expect([textInSight(followed), editorText(followed)]).toEqual([
    'Now: See  | soon',
    `Now: See ${paste}| soon`,
  ]);
});
