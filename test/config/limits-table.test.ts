import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/model/limits.ts';
import { ROOT } from '../rig/places.ts';

/** How a row of the table begins, and the limits that it gives. */
const ROWS = {
  'A message, draft': 'messageLength',
  'Attached images': 'imageBytes messageImageBytes messageImages',
  "A session's name": 'nameLength',
  'Undelivered messages': 'outboxMessages',
  '`config.toml`': 'userFileBytes nesting',
  'A time limit of a goal': 'goalDays',
  'A [`!` command]': 'commandLength',
  "A `!` command's output": 'commandOutputLength',
  'What the agent is told of `!`': 'toldOutputLength',
  'Open requests': 'openRequests',
  'A record from an agent': 'agentRecordBytes',
  "An item's text": 'itemLength',
  'An item on screen': 'itemPreviewLength',
  "A search's hits": 'searchHits',
  'Active grants': 'activeGrants',
  'A grant that is not standing': 'grantDays grantUses',
  "A grant's pinned files": 'pinBytes',
  "A goal's texts": 'objectiveLength criterionLength goalCriteria',
  'A goal |': 'goalTurns',
  "A check's output": 'evidenceLength',
  "A run's pinned settings": 'pinnedSettingsFiles',
  'A backlog file': 'backlogFileBytes',
  'A backlog |': 'backlogTasks',
  'Children (': 'children',
  "A child's answer": 'childAnswerLength',
  "A session's diff": 'diffBytes diffFileBytes',
  'A diff sent for review': 'reviewDiffLength',
  'A [review by': 'reviewRounds',
  'One round of a review': 'reviewMinutes',
  "A review's findings": 'reviewFindings findingLength',
  'Changed files checked for overlap': 'listedFiles',
  'A turn in `reeve turns`': 'turnFiles turnMessageLength',
  'Stored sessions listed': 'importableSessions',
  'Items brought in': 'importedItems',
  Hosts: 'hosts',
  'A call, and its reply': 'callBytes',
  'Output waiting for a slow client': 'clientBacklogBytes',
  'Events waiting for a store': 'unrecordedEvents',
  'A store that is checked': 'checkedStoreBytes',
  'A log file': 'logBytes',
  'A log with no new line': 'logDays',
};
/** Clients read on to the next page, so nobody meets these. */
const PAGE_SIZES = ['ledgerPage', 'pageItems'];

test('every limit has a row in the manual, which gives its value', () => {
  const lines = readFileSync(join(ROOT, 'docs', 'limits.md'), 'utf8').split('\n');
  const listed = Object.entries(ROWS).flatMap(([beginning, names]) => {
    const cell = lines.find((line) => line.startsWith(`| ${beginning}`))?.split('|')[2] ?? '';
    const values = [...cell.matchAll(/(\d[\d,]*)(?: ([KM])i)?/g)].map(
      ([, digits, unit]) => Number(digits.replaceAll(',', '')) * ({ K: 2 ** 10, M: 2 ** 20 }[unit] ?? 1),
    );
    return names.split(' ').filter((name) => values.includes(LIMITS[name]));
  });
  expect([...listed, ...PAGE_SIZES].sort()).toEqual(Object.keys(LIMITS).sort());
});
