/** Such as `ENOENT` or `SQLITE_BUSY`. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}
