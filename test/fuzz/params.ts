/** Parameters that follow a method's own schema, with awkward values, and here and there a wrong one. */
import fc from 'fast-check';

/** No text names a place outside the test's own directory. */
const TEXTS = [
  '',
  ' ',
  'x',
  'ls',
  'a b',
  '\0',
  '\ud83d',
  '\x1b[2J',
  '"',
  '%',
  '*',
  '(',
  '__proto__',
  'x'.repeat(5000),
];
const NUMBERS = [0, 1, 1, 2, -1, 0.5, 60_000, 3_600_000, 2 ** 31, 2 ** 53, 1e308, -1e308];
const junk = fc.constantFrom(null, true, 7, 'x', [], [[]], {}, { type: 'x' }, { constructor: null });

/** `known` has, for the name of a field, values that exist. */
export function following(schema, known: Record<string, string[]>, name = ''): fc.Arbitrary<unknown> {
  return fc.oneof({ weight: 40, arbitrary: sound(schema, known, name) }, junk);
}

function sound(schema, known: Record<string, string[]>, name: string): fc.Arbitrary<unknown> {
  const inner = (part, field = name) => following(part, known, field);
  const choices = schema.oneOf ?? schema.anyOf;
  if (choices) return fc.oneof(...choices.map((choice) => inner(choice)));
  if (schema.allOf) {
    const parts = fc.tuple(...schema.allOf.map((part) => sound(part, known, name)));
    return parts.map((objects) => Object.assign({}, ...objects));
  }
  if ('const' in schema) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  switch ([schema.type].flat()[0]) {
    case 'string':
      return fc.oneof(
        { weight: 4, arbitrary: fc.constantFrom(...(known[name] ?? TEXTS)) },
        fc.constantFrom(...TEXTS),
      );
    case 'number':
    case 'integer':
      return fc.constantFrom(...NUMBERS);
    case 'boolean':
      return fc.boolean();
    case 'null':
      return fc.constant(null);
    case 'array':
      return fc.array(inner(schema.items ?? {}), { maxLength: 2 });
    case 'object': {
      if (!schema.properties)
        return fc.dictionary(fc.constantFrom(...TEXTS), inner(schema.additionalProperties ?? {}), {
          maxKeys: 2,
        });
      const fields = Object.entries(schema.properties).map(([field, part]) => {
        const isRequired = schema.required?.includes(field);
        return [
          field,
          isRequired ? inner(part, field) : fc.oneof(fc.constant(undefined), inner(part, field)),
        ];
      });
      return fc.record(Object.fromEntries(fields));
    }
    default:
      return junk;
  }
}
