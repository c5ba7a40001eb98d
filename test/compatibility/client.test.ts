import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import * as client from '../../src/client/index.ts';
import { ROOT } from '../rig/places.ts';
import { expectAllPromised } from './promised.ts';

/** The compiler holds the client to its declarations. This holds the declarations to their past. */
test('every export of the typed client is pinned with its members, parameters and choices, and is still there', () => {
  const source = readFileSync(join(ROOT, 'src', 'client', 'types.ts'), 'utf8');
  const declarations = source.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, '').split(/^export /m);
  const declared = declarations.slice(1).flatMap((declaration) => {
    const [, name, body] = /^(?:interface|type|declare function) (\w+)(.*)/s.exec(declaration);
    const bases = /^ extends (.*) \{/.exec(body)?.[1].match(/\w+/g) ?? [];
    // A member of an interface begins a line, and what follows up to the next one is its own.
    const members = body.split(/^ {2}(?=\w)/m).flatMap((part, index) => {
      const words = part.match(/\w+(?=\??[:(])|'[^']+'/g) ?? [];
      return words.map((word, at) => (index > 0 && at > 0 ? `${words[0]} ${word}` : word));
    });
    return [
      name,
      ...[...bases.map((base) => `extends ${base}`), ...members].map((each) => `${name} ${each}`),
    ];
  });
  expectAllPromised('client.txt', [...Object.keys(client).map((name) => `${name}()`), ...declared]);
});
