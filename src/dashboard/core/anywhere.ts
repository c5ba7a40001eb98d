import { editorText, replaceText } from '../../terminal/editor/editor.ts';
import { type ActionGroup, EVERYONE, WATCHING } from './action.ts';
import { notify, perform } from './change.ts';
import { fieldOf } from './page.ts';

export const ANYWHERE: ActionGroup = {
  title: 'Anywhere',
  serves: EVERYONE,
  actions: [
    {
      id: 'terminal.redraw',
      keys: ['ctrl+l'],
      title: 'Redraw the screen',
      palette: true,
      run: () => ({ effect: perform(({ terminal }) => terminal.redraw()) }),
    },
    {
      id: 'terminal.suspend',
      keys: ['ctrl+z'],
      title: 'Suspend to the shell',
      serves: WATCHING,
      palette: true,
      run: () => ({ effect: perform(({ announcer }) => announcer.suspend()) }),
    },
    {
      id: 'dashboard.cancel',
      keys: ['ctrl+c'],
      fixed: true,
      title: 'Clear the text, or else leave',
      run(scene) {
        const field = fieldOf(scene);
        if (!field || editorText(field.editor) === '') return { leaving: 'left' };
        return {
          ...field.set(replaceText(field.editor, '')),
          ...notify('done', 'Cleared. Ctrl+_ brings it back.'),
        };
      },
    },
  ],
};
