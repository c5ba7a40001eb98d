import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Problem } from '../model/problem.ts';

/** The person's own programs. Each needs the terminal to itself. */
export interface Programs {
  edit(text: string): Promise<string>;
  /** The text must be clean: a pager may pass control sequences on. */
  page(text: string): Promise<void>;
}

export function systemPrograms(environment: NodeJS.ProcessEnv): Programs {
  return {
    edit: (text) =>
      withFile('message.md', text, async (file) => {
        await open('EDITOR', environment.VISUAL || environment.EDITOR || 'vi', file, environment);
        return (await readFile(file, 'utf8')).replace(/\r?\n$/, '');
      }),
    page: (text) =>
      withFile('item.txt', text, (file) => {
        // With -F, less would leave a short text at once, and the dashboard would cover it.
        const staying = { ...environment, LESS: `${environment.LESS ?? ''} -+F` };
        return open('PAGER', environment.PAGER || 'less', file, staying);
      }),
  };
}

async function withFile<T>(name: string, text: string, use: (file: string) => Promise<T>): Promise<T> {
  const directory = await mkdtemp(join(tmpdir(), 'reeve-'));
  try {
    const file = join(directory, name);
    await writeFile(file, text, { mode: 0o600 });
    return await use(file);
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

/** By convention these variables hold a shell command, such as `code --wait`. The file stays an argument. */
async function open(variable: string, command: string, file: string, env: NodeJS.ProcessEnv): Promise<void> {
  // Loading execa would delay the first frame.
  const { execa } = await import('execa');
  const options = { stdio: 'inherit', reject: false, env, extendEnv: false } as const;
  const { failed, exitCode } = await execa('/bin/sh', ['-c', `${command} "$1"`, 'sh', file], options);
  if (!failed) return;
  const cause =
    exitCode === 127 ? `was not found. Set $${variable}` : 'ended with an error. Nothing was changed';
  throw new Problem('failed', `${command} ${cause}.`);
}
