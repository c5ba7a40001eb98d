import type { LanguageFn } from 'highlight.js';

export interface Language {
  /** What a fence may call it. */
  names: readonly [string, ...string[]];
  load: () => Promise<{ default: LanguageFn }>;
}

/** Each import is spelled out so that the bundler can make a chunk of it. */
const LANGUAGES: Language[] = [
  { names: ['bash', 'sh', 'shell', 'zsh'], load: () => import('highlight.js/lib/languages/bash') },
  { names: ['c', 'h'], load: () => import('highlight.js/lib/languages/c') },
  { names: ['cpp', 'c++', 'cc', 'hpp'], load: () => import('highlight.js/lib/languages/cpp') },
  { names: ['csharp', 'cs', 'c#'], load: () => import('highlight.js/lib/languages/csharp') },
  { names: ['css'], load: () => import('highlight.js/lib/languages/css') },
  { names: ['diff', 'patch'], load: () => import('highlight.js/lib/languages/diff') },
  { names: ['dockerfile', 'docker'], load: () => import('highlight.js/lib/languages/dockerfile') },
  { names: ['go', 'golang'], load: () => import('highlight.js/lib/languages/go') },
  { names: ['ini', 'toml'], load: () => import('highlight.js/lib/languages/ini') },
  { names: ['java'], load: () => import('highlight.js/lib/languages/java') },
  {
    names: ['javascript', 'js', 'jsx', 'mjs', 'cjs'],
    load: () => import('highlight.js/lib/languages/javascript'),
  },
  { names: ['json', 'jsonc', 'jsonl'], load: () => import('highlight.js/lib/languages/json') },
  { names: ['kotlin', 'kt'], load: () => import('highlight.js/lib/languages/kotlin') },
  { names: ['lua'], load: () => import('highlight.js/lib/languages/lua') },
  { names: ['makefile', 'make'], load: () => import('highlight.js/lib/languages/makefile') },
  { names: ['php'], load: () => import('highlight.js/lib/languages/php') },
  { names: ['python', 'py'], load: () => import('highlight.js/lib/languages/python') },
  { names: ['ruby', 'rb'], load: () => import('highlight.js/lib/languages/ruby') },
  { names: ['rust', 'rs'], load: () => import('highlight.js/lib/languages/rust') },
  { names: ['sql'], load: () => import('highlight.js/lib/languages/sql') },
  { names: ['swift'], load: () => import('highlight.js/lib/languages/swift') },
  { names: ['typescript', 'ts', 'tsx', 'mts'], load: () => import('highlight.js/lib/languages/typescript') },
  { names: ['xml', 'html', 'svg'], load: () => import('highlight.js/lib/languages/xml') },
  { names: ['yaml', 'yml'], load: () => import('highlight.js/lib/languages/yaml') },
];

/** The language that a fence's info string names, as in `ts` or `ts title="a.ts"`. */
export function findLanguage(info: string): Language | undefined {
  const name = /^[\w+#]*/.exec(info)?.[0].toLowerCase() ?? '';
  return LANGUAGES.find(({ names }) => names.includes(name));
}
