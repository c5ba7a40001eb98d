import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { STOPS } from '../../src/agents/acp/failures.ts';
import { UNSHOWN } from '../../src/agents/acp/unshown.ts';
import { expectCovered } from '../rig/coverage.ts';
import { ROOT } from '../rig/places.ts';

const read = (...path: string[]) => readFileSync(join(ROOT, ...path), 'utf8');
const { $defs } = JSON.parse(read('node_modules/@agentclientprotocol/sdk/schema/v1/schema.json'));

function namesInCode(files: string[], pattern: RegExp): string[] {
  return files.flatMap((file) => [...read('src/agents/acp', file).matchAll(pattern)].map(([, name]) => name));
}

test("each of the protocol's session updates is shown, or listed with a reason", () => {
  const all = $defs.SessionUpdate.oneOf.map(({ properties }) => properties.sessionUpdate.const);
  const handled = namesInCode(['conversation.ts', 'transcript.ts'], /(?:case|sessionUpdate ===) '(\w+)'/g);
  expectCovered(all, handled, UNSHOWN.updates);
});

test('each reason to stop has an outcome', () => {
  expectCovered(
    $defs.StopReason.oneOf.map((reason) => reason.const),
    [...STOPS.keys()],
    UNSHOWN.stopReasons,
  );
});

test('each method of a client is served, or listed with a reason', () => {
  const all = Object.values<Record<string, string>>($defs)
    .filter((definition) => definition['x-method'] && definition['x-side'] !== 'agent')
    .map((definition) => definition['x-method']);
  const handled = namesInCode(
    ['peer.ts', 'requests.ts'],
    /(?:onNotification\(|method !== |ASKS_PERMISSION = |ELICITS = )'([\w/]+)'/g,
  );
  expectCovered(all, handled, UNSHOWN.clientMethods);
});
