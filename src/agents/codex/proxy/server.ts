/** The app-server behind the proxy. */
export interface Server {
  /** A shared server goes on without us, and its requests stay open. */
  isShared: boolean;
  /** Null stands for an oversized line. */
  lines: AsyncIterable<Buffer | null>;
  /** Resolves once the line is out of our hands, or cannot be sent. */
  send(line: Buffer): Promise<void>;
  /** Lets go of it, and ends it if it is ours. Resolves with its exit code, if it gave one. */
  release(): Promise<number | undefined>;
}
