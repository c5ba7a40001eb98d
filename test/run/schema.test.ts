import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerReader } from '../../src/supervisor/runs/schema/answer.ts';
import { strictForm } from '../../src/supervisor/runs/schema/strict-form.ts';
import { cases } from '../rig/cases.ts';

const text = { type: 'string' };
const object = (properties: object, required: string[] = []) => ({ type: 'object', properties, required });

/** The rules of the strict form, for a schema and all below it. */
function expectStrict(schema): void {
  expect(Object.keys(schema).some((key) => ['type', 'anyOf', '$ref'].includes(key))).toBe(true);
  if (schema.type === 'object')
    expect(schema).toMatchObject({ required: Object.keys(schema.properties), additionalProperties: false });
  const parts = [schema.properties, schema.$defs, schema.anyOf].flatMap((part) => Object.values(part ?? {}));
  for (const part of [...parts, ...(schema.items ? [schema.items] : [])]) expectStrict(part);
}

function expectRoundTrip(schema, strictAnswer: unknown, wanted: unknown): void {
  const strict = strictForm(schema).schema;
  expect(strict.type).toBe('object');
  expectStrict(strict);
  expect(new Ajv().validate(strict, strictAnswer)).toBe(true);
  expect(answerReader(schema)(JSON.stringify(strictAnswer))).toEqual({ json: JSON.stringify(wanted) });
}

test.each([
  ['an optional enum', object({ level: { enum: ['low', 2] } }), { level: null }, {}],
  ['a null that is allowed', object({ a: { anyOf: [text, { type: 'null' }] } }), { a: null }, { a: null }],
  ['a root that is a text', text, { value: 'hi' }, 'hi'],
  ['a property named value', object({ value: text }), { value: 'hi' }, { value: 'hi' }],
  ['a root without a type', { properties: { value: text } }, { value: 'hi' }, { value: 'hi' }],
  ['a root that refers', { $ref: '#/$defs/A', $defs: { A: object({ a: text }) } }, { a: null }, {}],
  ['odd names', object({ 'a/b ~%é': text }), { 'a/b ~%é': null }, {}],
  [
    'a tree that refers to its root',
    { type: 'array', items: object({ name: text, children: { $ref: '#' } }) },
    { value: [{ name: 'a', children: [{ name: null, children: null }] }] },
    [{ name: 'a', children: [{}] }],
  ],
  [
    'the definitions of draft 7',
    {
      $schema: 'http://json-schema.org/draft-07/schema#',
      $id: 'https://example.invalid/order',
      ...object({ to: { allOf: [{ $ref: '#/definitions/Person' }] } }, ['to']),
      definitions: { Person: object({ name: text }) },
    },
    { to: { name: null } },
    { to: {} },
  ],
  [
    'branches that disagree about a null',
    {
      $schema: 'https://json-schema.org/draft/2019-09/schema',
      type: 'object',
      oneOf: [
        object({ kind: { const: 'a' }, x: text }, ['kind']),
        object({ kind: { const: 'b' }, x: { type: ['string', 'null'] }, y: text }, ['kind', 'x']),
      ],
    },
    { value: { kind: 'b', x: null, y: null } },
    { kind: 'b', x: null },
  ],
])('%s goes through the strict form and back', (_, schema, strictAnswer, wanted) => {
  expectRoundTrip(schema, strictAnswer, wanted);
});

test('any nesting of objects and arrays goes through the strict form and back', () => {
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof(
      { maxDepth: 3 },
      fc.string().map((value) => ({ schema: text, strict: value, wanted: value })),
      tie('node').map((item) => ({
        schema: { type: 'array', items: item.schema },
        strict: [item.strict],
        wanted: [item.wanted],
      })),
      fc
        .array(fc.tuple(tie('node'), fc.constantFrom('required', 'given', 'absent')), {
          minLength: 1,
          maxLength: 3,
        })
        .map((parts) => {
          const by = (pick) =>
            Object.fromEntries(parts.map(([part, how], at) => [`p${at}`, pick(part, how)]));
          const required = parts.flatMap(([, how], at) => (how === 'required' ? [`p${at}`] : []));
          return {
            schema: object(
              by(({ schema }) => schema),
              required,
            ),
            strict: by(({ strict }, how) => (how === 'absent' ? null : strict)),
            wanted: by(({ wanted }, how) => (how === 'absent' ? undefined : wanted)),
          };
        }),
    ),
  }));
  fc.assert(
    fc.property(node, ({ schema, strict, wanted }) =>
      expectRoundTrip(schema, schema.type === 'object' ? strict : { value: strict }, wanted),
    ),
    { numRuns: cases(40) },
  );
});

test.each([
  [{ type: 'object', additionalProperties: text }, { any: 'key' }],
  [object({ extra: {} }), { extra: [1] }],
  [{ type: 'array', prefixItems: [text] }, ['a']],
  [{ type: 'array', items: [text] }, ['a']],
  [{ allOf: [object({ a: text }), object({ b: text })] }, { a: 'a', b: 'b' }],
])('%j has no strict form, and its answer is still read', (schema, answer) => {
  expect(strictForm(schema)).toBeUndefined();
  expect(answerReader(schema)(JSON.stringify(answer))).toEqual({ json: JSON.stringify(answer) });
});

test.each([
  [null, 'there was no final answer'],
  ['Here it is: {"name":"a"}', 'it is not JSON'],
  ['{"name":null}', '/name must be string'],
  ['{"name":"a","on":"yesterday"}', '/on must match format "date"'],
  ['{"name":"a","more":null}', 'the root must NOT have additional properties (more)'],
  [`{"name":"${'a'.repeat(60)}!"}`, 'it could not be checked'],
])('the answer %j is not accepted', (answer, fault) => {
  const properties = { name: { ...text, pattern: '^(a+)+$' }, on: { ...text, format: 'date' } };
  const read = answerReader({ ...object(properties, ['name']), additionalProperties: false });

  expect(read(answer)).toEqual({ fault: expect.stringContaining(fault) });
  expect(read('```json\n{"name":"a"}\n```')).toEqual({ json: '{"name":"a"}' });
});
