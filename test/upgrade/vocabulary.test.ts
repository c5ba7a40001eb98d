import { join } from 'node:path';
import { expect, test } from 'vitest';
import firstVocabulary from '../../src/api/first-vocabulary.json' with { type: 'json' };
import { METHODS } from '../../src/api/methods.ts';
import { vocabularyOf } from '../../src/api/vocabulary.ts';
import { buildRelease, describeRelease, FIRST_RELEASE, RELEASES, type Release } from './releases.ts';

async function vocabularyOfRelease(release: Release) {
  const { root } = await buildRelease(release);
  return vocabularyOf((await import(join(root, 'src', 'api', 'methods.ts'))).METHODS);
}

function termsIn(vocabulary: Record<string, string>): string[] {
  return Object.entries(vocabulary).flatMap(([method, terms]) => [
    method,
    ...terms.split(' ').flatMap((term) => (term ? `${method} ${term}` : [])),
  ]);
}

describeRelease(FIRST_RELEASE, 'the vocabulary that is kept for', () => {
  test('is what its table of methods has', async () => {
    expect(firstVocabulary).toEqual(await vocabularyOfRelease(FIRST_RELEASE));
  });
});

for (const release of RELEASES) {
  describeRelease(release, 'the methods, params and choices of', () => {
    test('are all still there', async () => {
      const present = new Set(termsIn(vocabularyOf(METHODS)));
      expect(termsIn(await vocabularyOfRelease(release)).filter((term) => !present.has(term))).toEqual([]);
    });
  });
}
