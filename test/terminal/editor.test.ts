import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  createEditor,
  type Editor,
  edit,
  editorText,
  insertText,
  replaceBeforeCursor,
  replaceText,
  textBeforeCursor,
} from '../../src/terminal/editor/editor.ts';
import { createHistory, newer, older, remember } from '../../src/terminal/editor/history.ts';
import { layoutEditor } from '../../src/terminal/editor/layout.ts';
import type { Key, Paste } from '../../src/terminal/input.ts';
import { plainText } from '../../src/terminal/styled.ts';
import { graphemes } from '../../src/terminal/width.ts';
import { lineWidth } from '../../src/terminal/wrap.ts';

const key = (name: string): Key => ({ type: 'key', name, text: null, at: 0 });
const keys = (names: string) => names.split(' ').map(key);
const typing = (text: string): Key[] =>
  [...text].map((one) => ({ ...key(one === ' ' ? 'space' : one), text: one }));
const paste = (text: string): Paste => ({ type: 'paste', text, at: 0 });
const press = (editor: Editor, inputs: (Key | Paste)[], width?: number) =>
  inputs.reduce((current, input) => edit(current, input, width) ?? current, editor);
const withCursor = (editor: Editor) => editorText(insertText(editor, '|'));
const screen = (editor: Editor, width = 40) => layoutEditor(editor, width).lines.map(plainText);
const LOG = 'a line of the log\n'.repeat(120);

describe('keys', () => {
  test.each([
    ['one two', 'ctrl+a ctrl+f', 'o|ne two'],
    ['one\ntwo', 'home', 'one\n|two'],
    ['one\ntwo', 'home ctrl+b ctrl+a ctrl+e', 'one|\ntwo'],
    ['src/auth.ts', 'alt+b ctrl+left', 'src/|auth.ts'],
    ['one, two', 'home alt+f ctrl+right', 'one, two|'],
    ['a👩‍💻🇯🇵', 'left backspace', 'a|🇯🇵'],
    ['e\u0301x', 'home ctrl+d', '|x'],
    ['one\ntwo', 'home ctrl+h', 'one|two'],
    ['see src/auth.ts ', 'ctrl+w', 'see |'],
    ['see src/auth.ts', 'alt+backspace', 'see src/auth.|'],
    ['one two', 'home alt+d', '| two'],
    ['one\ntwo', 'ctrl+u ctrl+u', 'one|'],
    ['one\ntwo', 'ctrl+home ctrl+k ctrl+k', '|two'],
    ['one two three', 'ctrl+w ctrl+w home ctrl+y', 'two three|one '],
    ['a', 'ctrl+j shift+enter alt+enter', 'a\n\n\n|'],
    ['long line\nab\nlong line', 'left up up', 'long lin|e\nab\nlong line'],
  ])('%j then %s gives %j', (text, names, expected) => {
    expect(withCursor(press(createEditor(text), keys(names)))).toBe(expected);
  });

  test.each(['enter', 'escape', 'tab', 'up', 'down', 'ctrl+c', 'ctrl+t', 'f1'])(
    '%s is left to the caller',
    (name) => {
      expect(edit(createEditor('text'), key(name))).toBeNull();
    },
  );

  test.each(['left', 'backspace', 'ctrl+k', 'ctrl+y', 'ctrl+_'])(
    '%s changes nothing in an empty editor',
    (name) => {
      const editor = createEditor();
      expect(edit(editor, key(name))).toBe(editor);
    },
  );

  test('Up moves by displayed rows when it knows the width', () => {
    const editor = createEditor('first second third');
    expect(withCursor(press(editor, keys('up'), 8))).toBe('first secon|d third');
  });

  test('undo takes back a word, a run of deletions or a replacement', () => {
    const editor = press(createEditor(), typing('one two'));
    expect(withCursor(press(editor, keys('ctrl+_')))).toBe('one |');
    expect(withCursor(press(editor, keys('backspace backspace ctrl+_')))).toBe('one two|');
    expect(withCursor(press(replaceText(editor, ''), keys('ctrl+_')))).toBe('one two|');
  });

  test('a completion replaces what was typed of it', () => {
    const editor = press(createEditor('see @sr now'), keys('alt+b left'));
    expect(textBeforeCursor(editor)).toBe('see @sr');
    expect(withCursor(replaceBeforeCursor(editor, 3, 'src/'))).toBe('see src/| now');
  });
});

