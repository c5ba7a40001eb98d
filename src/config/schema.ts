import { z } from 'zod';
import { table } from './user-file.ts';

const Switch = z.boolean('this must be true or false, without quotes.');
const Keys = z.union(
  [z.string().transform((key) => [key]), z.array(z.string())],
  'this must be a key, or a list of keys.',
);

/** TOML reads the dotted id `session.steer` as a table in a table. */
const Bindings = z
  .record(z.string(), z.union([Keys, z.record(z.string(), Keys)], 'this must be a key, or a list of keys.'))
  .transform((groups): Record<string, string[]> => {
    const entries = Object.entries(groups).flatMap(([group, value]) =>
      Array.isArray(value)
        ? [[group, value]]
        : Object.entries(value).map(([name, keys]) => [`${group}.${name}`, keys]),
    );
    return Object.fromEntries(entries);
  });

export const Config = table({
  dashboard: table({ mouse: Switch.default(true) }).prefault({}),
  alerts: table({
    bell: Switch.default(true),
    title: Switch.default(true),
    desktop: Switch.default(true),
    /** A list is run as it stands, and a string by `sh -c`. Either gets the alert as JSON on standard input. */
    command: z
      .union(
        [
          z
            .string()
            .min(1)
            .transform((line) => ['/bin/sh', '-c', line]),
          z.array(z.string()).min(1),
        ],
        'this must be a command line, or a list of a program and its arguments.',
      )
      .optional(),
  }).prefault({}),
  /** From an action's id to the keys that replace its own. The dashboard checks both. */
  keys: Bindings.default({}),
});
export type Config = z.infer<typeof Config>;
