/** json-fields.test.ts pins what one story makes the commands print. This pins the fields that it does not bring about. */
import { expect, test } from 'vitest';
import { z } from 'zod';
import * as json from '../../src/client/json.ts';
import { BackgroundTask } from '../../src/model/background.ts';
import { TaskStatus } from '../../src/model/backlog.ts';
import { LedgerRow } from '../../src/model/decision.ts';
import { Goal } from '../../src/model/goal.ts';
import { Grant } from '../../src/model/grant.ts';
import { Item } from '../../src/model/item.ts';
import { Message } from '../../src/model/message.ts';
import { Request } from '../../src/model/request.ts';
import { ReviewRounds } from '../../src/model/review-rounds.ts';
import { RunReceipt } from '../../src/model/run.ts';
import { Session } from '../../src/model/session.ts';
import { expectAllPromised, fieldsOf } from './promised.ts';

const SOURCES = {
  backgroundJson: BackgroundTask,
  goalJson: Goal,
  grantJson: Grant,
  itemJson: Item,
  ledgerJson: LedgerRow,
  messageJson: Message,
  receiptJson: RunReceipt,
  requestJson: Request,
  reviewJson: ReviewRounds,
  sessionJson: Session,
  taskJson: TaskStatus,
};
/** More than any union has members. */
const VARIANTS = 16;

/** A value with every optional field, and the nth member of each union. */
function fullest(schema, nth: number): unknown {
  const members = (schema.anyOf ?? schema.oneOf)?.filter(({ type }) => type !== 'null');
  if (members) return fullest(members[nth % members.length], nth);
  if (schema.type === 'array') return [fullest(schema.items ?? {}, nth)];
  if (schema.type !== 'object')
    return schema.const ?? schema.enum?.[0] ?? (schema.type === 'string' ? '1' : 1);
  return Object.fromEntries(
    Object.entries(schema.properties ?? {}).map(([key, part]) => [key, fullest(part, nth)]),
  );
}

/** What is a shape of its own is pinned once, under its own name. */
const NESTED = /\.(goal|review|request|content|decisions\[\]|grants\[\]|background\[\])\./;

test('every field that a session, a goal, a task or the like can have as JSON is pinned, and is still there', () => {
  expect(Object.keys(json).sort()).toEqual(Object.keys(SOURCES).sort());
  const fields = Object.entries(json).flatMap(([name, toJson]) => {
    const schema = z.toJSONSchema(SOURCES[name], { unrepresentable: 'any' });
    const values = Array.from({ length: VARIANTS }, (_, nth) => toJson(fullest(schema, nth)));
    return values.flatMap((value) => fieldsOf(value, name.replace('Json', ' ')));
  });
  expectAllPromised(
    'json-shapes.txt',
    [...new Set(fields)].filter((field) => !NESTED.test(field)),
  );
});