describe('pastes', () => {
  test('a small one is ordinary text, with line feeds for its returns', () => {
    expect(screen(press(createEditor(), [paste('a\rb\r\nc')]))).toEqual(['a', 'b', 'c']);
  });

  test('a large one shows as a label and is sent whole', () => {
    const editor = press(createEditor('see '), [paste(LOG), paste('$&'.repeat(2500))]);
    expect(screen(editor, 60)).toEqual(['see [pasted 120 lines][pasted 5000 characters]']);
    expect(editorText(editor)).toBe(`see ${LOG}${'$&'.repeat(2500)}`);
  });

  test('a large one is crossed, deleted and brought back as one unit', () => {
    const editor = press(createEditor('see '), [paste(LOG)]);
    expect(withCursor(press(editor, keys('left')))).toBe(`see |${LOG}`);
    expect(editorText(press(editor, keys('backspace')))).toBe('see ');
    expect(editorText(press(editor, keys('ctrl+w home ctrl+y')))).toBe(`${LOG}see `);
  });

  test('control characters show as escapes', () => {
    expect(screen(press(createEditor(), [paste('\x1b[2J\u202e\tx')]))).toEqual(['\\x1b[2J\\u202e    x']);
  });

  test('a restored draft too large to edit is folded, and not cut', () => {
    const editor = createEditor(LOG.repeat(100));
    expect(screen(editor)).toEqual(['[pasted 12000 lines]']);
    expect(editorText(editor)).toBe(LOG.repeat(100));
  });
});

describe('layout', () => {
  test('after two Hangul syllables and Left, the cursor is two cells into the text', () => {
    const editor = press(createEditor(), [...typing('한글'), key('left')]);
    expect(layoutEditor(editor, 40)).toEqual({ lines: [[{ text: '한글' }]], cursor: { x: 2, y: 0 } });
  });

  test('words wrap whole, and a full row sends the cursor to the next', () => {
    expect(screen(createEditor('one two three'), 9)).toEqual(['one two ', 'three']);
    expect(layoutEditor(createEditor('abcd'), 4).cursor).toEqual({ x: 0, y: 1 });
  });

  test('a secret shows neither its characters nor its spaces', () => {
    const { lines, cursor } = layoutEditor(createEditor('a 漢'), 40, { secret: true });
    expect([lines.map(plainText), cursor.x]).toEqual([['•••'], 3]);
  });
});

describe('any sequence of keys', () => {
  const inputs = fc.array(
    fc.constantFrom<Key | Paste>(
      ...typing('a 漢👩\u200d💻🇯🇵\u0301'),
      ...keys(
        'left right up down home end backspace delete alt+b alt+f alt+d ctrl+w ctrl+u ctrl+k ctrl+y ctrl+j',
      ),
      paste(LOG),
      paste('\x1b]0;x\x07\t\0\u202e\u3164'),
    ),
    { maxLength: 60, size: 'max' },
  );

  test('leaves rows that fit, no control character, and the cursor on screen between graphemes', () => {
    fc.assert(
      fc.property(inputs, fc.integer({ min: 1, max: 30 }), (pressed, width) => {
        const editor = press(createEditor(), pressed, width);
        const { lines, cursor } = layoutEditor(editor, width);
        const { text } = editor.content;
        expect(Math.max(...lines.map(lineWidth))).toBeLessThanOrEqual(width);
        expect(lines.map(plainText).join('')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
        expect(cursor.x).toBeLessThan(width);
        expect(lines[cursor.y]).toBeDefined();
        expect([text.slice(0, editor.cursor), text.slice(editor.cursor)].flatMap(graphemes)).toEqual(
          graphemes(text),
        );
      }),
    );
  });

  test('can be undone', () => {
    fc.assert(
      fc.property(inputs, (pressed) => {
        const editor = press(createEditor('start'), [...pressed, ...pressed.map(() => key('ctrl+_'))]);
        expect(editorText(editor)).toBe('start');
      }),
    );
  });
});

describe('history', () => {
  test('walks back and returns to the draft as it was left', () => {
    const draft = press(createEditor('draft '), [paste(LOG)]);
    const second = older(createHistory(['first', 'second']), draft);
    const first = second && older(second.history, insertText(second.editor, '!'));
    const changed = first && newer(first.history, first.editor);
    const back = changed && newer(changed.history, changed.editor);

    expect([second, first, changed].map((step) => step && editorText(step.editor))).toEqual([
      'second',
      'first',
      'second!',
    ]);
    expect(back?.editor).toBe(draft);
    expect(first && older(first.history, first.editor)).toBeNull();
    expect(back && newer(back.history, draft)).toBeNull();
  });

  test('keeps a repeated text once, and no blank one', () => {
    expect(remember(createHistory(['a', ' ', 'b']), 'a').texts).toEqual(['b', 'a']);
  });
});
