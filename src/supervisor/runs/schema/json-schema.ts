/** Finding one's way in a JSON Schema. A place is a JSON pointer, as it stands after the `#` of a `$ref`. */
import type { JsonSchema } from '../../../model/run.ts';

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function below(place: string, ...keys: (string | number)[]): string {
  const escaped = keys.map((key) =>
    encodeURIComponent(String(key).replaceAll('~', '~0').replaceAll('/', '~1')),
  );
  return [place, ...escaped].join('/');
}

export function schemaAt(root: JsonSchema, place: string): unknown {
  let found: unknown = root;
  for (const part of place.split('/').slice(1)) {
    const key = decodeURIComponent(part).replaceAll('~1', '/').replaceAll('~0', '~');
    found = isObject(found) ? found[key] : listOf(found)[Number(key)];
  }
  return found;
}

/** The place that a schema's `$ref` names, if it is a pointer into the same file. */
export function placeReferredTo({ $ref }: JsonSchema): string | undefined {
  return typeof $ref === 'string' && /^#(\/|$)/.test($ref) ? $ref.slice(1) : undefined;
}
