import { test } from 'vitest';
import { z } from 'zod';
import { BacklogKeys, TaskKeys } from '../../src/config/backlog/keys.ts';
import { GrantList } from '../../src/config/grant-file.ts';
import { Host } from '../../src/config/hosts.ts';
import { Config } from '../../src/config/schema.ts';
import { TaskFile } from '../../src/config/task-file.ts';
import { expectAllPromised } from './promised.ts';

function keysOf(schema, path: string): string[] {
  if (typeof schema !== 'object') return [];
  return [
    path,
    ...Object.entries(schema.properties ?? {}).flatMap(([key, part]) => keysOf(part, `${path}.${key}`)),
    ...keysOf(schema.additionalProperties, `${path}.*`),
    ...[schema.items, ...(schema.anyOf ?? [])].flatMap((part) => keysOf(part, path)),
  ];
}

test('every key of a config, grant, task, hosts or backlog file is pinned, and is still read', () => {
  const keys = Object.entries({
    config: Config,
    grant: GrantList.element,
    task: TaskFile,
    host: Host,
    backlog: BacklogKeys,
    'backlog.tasks': TaskKeys,
  }).flatMap(([name, schema]) =>
    keysOf(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), name),
  );
  expectAllPromised('config-keys.txt', keys);
});
